//! Windows cannot replace a running program, so a long `watch` would keep cargo from building
//! xtask again. It can rename one, though.

use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, Result};
use fs_err as fs;
use same_file::is_same_file;

/// Moves the running `program` aside, leaves a copy in its place, and tells where it went.
pub fn step_aside(program: &Path) -> Result<PathBuf> {
    let folder = program.with_file_name("watching");
    fs::create_dir_all(&folder)?;
    for earlier in fs::read_dir(&folder)?.flatten() {
        // It fails for one that is still running.
        let _ = fs::remove_file(earlier.path());
    }
    let aside = |role: &str| folder.join(format!("{role}-{}.exe", process::id()));
    if let Some(linked) = linkers_output(program) {
        swap_for_copy(&linked, &aside("linked"))?;
    }
    swap_for_copy(program, &aside("xtask"))?;
    Ok(aside("xtask"))
}

/// Cargo has the linker write into `deps`, and `program` is a hard link to that file.
fn linkers_output(program: &Path) -> Option<PathBuf> {
    let files = fs::read_dir(program.with_file_name("deps")).ok()?.flatten();
    let mut programs =
        files.map(|file| file.path()).filter(|file| file.extension() == program.extension());
    programs.find(|file| is_same_file(file, program).unwrap_or(false))
}

fn swap_for_copy(file: &Path, aside: &Path) -> Result<()> {
    let copy = aside.with_extension("copy");
    let swap = fs::copy(file, &copy)
        .and_then(|_| fs::rename(file, aside))
        .and_then(|()| fs::rename(&copy, file));
    swap.context("other `cargo xtask` commands may fail while this one runs")
}
