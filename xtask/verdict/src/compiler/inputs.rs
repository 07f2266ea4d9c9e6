//! Decides whether a build can be reused: the content of everything that the compiler read must be
//! unchanged.

use std::env;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use fs_err as fs;
use serde::{Deserialize, Serialize};

/// The inputs of a build, as the compiler lists them.
#[derive(Serialize, Deserialize)]
pub struct Inputs {
    pub files: Vec<PathBuf>,
    /// The environment variables that the source asked for, and whether each was set.
    pub variables: Vec<(String, bool)>,
}

impl Inputs {
    /// Reads the Makefile rule that rustc or g++ wrote while it ran in `folder`.
    pub fn read(path: &Path, folder: &Path) -> Result<Self> {
        // If a name is parsed wrongly, no such file exists, so the build is never reused.
        let text = String::from_utf8_lossy(&fs::read(path)?).replace("\r\n", "\n");
        let text = text.replace("\\\n", "").replace("\\ ", "\0");
        let rule = text.lines().next().and_then(|rule| rule.rsplit_once(": "));
        let files = rule.context("the compiler listed no inputs")?.1.split_ascii_whitespace();
        let variable = |line: &str| {
            let entry = line.strip_prefix("# env-dep:")?;
            Some((entry.split('=').next()?.into(), entry.contains('=')))
        };
        Ok(Self {
            files: files.map(|file| folder.join(file.replace('\0', " "))).collect(),
            variables: text.lines().filter_map(variable).collect(),
        })
    }

    /// A hash of the current content of the inputs, and of the `recipe`, which is everything else
    /// that affects the build.
    pub fn digest(&self, recipe: impl Hash) -> u64 {
        let contents: Vec<_> = self.files.iter().map(|file| (file, fs::read(file).ok())).collect();
        let values: Vec<_> = self.variables.iter().map(|(name, _)| env::var_os(name)).collect();
        hash((recipe, contents, values))
    }

    /// The digest of a build that began at `start`. `None` if an input has changed since then,
    /// because it is unknown which version the compiler read.
    pub fn digest_since(&self, start: SystemTime, recipe: impl Hash) -> Option<u64> {
        let digest = self.digest(recipe);
        let is_older = |file: &PathBuf| {
            fs::metadata(file).is_ok_and(|file| changed_at(&file).is_some_and(|time| time < start))
        };
        self.files.iter().all(is_older).then_some(digest)
    }

    /// The variables that were set, other than the judge's own.
    pub fn private_variables(&self, judges: Option<&str>) -> Vec<&str> {
        let set = self.variables.iter().filter(|(_, is_set)| *is_set);
        set.map(|(name, _)| name.as_str()).filter(|&name| Some(name) != judges).collect()
    }

    /// Whether the build may have used something that a judge does not have: a file that is not a
    /// module, or nightly Rust.
    pub fn may_use_local_data(&self) -> bool {
        let has_sign = |text: String| {
            ["include!", ".rs\")", "#![feature"].iter().any(|sign| text.contains(sign))
        };
        self.files.iter().any(|file| {
            file.extension() != Some("rs".as_ref()) || fs::read_to_string(file).is_ok_and(has_sign)
        })
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// When the file last changed. On Unix this is the ctime, which `mv` and `cp -p` cannot preserve.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let age = std::time::Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH.checked_add(age)
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}
