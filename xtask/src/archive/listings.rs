//! Checks whether a name is taken. Letter case is ignored, as it is on Windows and macOS.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use verdict::try_entries;

/// Lists each folder only once, however many names are looked up in it.
#[derive(Default)]
pub struct Listings(HashMap<PathBuf, HashMap<OsString, PathBuf>>);

impl Listings {
    /// What is at `path` in any letter case, even if it is a broken link.
    pub fn find_ignoring_case(&mut self, path: &Path) -> io::Result<Option<PathBuf>> {
        let folder = path.with_file_name("");
        if !self.0.contains_key(&folder) {
            let paths = try_entries(&folder)?.into_iter().map(|path| (key(&path), path)).collect();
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

fn key(path: &Path) -> OsString {
    path.file_name().unwrap_or_default().to_ascii_lowercase()
}
