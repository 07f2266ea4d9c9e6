//! `--copy`. The work is done by the crate in `xtask/clipboard/`, which is built only when needed.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use verdict::{Project, progress, runner};

pub const NOT_COPIED: &str = "Not copied: the clipboard was not changed.";

/// The clipboard tool, once this process has asked cargo for it.
static PROGRAM: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn build(project: &Project) -> Result<PathBuf> {
    let mut program = PROGRAM.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = program.clone().filter(|path| path.exists()) {
        return Ok(path);
    }
    let folder = project.build_dir().join("tools");
    let _activity = progress::start("building the clipboard tool");
    let xtask = env::var_os("CARGO_MANIFEST_DIR").map_or(project.root().join("xtask"), Into::into);
    let mut command = verdict::cargo();
    command.args(["build", "--config=profile.dev.debug=false", "--manifest-path"]);
    command.arg(xtask.join("clipboard/Cargo.toml")).arg("--target-dir").arg(folder);
    let path =
        verdict::build_executable(&mut command).context("cannot build the clipboard tool")?;
    Ok(program.insert(path).clone())
}

pub fn copy(project: &Project, file: &Path) -> Result<()> {
    let mut command = Command::new(build(project)?);
    command.arg(file).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // On X11, the tool must keep running after this command ends, even after Ctrl-C.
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
