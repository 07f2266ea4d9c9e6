//! `--copy`. The work is done by the crate in `xtask/clipboard/`, which is built only when needed.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use verdict::{Project, runner};

use crate::output;

pub const NOT_COPIED: &str = "Not copied: the clipboard still holds an older text.";

static IS_BUILT: AtomicBool = AtomicBool::new(false);

pub fn build(project: &Project) -> Result<()> {
    if !program(project).exists() {
        output::note("building the clipboard tool, which is needed only once");
    }
    let xtask = env::var_os("CARGO_MANIFEST_DIR").map_or(project.root().join("xtask"), Into::into);
    let mut command = verdict::cargo();
    command.args(["build", "--quiet", "--config=profile.dev.debug=false", "--manifest-path"]);
    command.arg(xtask.join("clipboard/Cargo.toml")).arg("--target-dir").arg(folder(project));
    ensure!(command.status()?.success(), "cargo cannot build the clipboard tool");
    IS_BUILT.store(true, Ordering::Relaxed);
    Ok(())
}

pub fn copy(project: &Project, file: &Path) -> Result<()> {
    if !IS_BUILT.load(Ordering::Relaxed) || !program(project).exists() {
        build(project)?;
    }
    let mut command = Command::new(program(project));
    command.arg(file).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // On X11 it has to outlast this command, and a Ctrl-C too.
    runner::own_group(&mut command);
    let mut child = command.spawn().context("cannot run the clipboard tool")?;
    let stdout = child.stdout.take();
    // A child that nobody waits for stays in the process table after it has ended.
    thread::spawn(move || child.wait());
    let reply = stdout.and_then(|stdout| BufReader::new(stdout).lines().next());
    let reply = reply.context("the clipboard tool failed")??;
    ensure!(reply.is_empty(), "the clipboard cannot be used: {reply}");
    Ok(())
}

fn folder(project: &Project) -> PathBuf {
    project.build_dir().join("tools")
}

fn program(project: &Project) -> PathBuf {
    folder(project).join(format!("debug/clipboard{}", env::consts::EXE_SUFFIX))
}
