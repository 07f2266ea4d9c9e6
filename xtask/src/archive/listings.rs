//! Returns whether a name is taken, in any letter case, because Windows and macOS ignore case.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use fs_err as fs;
use itertools::Itertools;

/// Lists each folder only once, however many names are looked up in it.
#[derive(Default)]
pub struct Listings(HashMap<PathBuf, HashMap<OsString, PathBuf>>);

impl Listings {
    /// What is at `path` in any letter case, even if it is a broken link.
    pub fn find_ignoring_case(&mut self, path: &Path) -> io::Result<Option<PathBuf>> {
        let folder = path.with_file_name("");
        if !self.0.contains_key(&folder) {
            let paths = list(&folder)?.into_iter().map(|path| (key(&path), path)).collect();
            self.0.insert(folder.clone(), paths);
        }
        let listed = self.0[&folder].get(&key(path)).map(PathBuf::as_path);
        // The folder may have changed since it was listed.
        let mut candidates = [path].into_iter().chain(listed).rev();
        Ok(candidates.find(|path| fs::symlink_metadata(path).is_ok()).map(Path::to_owned))
    }

    pub fn add(&mut self, path: &Path) {
        if let Some(listing) = self.0.get_mut(&path.with_file_name("")) {
            listing.insert(key(path), path.into());
        }
    }
}

/// The paths in `folder`, sorted. A missing folder is empty, but one that cannot be read is not.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries?,
    };
    entries.map_ok(|entry| entry.path()).process_results(|paths| paths.sorted().collect())
}

fn key(path: &Path) -> OsString {
    path.file_name().unwrap_or_default().to_ascii_lowercase()
}
