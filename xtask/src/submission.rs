//! The files in `target/submit/`, which the user pastes.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::Result;
use fs_err as fs;
use verdict::Project;

pub fn path(project: &Project, name: &str) -> PathBuf {
    folder(project).join(format!("{name}.rs"))
}

/// Removes the files of the solutions whose names pass `test`.
pub fn remove(project: &Project, test: impl Fn(&str) -> bool) -> Result<()> {
    for entry in fs::read_dir(folder(project)).into_iter().flatten() {
        let entry = entry?;
        if entry.file_name().to_string_lossy().strip_suffix(".rs").is_some_and(&test) {
            match fs::remove_file(entry.path()) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => removed?,
            }
        }
    }
    Ok(())
}

fn folder(project: &Project) -> PathBuf {
    project.target().join("submit")
}
