//! Reading, writing and naming files.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use encoding_rs::Encoding;
use fs_err as fs;
use fs4::TryLockError;
use itertools::Itertools;

/// A file's bytes as UTF-8 without a BOM.
pub fn decode(bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(&bytes).0.into_owned().into(),
        None => bytes,
    }
}

/// The paths in `folder`, sorted. A missing folder is empty, but one that cannot be read is an
/// error.
pub fn try_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries?,
    };
    entries.map_ok(|entry| entry.path()).process_results(|paths| paths.sorted().collect())
}

/// Like [`try_entries`], but it ignores errors. Use it only where a missed file does no harm.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    try_entries(folder).unwrap_or_default()
}

/// Writes a file so that readers see either all of it or none of it.
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let drafts = tempfile::tempdir_in(folder)?;
    let draft = drafts.path().join("draft");
    fs::write(&draft, text)?;
    fs::rename(draft, path)
}

/// Locks `folder`, and waits if another process has the lock. Dropping the file releases it.
pub fn lock(folder: &Path) -> io::Result<std::fs::File> {
    let file = create_lock_file(folder)?;
    // On a file system that does not support locks, this continues without one.
    let _ = fs4::FileExt::lock(&file);
    Ok(file)
}

/// Like [`lock`], but it returns `None` instead of waiting.
pub fn try_lock(folder: &Path) -> io::Result<Option<std::fs::File>> {
    let file = create_lock_file(folder)?;
    let is_taken = matches!(fs4::FileExt::try_lock(&file), Err(TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

fn create_lock_file(folder: &Path) -> io::Result<std::fs::File> {
    fs::create_dir_all(folder)?;
    Ok(fs::File::create(folder.join("lock"))?.into_file())
}

/// `path` as the user would type it from where they are. Windows takes `/` too.
pub fn display_path(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).unwrap_or(path).to_string_lossy();
    escape_controls(&path.replace(MAIN_SEPARATOR, "/"))
}

/// Escapes the control characters in `text`, so that a terminal does not interpret them.
pub fn escape_controls(text: &str) -> String {
    let escaped = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(escaped).collect()
}

#[test]
fn a_bom_chooses_the_encoding() {
    for bytes in [&b"1\n"[..], b"\xEF\xBB\xBF1\n", b"\xFF\xFE1\0\n\0", b"\xFE\xFF\x001\0\n"] {
        assert_eq!(decode(bytes.into()), b"1\n");
    }
}
