//! Keeps the last build of each program, under a hash of all that went into it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use fs_err as fs;

use super::{Compiler, executable};
use crate::temporary::new_folder_in;

/// What a build read.
pub struct Inputs {
    pub files: Vec<PathBuf>,
    /// The environment variables that were set, and that the source asked for.
    pub variables: Vec<String>,
}

impl Compiler<'_> {
    /// The program that `build` makes of `source` by `recipe`, against libraries with this `stamp`.
    /// Each caller gets a link of its own, so no other run can take the program away.
    pub(crate) fn cached(
        &self,
        source: &Path,
        recipe: u64,
        stamp: u64,
        build: impl FnOnce(&Path) -> Result<Inputs>,
    ) -> Result<PathBuf> {
        let folder =
            self.project.build_dir().join(format!("programs/{:x}", hash((source, self.flags()))));
        let place = |files: &[PathBuf]| {
            let contents = Vec::from_iter(files.iter().map(|file| fs::read(file).ok()));
            folder.join(format!("{:x}", hash((recipe, stamp, files, contents))))
        };
        let program = executable(&new_folder_in(&self.scratch)?);
        let list = fs::read(folder.join("files")).unwrap_or_default();
        if let Ok(files) = serde_json::from_slice::<Vec<PathBuf>>(&list)
            && fs::hard_link(place(&files), &program).is_ok()
        {
            return Ok(program);
        }

        let start = SystemTime::now();
        let files = build(&program)?.files;
        let place = place(&files);
        // After an edit during the build, nobody can tell which text was read.
        if files.iter().all(|file| changed_at(file).is_some_and(|time| time < start)) {
            // Whatever fails here only means that the next run builds again.
            let _ = fs::remove_dir_all(&folder);
            let _ = fs::create_dir_all(&folder);
            let _ = fs::write(folder.join("files"), serde_json::to_vec(&files)?);
            let _ = fs::hard_link(&program, place);
        }
        Ok(program)
    }
}

impl Inputs {
    /// From the Makefile rule that rustc or g++ wrote while it ran in `folder`.
    pub fn read(path: &Path, folder: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)?.replace("\\\n", "").replace("\\ ", "\0");
        let rule = text.lines().next().and_then(|rule| rule.rsplit_once(": "));
        let files = rule.context("the compiler listed no inputs")?.1.split_whitespace();
        let variable =
            |line: &str| Some(line.strip_prefix("# env-dep:")?.split_once('=')?.0.into());
        Ok(Self {
            files: files.map(|file| folder.join(file.replace('\0', " "))).collect(),
            variables: text.lines().filter_map(variable).collect(),
        })
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// On Unix this is the one time that `mv` and `cp -p` cannot carry over from an older file.
fn changed_at(file: &Path) -> Option<SystemTime> {
    let metadata = fs::metadata(file).ok()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let age = std::time::Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH.checked_add(age)
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}
