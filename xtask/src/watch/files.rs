//! Finds the files whose content has changed.
//!
//! It polls the files. File system events would be cheaper, but they miss links, replaced folders
//! and network drives.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use fs_err as fs;
use verdict::{Bytes, changed_at, display_path, hash};
use walkdir::{DirEntry, WalkDir};

use super::paths::is_editor_file;
use crate::output;

/// An editor often saves in several steps. A save is complete when nothing has changed for this
/// long.
const QUIET_PERIOD: Duration = Duration::from_millis(10);
const MAX_STEPS: usize = 30;
/// Some file systems store times to the nearest 2 s, so a recent file may change and keep its time.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);
/// A larger file is compared by its size and time, and is not read.
const LARGE: Bytes = Bytes::mib(4);

type Snapshot = HashMap<OsString, State>;

#[derive(Clone, Copy)]
struct State {
    size_and_time: (u64, Option<SystemTime>),
    content: u64,
}

#[derive(Default)]
pub struct FileWatcher {
    /// Files and folders. They need not exist.
    roots: BTreeSet<PathBuf>,
    known: Snapshot,
    unreadable: BTreeSet<PathBuf>,
    /// How long the last scan took.
    pub cost: Duration,
}

impl FileWatcher {
    /// Watches these too. A file among them counts as changed if that happened after `since`.
    pub fn add(&mut self, roots: impl IntoIterator<Item = PathBuf>, since: Option<SystemTime>) {
        for root in roots {
            if !self.known.contains_key(root.as_os_str()) && self.roots.insert(root.clone()) {
                let mut found = self.scan([root]);
                let is_newer = |time: SystemTime| since.is_some_and(|since| since < time);
                found.retain(|_, state| !state.size_and_time.1.is_some_and(is_newer));
                for (path, state) in found {
                    self.known.entry(path).or_insert(state);
                }
            }
        }
    }

    /// The files that were added, removed or changed since the last call.
    pub fn changes(&mut self) -> BTreeSet<PathBuf> {
        let start = Instant::now();
        let mut now = self.scan(self.roots.clone());
        self.cost = start.elapsed();
        let mut changes = differences(&self.known, &now);
        if !changes.is_empty() {
            now = self.wait_for_quiet(now);
            changes = differences(&self.known, &now);
        }
        self.known = now;
        changes
    }

    fn wait_for_quiet(&mut self, mut before: Snapshot) -> Snapshot {
        for _ in 0..MAX_STEPS {
            thread::sleep(QUIET_PERIOD);
            let now = self.scan(self.roots.clone());
            if differences(&before, &now).is_empty() {
                return now;
            }
            before = now;
        }
        before
    }

    fn scan(&mut self, roots: impl IntoIterator<Item = PathBuf>) -> Snapshot {
        let counts = |entry: &DirEntry| entry.depth() == 0 || !is_editor_file(entry.file_name());
        let walk =
            |root: PathBuf| WalkDir::new(root).follow_links(true).into_iter().filter_entry(counts);
        let mut snapshot = Snapshot::new();
        for entry in roots.into_iter().flat_map(walk) {
            match entry {
                Ok(file) if file.file_type().is_file() => {
                    snapshot.extend(
                        self.state_of(file.path()).map(|state| (file.into_path().into(), state)),
                    );
                }
                Ok(_) => {}
                Err(error) => self.warn_once(&error),
            }
        }
        snapshot
    }

    fn state_of(&self, path: &Path) -> Option<State> {
        let metadata = fs::metadata(path).ok()?;
        let (size, time) = (metadata.len(), changed_at(&metadata));
        let is_recent =
            time.is_some_and(|time| time.elapsed().is_ok_and(|age| age < MTIME_RESOLUTION));
        let content = match self.known.get(path.as_os_str()) {
            Some(known) if known.size_and_time == (size, time) && !is_recent => known.content,
            _ if Bytes(size) > LARGE => hash((size, metadata.modified().ok())),
            _ => hash(fs::read(path).ok()),
        };
        Some(State { size_and_time: (size, time), content })
    }

    fn warn_once(&mut self, error: &walkdir::Error) {
        if let Some((path, cause)) = error.path().zip(error.io_error())
            && cause.kind() == ErrorKind::PermissionDenied
            && self.unreadable.insert(path.into())
        {
            output::warning(format!("cannot watch {}: {cause}", display_path(path)));
        }
    }
}

fn differences(before: &Snapshot, after: &Snapshot) -> BTreeSet<PathBuf> {
    let content = |all: &Snapshot, path: &OsString| all.get(path).map(|state| state.content);
    let paths = before.keys().chain(after.keys());
    paths.filter(|path| content(before, path) != content(after, path)).map(Into::into).collect()
}
