//! A lock between processes. `File::lock` needs a newer Rust than the judge's.

use std::fs::File;
use std::io;
use std::path::Path;

/// Waits for its turn, which lasts until the file is dropped or the process ends.
#[cfg(unix)]
pub fn lock(path: &Path) -> io::Result<File> {
    use std::os::fd::AsRawFd;
    let file = File::create(path)?;
    // SAFETY: the descriptor is open. A file system without locks fails it, and goes without.
    unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX) };
    Ok(file)
}

#[cfg(windows)]
pub fn lock(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARING_VIOLATION: i32 = 32;
    loop {
        match File::options().append(true).create(true).share_mode(0).open(path) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            outcome => return outcome,
        }
    }
}
