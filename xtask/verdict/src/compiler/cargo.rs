//! Has cargo build the library and its dependencies with the judge's flags.
//!
//! Cargo goes by file times, and would miss an older file that is moved into place. So each of
//! the user's own crates has a digest of its inputs beside it, and is built again if that differs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};
use fs_err as fs;

use super::lock::lock;
use super::{Compiler, Inputs, rejected};
use crate::json::{self, Message};
use crate::{Site, remark};

/// Cargo's messages, and what it read for each of the user's own crates.
pub fn build(compiler: &Compiler) -> Result<(Vec<Message>, Vec<Inputs>)> {
    let folder = folder(compiler);
    if !folder.exists() {
        remark!("note: building the crates with {compiler}, which is needed only once");
    }
    fs::create_dir_all(&folder)?;
    let _turn = lock(&folder.join("lock"))?;
    loop {
        let start = SystemTime::now();
        let messages = run(&mut command(compiler, &folder), compiler.site)?;
        let (mut all_inputs, mut is_stale) = (Vec::new(), false);
        for message in &messages {
            let is_own = |id| compiler.project[id].is_own();
            let metadata = message.file("rmeta").filter(|_| message.package_id.iter().any(is_own));
            let Some(metadata) = metadata else { continue };
            let inputs = Inputs::read(&dep_info(metadata), compiler.project.root())?;
            let (record, recipe) =
                (metadata.with_extension("digest"), fs::metadata(metadata)?.modified()?);
            if !message.fresh {
                fs::write(record, format!("{:?}", inputs.digest_since(start, recipe)))?;
            } else if fs::read_to_string(record).ok()
                != Some(format!("{:?}", Some(inputs.digest(recipe))))
            {
                fs::remove_file(metadata)?;
                is_stale = true;
            }
            all_inputs.push(inputs);
        }
        if !is_stale {
            return Ok((messages, all_inputs));
        }
    }
}

/// Where the crates are built. One compiler cannot link what another built.
pub fn folder(compiler: &Compiler) -> PathBuf {
    compiler.project.build_dir().join(format!("rustc-{}", compiler.version.semver))
}

/// `NAME.d`, beside `libNAME.rmeta`.
fn dep_info(metadata: &Path) -> PathBuf {
    let stem = metadata.file_stem().unwrap_or_default().to_string_lossy();
    metadata.with_file_name(format!("{}.d", stem.strip_prefix("lib").unwrap_or(&stem)))
}

/// The package's own features are off, as they are in a file that is pasted.
fn command(compiler: &Compiler, folder: &Path) -> Command {
    let Compiler { project, version, .. } = compiler;
    let mut command = crate::cargo();
    command
        .current_dir(project.root())
        .args(["build", "--lib", "--release", "--no-default-features", "--ignore-rust-version"])
        .args(["--message-format=json", "--package", &project.package.id.0])
        // With a target named, the flags leave proc macros alone, so all judges share those.
        .args(["--target", &version.host])
        .env("CARGO_ENCODED_RUSTFLAGS", compiler.flags().join("\x1F"))
        .env("RUSTC", &compiler.program)
        .envs(compiler.site.rules().variable)
        .envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, folder)))
        .envs([("CARGO_PROFILE_RELEASE_LTO", "false"), ("CARGO_PROFILE_RELEASE_PANIC", "unwind")]);
    command
}

fn run(command: &mut Command, site: Site) -> Result<Vec<Message>> {
    let output = command.output().context("cannot run cargo")?;
    let messages: Vec<Message> = json::lines(&output.stdout);
    if output.status.success() {
        return Ok(messages);
    }
    let diagnostics = messages.into_iter().filter_map(|message| message.message).collect();
    let stderr = String::from_utf8_lossy(&output.stderr);
    Err(rejected::failure(diagnostics, site, "cargo cannot build the crates", &stderr))
}
