//! Deletes what was built of one solution. Cargo has no command for that.

use std::path::Path;

use anyhow::Result;
use fs_err as fs;
use verdict::{Project, entries};
use walkdir::WalkDir;

use super::entry::parts;
use crate::submission;

pub fn delete(project: &Project, name: &str) -> Result<()> {
    submission::remove(project, |other| other == name)?;
    let own = parts(project.root(), name);
    verdict::forget_builds(project, |file| own.iter().any(|part| file.starts_with(part)));

    // Such as `target/debug`, and `target/PLATFORM/release`.
    let folders = WalkDir::new(project.target()).max_depth(2).into_iter().flatten();
    for profile in folders.filter(|folder| folder.path().join("deps").is_dir()) {
        for folder in ["", "deps", "incremental"].map(|part| profile.path().join(part)) {
            // A build that stays only costs room.
            for path in entries(&folder).iter().filter(|path| is_built_of(path, name)) {
                let _ =
                    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            }
        }
    }
    Ok(())
}

/// Cargo writes `a-sum`, `a-sum.d`, `a_sum-HASH` and `a_sum-HASH.exe`.
fn is_built_of(path: &Path, name: &str) -> bool {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, of_crate) = (file.split('.').next().unwrap_or_default(), name.replace('-', "_"));
    let hash = stem.strip_prefix(&of_crate).and_then(|rest| rest.strip_prefix('-'));
    let is_hash = |hash: &str| hash.len() >= 12 && !hash.contains('-');
    stem == name || stem == of_crate || hash.is_some_and(is_hash)
}
