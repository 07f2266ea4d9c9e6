//! Which solution to judge after some files have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fs_err as fs;
use itertools::Itertools;
use verdict::{Project, Solution};

use super::paths::{self, Owner};
use crate::choose;

/// Changes that are less than this apart count as one save, as with Save All.
const SAME_SAVE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Saves {
    /// The solution that the user works on. A save changes it when the save is finished.
    current: Option<String>,
    /// The files that its builds have read.
    sources: BTreeSet<PathBuf>,
    /// The save to which more changes may still be added.
    pending: Option<Save>,
}

struct Save {
    last_change: Instant,
    /// The solutions that changed.
    changed: BTreeSet<String>,
    /// Whether a file changed that any solution may use.
    is_for_all: bool,
}

pub struct Choice {
    pub name: Option<String>,
    /// The other solutions that changed, or were removed.
    pub others: Vec<String>,
}

impl Saves {
    /// Returns `None` if the changes affect no solution.
    pub fn choose(&mut self, changes: &BTreeSet<PathBuf>, project: &Project) -> Option<Choice> {
        if self.pending.as_ref().is_some_and(|save| save.last_change.elapsed() > SAME_SAVE) {
            self.finish(project);
        }
        let paths = changes.iter().filter(|path| !self.is_alias(path, changes, project));
        let owners = paths.flat_map(|path| self.owners(path, project)).collect_vec();
        if owners.is_empty() {
            return None;
        }
        let last_change = Instant::now();
        let new = Save { last_change, changed: BTreeSet::new(), is_for_all: false };
        let save = self.pending.get_or_insert(new);
        save.last_change = last_change;
        for owner in owners {
            match owner {
                Owner::Solution(name) => drop(save.changed.insert(name)),
                Owner::All => save.is_for_all = true,
            }
        }
        let name = save.solution(self.current.as_ref(), project);
        let others = save.changed.iter().filter(|&other| Some(other) != name.as_ref());
        Some(Choice { others: others.cloned().collect(), name })
    }

    /// Ends the pending save, and returns the solution that is current after it.
    pub fn finish(&mut self, project: &Project) -> Option<String> {
        let save = self.pending.take();
        if let Some(name) = save.and_then(|save| save.solution(self.current.as_ref(), project)) {
            self.set_current(&name);
        }
        self.current.clone()
    }

    pub fn set_current(&mut self, name: &str) {
        self.pending = None;
        if self.current.replace(name.into()).as_deref() != Some(name) {
            self.sources.clear();
        }
    }

    pub fn add_sources(&mut self, sources: &[PathBuf]) {
        self.sources.extend(sources.iter().cloned());
    }

    fn owners(&self, path: &Path, project: &Project) -> Vec<Owner> {
        let targets = project.package.targets.iter();
        let named = targets.filter(|target| target.is_bin()).find(|target| target.src_path == path);
        let named = named.and_then(|target| project.solution(&target.name));
        let owner = named.map(|solution| Owner::Solution(solution.name));
        let owner = owner.or_else(|| paths::owner(path, project.root()));
        match (owner, self.current.clone().filter(|_| self.sources.contains(path))) {
            // The current solution uses another one as a module.
            (Some(other @ Owner::Solution(_)), Some(name)) => vec![other, Owner::Solution(name)],
            (_, Some(_)) => vec![Owner::All],
            (owner, None) => owner.into_iter().collect(),
        }
    }

    /// Whether `path` is a link's name for another changed file, and not the current solution's.
    fn is_alias(&self, path: &Path, changes: &BTreeSet<PathBuf>, project: &Project) -> bool {
        let is_current =
            paths::owner(path, project.root()) == self.current.clone().map(Owner::Solution);
        !is_current
            && fs::canonicalize(path).is_ok_and(|real| real != path && changes.contains(&real))
    }
}

impl Save {
    /// The only solution that changed, or else the current one if the save concerns it.
    fn solution(&self, current: Option<&String>, project: &Project) -> Option<String> {
        let exists = |name: &&String| exists(name, project);
        let is_concerned = |name: &&String| self.is_for_all || self.changed.contains(*name);
        let changed = self.changed.iter().filter(exists).collect_vec();
        match (&changed[..], current.filter(exists).filter(is_concerned)) {
            (&[name], _) | (_, Some(name)) => Some(name.clone()),
            ([], None) if self.is_for_all => {
                Some(choose::find(project, None).ok()?.name).filter(|name| exists(&name))
            }
            _ => None,
        }
    }
}

/// Whether the solution's source is there now. `project` may be out of date.
pub fn exists(name: &str, project: &Project) -> bool {
    Solution::find(project.root(), name).is_some()
        || project.solution(name).is_some_and(|solution| solution.source.exists())
}
