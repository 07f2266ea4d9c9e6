//! Which solution to judge after some files have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fs_err as fs;
use verdict::{Project, Solution};

use super::places::{self, Owner};
use crate::choose;

/// Changes that follow each other within this are one save, such as Save All.
const AT_ONCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Saves {
    /// The solution that the user works on.
    pub current: Option<String>,
    /// What its builds have read.
    sources: BTreeSet<PathBuf>,
    latest: Option<Save>,
}

struct Save {
    at: Instant,
    /// The solution that was current when the save began.
    current: Option<String>,
    changed: BTreeSet<String>,
    is_for_all: bool,
}

pub struct Choice {
    pub name: Option<String>,
    /// The other solutions that changed, or were removed.
    pub others: Vec<String>,
}

impl Saves {
    /// There is no choice to make if the changes concern no solution.
    pub fn choose(&mut self, changes: &BTreeSet<PathBuf>, project: &Project) -> Option<Choice> {
        let owners = changes.iter().filter(|path| !self.is_alias(path, changes, project));
        let owners = Vec::from_iter(owners.flat_map(|path| self.owners(path, project)));
        if owners.is_empty() {
            return None;
        }
        let mut save =
            self.latest.take().filter(|save| save.at.elapsed() < AT_ONCE).unwrap_or(Save {
                at: Instant::now(),
                current: self.current.clone(),
                changed: BTreeSet::new(),
                is_for_all: false,
            });
        save.at = Instant::now();
        for owner in owners {
            match owner {
                Owner::Solution(name) => drop(save.changed.insert(name)),
                Owner::All => save.is_for_all = true,
            }
        }
        let name = save.solution(project);
        let others =
            save.changed.iter().filter(|&other| Some(other) != name.as_ref()).cloned().collect();
        match name.as_ref().or(save.current.as_ref()) {
            Some(name) => self.turn_to(name),
            None => self.current = None,
        }
        self.latest = Some(save);
        Some(Choice { name, others })
    }

    pub fn turn_to(&mut self, name: &str) {
        self.latest = None;
        if self.current.replace(name.into()).as_deref() != Some(name) {
            self.sources.clear();
        }
    }

    pub fn end_run(&mut self, sources: Vec<PathBuf>) {
        self.latest = None;
        self.sources.extend(sources);
    }

    fn owners(&self, path: &Path, project: &Project) -> Vec<Owner> {
        let targets = project.package.targets.iter();
        let named = targets.filter(|target| target.is_bin()).find(|target| target.src_path == path);
        let named = named.and_then(|target| project.solution(&target.name));
        let by_place = named.map(|solution| Owner::Solution(solution.name));
        let by_place = by_place.or_else(|| places::owner(path, project.root()));
        let by_build = self.current.clone().filter(|_| self.sources.contains(path));
        by_place.into_iter().chain(by_build.map(Owner::Solution)).collect()
    }

    /// Whether `path` is a link's name for another changed file, and not the current solution's.
    fn is_alias(&self, path: &Path, changes: &BTreeSet<PathBuf>, project: &Project) -> bool {
        let is_current =
            places::owner(path, project.root()) == self.current.clone().map(Owner::Solution);
        !is_current
            && fs::canonicalize(path).is_ok_and(|real| real != path && changes.contains(&real))
    }
}

impl Save {
    fn solution(&self, project: &Project) -> Option<String> {
        let exists = |name: &&String| {
            Solution::find(project.root(), name).is_some()
                || project.solution(name).is_some_and(|solution| solution.source.exists())
        };
        let current = self.current.as_ref().filter(exists);
        let is_concerned = |&name: &&String| self.is_for_all || self.changed.contains(name);
        match Vec::from_iter(self.changed.iter().filter(exists))[..] {
            _ if current.filter(is_concerned).is_some() => current.cloned(),
            [name] => Some(name.clone()),
            [] if self.is_for_all => {
                Some(choose::find(project, None).ok()?.name).filter(|name| exists(&name))
            }
            _ => None,
        }
    }
}
