//! Caches the last build of each program.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use fs_err as fs;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Compiler, Inputs, executable};
use crate::{Project, entries};

/// What is known of a build.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub inputs: Inputs,
    pub warnings: Vec<String>,
}

/// Deletes each program that was built from a file that passes `test`.
pub fn delete_cached_builds(project: &Project, test: impl Fn(&Path) -> bool) {
    for slot in entries(&project.build_dir().join("programs")) {
        let record = Record::read(&slot);
        if record.is_some_and(|record| record.inputs.files.iter().any(|file| test(file))) {
            let _ = fs::remove_dir_all(slot);
        }
    }
}

impl Record {
    const FILE: &str = "record";

    fn read(slot: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(slot.join(Self::FILE)).ok()?).ok()
    }
}

impl Compiler<'_> {
    /// Returns the cached program for `slot`, or calls `build` if the inputs or the `recipe` have
    /// changed. Each caller gets its own hard link, so another run cannot delete its program.
    pub(crate) fn cached(
        &self,
        slot: u64,
        recipe: u64,
        build: impl FnOnce(&Path) -> Result<Record>,
    ) -> Result<(PathBuf, Record)> {
        let folder = self.project.build_dir().join(format!("programs/{slot:x}"));
        let kept = |digest: u64| folder.join(format!("{digest:x}"));
        if let Some(record) = Record::read(&folder)
            && let Ok(copy) = self.linked_copy(&kept(record.inputs.digest(recipe)))
            && executable(&copy).exists()
        {
            return Ok((executable(&copy), record));
        }

        let start = SystemTime::now();
        let built = self.new_folder()?;
        let record = build(&executable(&built))?;
        if let Some(digest) = record.inputs.digest_since(start, recipe) {
            // Errors are ignored, because the next run simply builds again.
            let _ = fs::remove_dir_all(&folder);
            let _ = fs::create_dir_all(&folder);
            let _ = fs::write(
                folder.join(Record::FILE),
                serde_json::to_vec(&record).unwrap_or_default(),
            );
            let _ = self.linked_copy(&built).map(|copy| fs::rename(copy, kept(digest)));
        }
        Ok((executable(&built), record))
    }

    /// The whole folder is kept, since Windows and macOS have a backtrace's lines in other files.
    fn linked_copy(&self, folder: &Path) -> Result<PathBuf> {
        let copy = self.new_folder()?;
        for entry in WalkDir::new(folder).min_depth(1) {
            let entry = entry?;
            let path = copy.join(entry.path().strip_prefix(folder)?);
            if entry.file_type().is_dir() {
                fs::create_dir(path)?
            } else {
                fs::hard_link(entry.path(), path)?
            }
        }
        Ok(copy)
    }
}
