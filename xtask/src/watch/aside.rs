//! Windows cannot replace a running program, so a long `watch` would keep cargo from building
//! xtask again. It can rename one, though.

use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, Result};
use fs_err as fs;

/// Moves the running `program` aside, leaves a copy in its place, and tells where it went.
pub fn step_aside(program: &Path) -> Result<PathBuf> {
    let folder = program.with_file_name("watching");
    fs::create_dir_all(&folder)?;
    for earlier in fs::read_dir(&folder)?.flatten() {
        // It fails for one that is still running.
        let _ = fs::remove_file(earlier.path());
    }
    let aside = folder.join(format!("xtask-{}.exe", process::id()));
    let copy = program.with_extension(format!("copy-{}", process::id()));
    fs::copy(program, &copy)?;
    let swap = fs::rename(program, &aside).and_then(|()| fs::rename(&copy, program));
    swap.context("other `cargo xtask` commands may fail while this one runs")?;
    Ok(aside)
}
