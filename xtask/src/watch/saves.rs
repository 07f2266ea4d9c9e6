//! Turns what happens to files into saves.

use std::iter;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use verdict::{Project, Solution};

use super::Event;

/// How editors end the names of their own files.
const DRAFT_ENDINGS: [&str; 6] = ["~", "#", ".swp", ".tmp", ".bak", "___"];

#[derive(Debug, PartialEq)]
pub enum Save {
    /// Its source, or anything in its sample folder.
    Solution(String),
    /// Any other source, or a manifest.
    Library,
}

pub struct Saves {
    root: PathBuf,
    _watcher: RecommendedWatcher,
}

impl Save {
    pub fn solution(self) -> Option<String> {
        match self {
            Self::Solution(name) => Some(name),
            Self::Library => None,
        }
    }
}

impl Saves {
    /// Folders are watched, not files, since many editors save by renaming a new file into place.
    pub fn watch(project: &Project, events: &Sender<Event>) -> Result<Self> {
        let (root, events) = (project.root().to_owned(), events.clone());
        let mut watcher = notify::recommended_watcher(move |change| {
            let Ok(change) = change else { return };
            events_of(&change, &root).into_iter().for_each(|event| drop(events.send(event)));
        })?;
        for (folder, mode) in folders(project).filter(|(folder, _)| folder.exists()) {
            let failure = || format!("cannot watch {}", folder.display());
            watcher.watch(&folder, mode).with_context(failure)?;
        }
        Ok(Self { root: project.root().into(), _watcher: watcher })
    }

    /// Takes in folders and crates that are new.
    pub fn renew(&mut self, events: &Sender<Event>) -> Result<()> {
        // The run that follows a broken manifest says what is wrong with it.
        if let Ok(project) = Project::locate() {
            *self = Self::watch(&project, events)?;
        }
        Ok(())
    }

    pub fn has_solution(&self, name: &str) -> bool {
        Solution::find(&self.root, name).is_some()
    }
}

/// The samples, and the manifest and the sources of each of the user's own crates.
fn folders(project: &Project) -> impl Iterator<Item = (PathBuf, RecursiveMode)> {
    let own = project.metadata.packages.iter().filter(|package| verdict::is_own(package));
    let homes = own.filter_map(|package| package.manifest_path.as_std_path().parent());
    let homes = homes.filter(|home| !home.starts_with(project.root().join("xtask")));
    let of_crate = |home: &Path| {
        [(home.into(), RecursiveMode::NonRecursive), (home.join("src"), RecursiveMode::Recursive)]
    };
    let samples = (project.root().join("samples"), RecursiveMode::Recursive);
    iter::once(samples).chain(homes.flat_map(of_crate))
}

fn events_of(change: &notify::Event, root: &Path) -> Vec<Event> {
    use notify::event::ModifyKind::Name;
    let is_move = matches!(
        change.kind,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(Name(_))
    );
    let mut events = Vec::new();
    for path in &change.paths {
        // Windows reports a folder as modified with each file in it.
        if change.kind.is_access() || (path.is_dir() && !is_move) {
            continue;
        }
        let is_top = ["src", "samples"].iter().any(|name| *path == root.join(name));
        if is_top || path.ends_with("Cargo.toml") {
            events.push(Event::Rearranged);
        }
        events.extend(save_of(path, root).map(Event::Saved));
    }
    events
}

fn save_of(path: &Path, root: &Path) -> Option<Save> {
    let inside = path.strip_prefix(root).unwrap_or(path.file_name()?.as_ref());
    let inside = inside.to_string_lossy();
    let parts: Vec<&str> = inside.split(path::is_separator).collect();
    let is_draft = |part: &&str| {
        part.starts_with('.') || DRAFT_ENDINGS.iter().any(|ending| part.ends_with(ending))
    };
    let solution = |name: &str| Some(Save::Solution(name.into()));
    match parts[..] {
        _ if parts.iter().any(is_draft) => None,
        ["samples", name, _, ..] => solution(name),
        ["samples", name] if path.is_dir() => solution(name),
        ["src", "bin", file] => solution(file.strip_suffix(".rs")?),
        ["src", "bin", name, ..] if root.join("src/bin").join(name).join("main.rs").exists() => {
            solution(name)
        }
        ["Cargo.toml" | "Cargo.lock"] => Some(Save::Library),
        [.., file] if file.ends_with(".rs") => Some(Save::Library),
        _ => None,
    }
}

#[test]
fn an_editors_own_files_are_no_saves() {
    let root = Path::new("work");
    let save = |path| save_of(&root.join(path), root);
    for path in ["src/bin/a.rs", "samples/a/1.in", "samples/a/big/7.ans", "samples/a/checker.rs"] {
        assert_eq!(save(path), Some(Save::Solution("a".into())), "{path}");
    }
    for path in ["src/grid/scan.rs", "src/bin/shared/util.rs", "Cargo.toml", "kit/src/lib.rs"] {
        assert_eq!(save(path), Some(Save::Library), "{path}");
    }
    let drafts = "src/bin/.a.rs.swp src/bin/a.rs~ src/bin/4913 src/bin/.#a.rs samples/a/#1.in# \
        samples/a/1.in___jb_tmp___ samples/README.md README.md target";
    for path in drafts.split(' ') {
        assert_eq!(save(path), None, "{path}");
    }
}
