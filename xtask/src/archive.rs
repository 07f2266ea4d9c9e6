//! `cargo xtask archive` and `cargo xtask restore`: old problems, out of cargo's sight and back.

mod builds;
mod entry;
mod users;

use std::process::ExitCode;

use anyhow::{Result, bail};
use verdict::{Project, Solution, shown};

use crate::output;
pub use entry::{Entry, namesake, parts};

/// Move solutions and their samples into archive/, and delete their builds
#[derive(clap::Args)]
pub struct Archive {
    /// Solutions, or contests such as cf1352 [default: all but those that `cargo run` uses]
    names: Vec<String>,
}

/// Bring solutions and their samples back from archive/
#[derive(clap::Args)]
pub struct Restore {
    /// Solutions, or contests such as cf1352
    #[arg(required = true)]
    names: Vec<String>,
}

pub fn archive(project: &Project, Archive { names }: &Archive) -> Result<ExitCode> {
    let archived = Entry::all(project.root());
    let mut chosen = present(project, &archived);
    if names.is_empty() {
        chosen.retain(|entry| !users::mentions(&project.root().join("src/main.rs"), &entry.name));
    } else {
        chosen = select(names, chosen, &archived)?;
    }
    let needed = users::of_all(project, &chosen);
    each(&chosen, |entry| {
        if let Some(user) = needed.get(&entry.name) {
            bail!("{} needs it, so it stays", shown(user));
        }
        entry.put_away(project, || builds::delete(project, &entry.name))?;
        output::say(format!("Archived {} in {}.", entry.name, shown(&entry.contest)))
    })
}

pub fn restore(project: &Project, Restore { names }: &Restore) -> Result<ExitCode> {
    let archived = Entry::all(project.root());
    let present = present(project, &archived);
    each(&select(names, archived, &present)?, |entry| bring_back(project, entry))
}

pub fn bring_back(project: &Project, entry: &Entry) -> Result<()> {
    entry.bring_back(project)?;
    output::say(format!("Restored {}.", entry.name))
}

/// Fails, with the way to get it back, if a problem of this name is in the archive.
pub fn ensure_not_archived(project: &Project, name: &str) -> Result<()> {
    match Entry::find(project.root(), name) {
        Some(Entry { name, .. }) => {
            bail!("{name} is archived: `cargo xtask restore {name}` brings it back")
        }
        None => Ok(()),
    }
}

/// For each solution in the workspace, its place in the archive.
fn present(project: &Project, archived: &[Entry]) -> Vec<Entry> {
    let entry = |solution: Solution| Entry::new(project.root(), &solution.name, archived);
    project.solutions().into_iter().map(entry).collect()
}

/// The problems in `due` that `names` mean. A name in `done` is no error, so that the user can
/// repeat a command that was killed.
fn select(names: &[String], due: Vec<Entry>, done: &[Entry]) -> Result<Vec<Entry>> {
    let is_named = |entry: &Entry, name: &String| {
        let is_contest =
            entry.contest.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        is_contest || entry.name.eq_ignore_ascii_case(name)
    };
    let is_known = |name: &&String| due.iter().chain(done).any(|entry| is_named(entry, name));
    if let Some(name) = names.iter().find(|name| !is_known(name)) {
        bail!("there is no solution or contest {name:?}");
    }
    Ok(due.into_iter().filter(|entry| names.iter().any(|name| is_named(entry, name))).collect())
}

/// A problem that is refused does not stop the others.
fn each(entries: &[Entry], act: impl Fn(&Entry) -> Result<()>) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for entry in entries {
        if let Err(error) = act(entry) {
            output::error(error.context(entry.name.clone()));
            code = ExitCode::from(2);
        }
    }
    if entries.is_empty() {
        output::say("There is nothing to move.")?;
    }
    Ok(code)
}
