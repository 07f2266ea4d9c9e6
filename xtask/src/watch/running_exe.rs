//! Windows cannot replace a running program, so `watch` would prevent cargo from rebuilding xtask.
//! But a running program can be renamed.

use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, Result};
use fs_err as fs;
use same_file::is_same_file;
use verdict::Project;
use walkdir::WalkDir;

/// Renames the running `program`, and leaves a copy at the old path. Returns the new path.
pub fn move_running_exe(program: &Path, project: &Project) -> Result<PathBuf> {
    let folder = program.with_file_name("watching");
    fs::create_dir_all(&folder)?;
    for earlier in fs::read_dir(&folder)?.flatten() {
        // This fails for a program that is still running, which is fine.
        let _ = fs::remove_file(earlier.path());
    }
    let aside = |role: &str| folder.join(format!("{role}-{}.exe", process::id()));
    if let Some(linked) = linkers_output(program, project) {
        swap_for_copy(&linked, &aside("linked"))?;
    }
    swap_for_copy(program, &aside("xtask"))?;
    Ok(aside("xtask"))
}

/// `program` is a hard link to the file that the linker wrote. Cargo does not report where that
/// file is, so this searches its whole build folder.
fn linkers_output(program: &Path, project: &Project) -> Option<PathBuf> {
    let folder = project.metadata.build_directory.as_ref();
    let files = WalkDir::new(folder.map_or(project.target(), AsRef::as_ref)).into_iter().flatten();
    let mut others = files.map(|file| file.into_path()).filter(|file| {
        file.extension() == program.extension() && file.parent() != program.parent()
    });
    others.find(|file| is_same_file(file, program).unwrap_or(false))
}

fn swap_for_copy(file: &Path, aside: &Path) -> Result<()> {
    let copy = aside.with_extension("copy");
    let swap = fs::copy(file, &copy)
        .and_then(|_| fs::rename(file, aside))
        .and_then(|()| fs::rename(&copy, file));
    swap.context("other `cargo xtask` commands may fail while this one runs")
}
