//! A folder that is removed when its owner is done. The crate tempfile takes seconds to build.

use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::path::{self, Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicU64, Ordering};

use fs_err as fs;

pub struct TempDir(PathBuf);

impl TempDir {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        new_folder_in(parent).map(Self)
    }
}

/// A hidden folder that nobody else has. It lasts as long as `parent`.
pub(crate) fn new_folder_in(parent: &Path) -> io::Result<PathBuf> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    fs::create_dir_all(parent)?;
    loop {
        let name = format!(".tmp-{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = path::absolute(parent.join(name))?;
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => return outcome.map(|()| folder),
        }
    }
}

/// The file appears whole or not at all.
pub fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let folder = TempDir::new_in(&path.with_file_name(""))?;
    fs::write(folder.join("draft"), text)?;
    fs::rename(folder.join("draft"), path)
}

impl Deref for TempDir {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempDir {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
