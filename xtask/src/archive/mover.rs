//! Moves problems in an order that leaves no solution without a file that it needs.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::process::ExitCode;

use anyhow::{Result, bail};
use itertools::Itertools;
use verdict::{Project, display_path, lock};

use super::entry::Entry;
use super::listings::Listings;
use super::users::{self, Reference};
use crate::output;

pub enum Direction {
    /// Into the archive. The map has the files that need each problem.
    Archive(HashMap<String, Vec<Reference>>),
    Restore,
}

pub struct Mover<'a> {
    project: &'a Project,
    direction: Direction,
    listings: Listings,
    /// The problems that may move, and have not been tried yet.
    waiting: HashMap<String, Entry>,
    /// The problems that have moved, or are being moved now. The second kind is included so that
    /// two problems which need each other can move together.
    pub moved: HashSet<String>,
    failed: HashSet<String>,
    _lock: File,
}

impl<'a> Mover<'a> {
    pub fn new(project: &'a Project, direction: Direction, entries: &[Entry]) -> Result<Self> {
        Ok(Self {
            project,
            direction,
            listings: Listings::default(),
            waiting: entries.iter().map(|entry| (entry.name.clone(), entry.clone())).collect(),
            moved: HashSet::new(),
            failed: HashSet::new(),
            _lock: lock(&project.build_dir().join("archive"))?,
        })
    }

    /// A problem that is refused does not stop the others.
    pub fn move_all(&mut self, entries: &[Entry]) -> Result<ExitCode> {
        if entries.is_empty() {
            output::stdout_line("There is nothing to move.")?;
        }
        entries.iter().for_each(|entry| self.move_or_report(&entry.name));
        Ok(ExitCode::from(if self.failed.is_empty() { 0 } else { 2 }))
    }

    /// Does nothing if the problem has been tried before, or if it is not one that may move.
    pub fn move_one(&mut self, name: &str) -> Result<()> {
        let Some(entry) = self.waiting.remove(name) else { return Ok(()) };
        self.moved.insert(name.into());
        let result = match &mut self.direction {
            Direction::Archive(uses) => {
                let uses = uses.remove(name).unwrap_or_default();
                self.archive(&entry, uses)
            }
            Direction::Restore => self.restore(&entry),
        };
        if result.is_err() {
            self.moved.remove(name);
            self.failed.insert(name.into());
        }
        output::stdout_line(result?)
    }

    fn move_or_report(&mut self, name: &str) {
        if let Err(error) = self.move_one(name) {
            output::error(error.context(name.to_owned()));
        }
    }

    /// The problems that need this one go first.
    fn archive(&mut self, entry: &Entry, uses: Vec<Reference>) -> Result<String> {
        let is_waiting =
            |it: &Reference| it.user.as_ref().is_some_and(|user| self.waiting.contains_key(user));
        // Check the files that cannot move first, so that nothing moves if this one is refused.
        for Reference { file, user, .. } in uses.into_iter().sorted_by_key(is_waiting) {
            user.iter().for_each(|user| self.move_or_report(user));
            if !user.is_some_and(|user| self.moved.contains(&user)) {
                bail!("{} needs it, so it was not archived", display_path(&file));
            }
        }
        entry.archive(self.project.root(), &mut self.listings)?;
        Ok(format!("Archived {} in {}.", entry.name, display_path(&entry.contest)))
    }

    /// The problems that this one needs come back first.
    fn restore(&mut self, entry: &Entry) -> Result<String> {
        for Reference { needed, .. } in users::of_archived(entry) {
            self.move_or_report(&needed);
            if self.failed.contains(&needed) {
                bail!("it needs {needed}, which could not be restored");
            }
        }
        entry.restore(self.project.root(), &mut self.listings)?;
        Ok(format!("Restored {}.", entry.name))
    }
}
