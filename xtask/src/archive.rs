//! `cargo xtask archive` and `cargo xtask restore`: move old problems to where cargo does not build
//! them, and back.

mod builds;
mod entry;
mod listings;
mod mover;
mod users;

use std::collections::{HashMap, HashSet};
use std::process::ExitCode;

use anyhow::{Result, bail};
use itertools::Itertools;
use verdict::{Project, progress};

pub use entry::Entry;
pub use listings::Listings;
use mover::{Direction, Mover};

/// Move solutions and their samples into archive/, and delete their builds
#[derive(clap::Args)]
pub struct Archive {
    /// Solutions, or contests such as cf1352 [default: all except those that `cargo run` uses]
    names: Vec<String>,
}

/// Move solutions and their samples back from archive/
#[derive(clap::Args)]
pub struct Restore {
    /// Solutions, or contests such as cf1352
    #[arg(required = true)]
    names: Vec<String>,
}

pub fn archive(project: &Project, Archive { names }: &Archive) -> Result<ExitCode> {
    let _activity = progress::start("archiving");
    let archived = Entry::all(project.root())?;
    let uses = users::in_workspace(project).into_iter().into_group_map_by(|it| it.needed.clone());
    let mut chosen = present(project, &archived);
    if names.is_empty() {
        let main = project.root().join("src/main.rs");
        chosen
            .retain(|entry| !uses.get(&entry.name).into_iter().flatten().any(|it| it.file == main));
    } else {
        chosen = select(names, &chosen, &archived)?;
    }
    let mut mover = Mover::new(project, Direction::Archive(uses), &chosen)?;
    if !chosen.is_empty() {
        builds::clean_cargo_builds(project)?;
    }
    let code = mover.move_all(&chosen)?;
    builds::delete_own_builds(project, &mover.moved)?;
    Ok(code)
}

pub fn restore(project: &Project, Restore { names }: &Restore) -> Result<ExitCode> {
    let _activity = progress::start("restoring");
    let archived = Entry::all(project.root())?;
    let chosen = select(names, &archived, &present(project, &archived))?;
    // Two contests may have a problem of the same name. The chosen one is last, so it is used.
    let entries = [archived, chosen.clone()].concat();
    Mover::new(project, Direction::Restore, &entries)?.move_all(&chosen)
}

/// Restores one problem, and the problems that it needs.
pub fn restore_one(project: &Project, name: &str) -> Result<()> {
    Mover::new(project, Direction::Restore, &Entry::all(project.root())?)?.move_one(name)
}

/// Fails if a problem with this name is in the archive. The error says how to restore it.
pub fn ensure_not_archived(project: &Project, name: &str) -> Result<()> {
    match Entry::find(project.root(), name)? {
        Some(Entry { name, .. }) => {
            bail!("{name} is archived: restore it with `cargo xtask restore {name}`")
        }
        None => Ok(()),
    }
}

/// For each solution in the workspace, its place in the archive. A part of it may be there already.
fn present(project: &Project, archived: &[Entry]) -> Vec<Entry> {
    let contests: HashMap<_, _> =
        archived.iter().map(|entry| (entry.name.to_ascii_lowercase(), &entry.contest)).collect();
    let entry = |name: String| match contests.get(&name.to_ascii_lowercase()) {
        Some(&contest) => Entry { name, contest: contest.clone() },
        None => Entry::new(project.root(), &name),
    };
    project.solutions().into_iter().map(|solution| entry(solution.name)).collect()
}

/// The problems in `candidates` that `names` mean. A name in `done` is not an error, so that the
/// user can repeat a command that was killed.
fn select(names: &[String], candidates: &[Entry], done: &[Entry]) -> Result<Vec<Entry>> {
    let names_of = |entry: &Entry| {
        let contest = entry.contest.file_name().unwrap_or_default().to_string_lossy();
        [contest.to_ascii_lowercase(), entry.name.to_ascii_lowercase()]
    };
    let known: HashSet<String> = candidates.iter().chain(done).flat_map(names_of).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.to_ascii_lowercase())) {
        bail!("there is no solution or contest {name:?}");
    }
    let wanted: HashSet<String> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
    let is_wanted = |entry: &&Entry| names_of(entry).iter().any(|name| wanted.contains(name));
    Ok(candidates.iter().filter(is_wanted).cloned().collect())
}
