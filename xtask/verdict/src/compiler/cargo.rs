//! Runs cargo to build the library and its dependencies with the judge's flags.
//!
//! Cargo compares modification times, so it would miss an older file that is moved into place. Each
//! of the user's own crates therefore has a hash of its inputs, and is rebuilt if that hash
//! changes.

use std::env::consts::EXE_EXTENSION;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, BuildScript, DependencyKind, Message};
use fs_err as fs;
use itertools::Itertools;

use super::{Compiler, Inputs, compile_error};
use crate::{entries, is_own, lock, progress};

/// What one run of cargo built, or found built.
#[derive(Default)]
pub struct BuildOutput {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    /// What the compiler read for the user's own crates.
    pub inputs: Vec<Inputs>,
    /// Whether cargo reused a build whose inputs have changed.
    is_stale: bool,
}

pub fn build(compiler: &Compiler) -> Result<BuildOutput> {
    let dependencies = compiler.project.package.dependencies.iter();
    let used = dependencies.filter(|it| it.kind == DependencyKind::Normal && !it.optional);
    let names = ["the library"].into_iter().chain(used.map(|it| it.name.as_str())).join(", ");
    let _activity = progress::start(format!("building {names} with {compiler}"));
    let _lock = lock(&folder(compiler))?;
    let round = || {
        let start = SystemTime::now();
        let mut built = run(compiler)?;
        built.remove_stale(start, compiler).map(|()| built)
    };
    let built = round()?;
    if built.is_stale { round() } else { Ok(built) }
}

impl BuildOutput {
    /// Writes the digest of each new build, and removes each old build whose digest differs.
    fn remove_stale(&mut self, start: SystemTime, compiler: &Compiler) -> Result<()> {
        let project = compiler.project;
        let own =
            self.artifacts.iter().filter(|built| is_own(&project.metadata[&built.package_id]));
        for artifact in own {
            let Some((output, dep_info)) = output_of(artifact) else { continue };
            let inputs = Inputs::read(&dep_info, project.root())?;
            let record = output.with_extension("digest");
            let built_at = fs::metadata(&output)?.modified()?;
            if !artifact.fresh {
                let digest = inputs.digest_since(start, built_at);
                fs::write(record, digest.unwrap_or_default().to_string())?;
            } else if fs::read_to_string(record).ok() != Some(inputs.digest(built_at).to_string()) {
                fs::remove_file(output)?;
                self.is_stale = true;
            }
            self.inputs.push(inputs);
        }
        Ok(())
    }
}

pub fn file(artifact: &Artifact, extension: &str) -> Option<PathBuf> {
    artifact.filenames.iter().find(|file| file.extension() == Some(extension)).map(Into::into)
}

/// Where the crates are built. One compiler cannot link what another built.
pub fn folder(compiler: &Compiler) -> PathBuf {
    compiler.project.build_dir().join(format!("rustc-{}", compiler.version.semver))
}

/// A file that rustc wrote for `artifact`, and its list of inputs. Deleting that file makes cargo
/// rebuild the artifact. Cargo does not report the list, but rustc always writes it next to its
/// output.
fn output_of(artifact: &Artifact) -> Option<(PathBuf, PathBuf)> {
    let output = file(artifact, "rmeta").or(artifact.filenames.first().map(Into::into))?;
    if artifact.target.is_custom_build() {
        // Cargo reports a link to the script. The script has a hash in its name.
        let mut files = entries(output.parent()?).into_iter();
        let dep_info = files.find(|file| file.extension() == Some("d".as_ref()))?;
        return Some((dep_info.with_extension(EXE_EXTENSION), dep_info));
    }
    let stem = output.file_stem()?.to_str()?;
    let names = stem.strip_prefix("lib").into_iter().chain([stem]);
    let mut lists = names.map(|name| output.with_file_name(format!("{name}.d")));
    lists.find(|list| list.exists()).map(|dep_info| (output.clone(), dep_info))
}

/// The package's own features are off, as they are in a submitted file.
fn command(compiler: &Compiler) -> Command {
    let Compiler { project, version, .. } = compiler;
    let mut command = crate::cargo();
    command
        .current_dir(project.root())
        .args(["build", "--lib", "--release", "--no-default-features", "--ignore-rust-version"])
        .args(["--message-format=json", "--package", &project.package.id.repr])
        // With `--target`, the flags do not apply to proc macros, so all judges share their builds.
        .args(["--target", &version.host])
        .env("CARGO_ENCODED_RUSTFLAGS", compiler.flags().join("\x1F"))
        .env("RUSTC", &compiler.program)
        .env("TMPDIR", compiler.scratch())
        .envs(compiler.site.rules().variable)
        .envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, folder(compiler))))
        .envs([("CARGO_PROFILE_RELEASE_LTO", "false"), ("CARGO_PROFILE_RELEASE_PANIC", "unwind")]);
    command
}

fn run(compiler: &Compiler) -> Result<BuildOutput> {
    let output = command(compiler).output().context("cannot run cargo")?;
    let mut built = BuildOutput::default();
    let mut diagnostics = Vec::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        match message? {
            Message::CompilerArtifact(artifact) => built.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => built.scripts.push(script),
            Message::CompilerMessage(said) => diagnostics.push(said.message),
            _ => {}
        }
    }
    let packages = &compiler.project.metadata.packages;
    let is_known = |built: &Artifact| packages.iter().any(|package| package.id == built.package_id);
    ensure!(
        built.artifacts.iter().all(is_known),
        "the dependencies in Cargo.toml changed during this run: run it again"
    );
    if output.status.success() {
        return Ok(built);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    Err(compile_error::failure(
        diagnostics,
        compiler.site,
        "cargo cannot build the crates",
        &stderr,
    ))
}
