//! `cargo xtask new`: creates one problem, or a whole contest.

mod address;
mod companion;
mod files;
mod http;
mod listen;
mod name;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Error, Result, anyhow};
use fs_err as fs;
use itertools::Itertools;
use verdict::{ProblemToml, Project, Settings, Solution, display_path, escape_controls};

use crate::archive::{self, Entry};
use crate::{output, submission};
pub use companion::Problem;
use companion::{Limits, Payload};
use files::Destination;
pub use listen::Listener;
use name::ProblemName;

/// Create a solution, either empty or for a problem from Competitive Companion
#[derive(clap::Args)]
pub struct Arguments {
    /// The name of the binary and of its sample folder. Omit it to import a whole contest
    #[arg(required_unless_present_any = ["from", "listen"])]
    name: Option<String>,
    /// Read Competitive Companion's JSON from a file
    #[arg(long, value_name = "FILE", conflicts_with = "listen")]
    from: Option<PathBuf>,
    /// Wait for Competitive Companion, on 127.0.0.1 [default: 4244]
    #[arg(long, value_name = "PORT", num_args = 0..=1)]
    listen: Option<Option<u16>>,
}

pub struct Import {
    pub name: ProblemName,
    /// An error if the problem already existed, so that nothing was written.
    pub duplicate: Option<Error>,
    /// The caller prints these, because `watch` may clear the screen first.
    pub notes: Vec<String>,
}

/// The problems of a batch that have been received so far.
#[derive(Default)]
struct BatchProgress {
    size: usize,
    titles: Vec<String>,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    match &arguments.name {
        Some(name) => start_one(&Destination::new(project, ProblemName::parse(name)?), arguments),
        None => start_all(project, arguments),
    }
}

fn start_one(destination: &Destination, arguments: &Arguments) -> Result<ExitCode> {
    destination.ensure_free()?;
    let (payloads, _) = first_payloads(arguments)?;
    let size = payloads.iter().map(|payload| payload.batch.size).fold(payloads.len(), usize::max);
    let problem = match payloads.into_iter().next() {
        Some(payload) => payload.problem.context("cannot import the problem")?,
        None => Problem::default(),
    };
    create(destination, &problem)?;
    if size > 1 {
        let advice = "omit NAME to import all of them";
        output::note(format!("this was one of a batch of {size} problems; {advice}"));
    }
    print_next_steps(&destination.name)?;
    Ok(ExitCode::SUCCESS)
}

fn start_all(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let (payloads, listener) = first_payloads(arguments)?;
    let mut names = Vec::new();
    let is_whole = take_all(payloads, listener.as_ref(), |problem| {
        let Import { name, duplicate, notes } = import(project, &problem)?;
        notes.iter().for_each(output::note);
        duplicate.map_or(Ok(()), Err).map(|()| names.push(name))
    });
    names.first().map(print_next_steps).transpose()?;
    Ok(ExitCode::from(if is_whole { 0 } else { 2 }))
}

/// The problems in the file, or in the first POST. The listener may receive more.
fn first_payloads(arguments: &Arguments) -> Result<(Vec<Payload>, Option<Listener>)> {
    if let Some(path) = &arguments.from {
        let payloads = companion::read(fs::File::open(path)?);
        Ok((payloads.with_context(|| format!("cannot import {}", path.display()))?, None))
    } else if let Some(port) = arguments.listen {
        let listener = Listener::start(port, "--listen")?;
        Ok((listener.first()?, Some(listener)))
    } else {
        Ok((Vec::new(), None))
    }
}

/// Calls `take` with these problems, and then with those that the listener receives, until every
/// batch is complete. Prints each failure, and returns whether all succeeded.
pub fn take_all(
    mut payloads: Vec<Payload>,
    listener: Option<&Listener>,
    mut take: impl FnMut(Problem) -> Result<()>,
) -> bool {
    let mut is_whole = true;
    let mut batches: BTreeMap<String, BatchProgress> = BTreeMap::new();
    loop {
        for Payload { title, batch, problem } in payloads {
            if let Err(error) = problem.and_then(&mut take) {
                output::error(anyhow!("{title:?} was not imported: {error:#}"));
                is_whole = false;
            }
            let progress = batches.entry(batch.id).or_default();
            progress.size = batch.size;
            progress.titles.push(title);
        }
        batches.retain(|_, progress| progress.titles.len() < progress.size);
        let Some(listener) = listener.filter(|_| !batches.is_empty()) else {
            return is_whole;
        };
        let Some(more) = listener.next() else {
            for BatchProgress { size, titles } in batches.values() {
                output::error(anyhow!(
                    "the batch is incomplete: {} of {size} problems are missing (received: {titles:?}). \
                     To import the rest, click again while `watch` or `new --listen` is running",
                    size - titles.len()
                ));
            }
            return false;
        };
        payloads = more;
    }
}

/// Creates the problem under a free name. If it exists already, this updates it, after it has
/// restored it from the archive if necessary.
pub fn import(project: &Project, problem: &Problem) -> Result<Import> {
    let destination = Destination::choose(project, problem)?;
    let name = destination.name.to_string();
    // If the workspace has its own problem of that name, the click is for that one.
    let is_restored = Entry::find(project.root(), &name)?
        .is_some_and(|entry| archive::restore_one(project, &entry.name).is_ok());
    let mut notes = Vec::new();
    let Err(taken) = destination.ensure_free() else {
        create(&destination, problem)?;
        return Ok(Import { name: destination.name, duplicate: None, notes });
    };
    let source = Solution::find(project.root(), &name).map(|it| display_path(&it.source));
    let is_updated = source.is_some() && update(&destination, problem, &mut notes)?;
    if is_updated {
        // An earlier file may be for another judge or contest.
        submission::remove(project, |other| other == name)?;
    }
    let cause = source.map_or(taken, |source| anyhow!("{source} already exists"));
    let duplicate = (!is_restored && !is_updated).then_some(cause);
    Ok(Import { name: destination.name, duplicate, notes })
}

/// Gives an existing solution the samples that it lacks, the URL and the limits. Returns whether it
/// changed anything.
fn update(destination: &Destination, problem: &Problem, notes: &mut Vec<String>) -> Result<bool> {
    let Destination { name, folder, .. } = destination;
    let old = Settings::load(folder, None).context("fix problem.toml, and click again")?;
    let is_completed = destination.complete(problem)?;
    if is_completed && !problem.samples.is_empty() {
        output::stdout_line(format!("Added the samples to samples/{name}/."))?;
    }
    match destination.missing_samples(problem) {
        Ok(numbers) if numbers.is_empty() => {}
        Ok(numbers) => notes.push(format!(
            "{name} keeps its samples, but the page has samples that samples/{name}/ lacks: {}",
            numbers.iter().join(", ")
        )),
        Err(error) => notes.push(format!("the page's samples were not compared: {error:#}")),
    }

    let new_url = problem.url.as_ref().filter(|&url| old.url.as_ref() != Some(url));
    if let Some(url) = new_url {
        ProblemToml::set_url(folder, url)?;
        output::stdout_line(format!("Updated {name}: its URL is now {}", escape_controls(url)))?;
    }
    match (old.forbids_others_code(), Settings::load(folder, None)?.forbids_others_code()) {
        (false, true) => notes.push(format!(
            "{name} is now in a Luogu contest, so it may use only `std` and your own code"
        )),
        (true, false) => notes.push(format!(
            "{name} is no longer in a Luogu contest, so it may use crates and the grid module"
        )),
        _ => {}
    }

    let has_new_limits = update_limits(destination, problem, &old, notes)?;
    let is_changed = is_completed || new_url.is_some() || has_new_limits;
    if let Some(title) = problem.title.as_deref().filter(|_| is_changed && old.title.is_none()) {
        ProblemToml::set(folder, "title", title)?;
    }
    Ok(is_changed)
}

/// Replaces the default limits with those of the page, and returns whether it did.
fn update_limits(
    Destination { name, folder, .. }: &Destination,
    problem: &Problem,
    old: &Settings,
    notes: &mut Vec<String>,
) -> Result<bool> {
    let own = Limits { time_ms: old.time_ms.value, memory_mib: old.memory_mib.value };
    let clicked = problem.limits_or(own);
    // If the problem was imported before, the user may have chosen limits that equal the defaults.
    let was_imported = old.title.is_some() && old.url.is_some();
    let has_new_limits = clicked != own && own == Limits::DEFAULT && !was_imported;
    if has_new_limits {
        ProblemToml::set(folder, "time_limit_ms", clicked.time_ms.get())?;
        ProblemToml::set(folder, "memory_limit_mib", clicked.memory_mib.get())?;
        notes.push(format!("{name} now has limits {clicked}"));
    } else if clicked != own {
        notes.push(format!("{name} keeps its limits {own}, but the page gives {clicked}"));
    }
    Ok(has_new_limits)
}

fn create(destination: &Destination, problem: &Problem) -> Result<()> {
    destination.create(problem)?;
    let (name, count) = (&destination.name, problem.samples.len());
    let samples = match count {
        _ if problem.is_interactive => {
            "It is interactive and needs an interactor: see problem.toml.".into()
        }
        0 => "Save a sample there as 1.in and 1.out.".into(),
        _ => format!("Samples saved: {count}."),
    };
    let limits = problem.limits_or(Limits::DEFAULT);
    output::stdout_line(format!(
        "Created src/bin/{name}.rs and samples/{name}/, with limits {limits}. {samples}"
    ))?;
    if limits.time_ms.get() > 60_000 || limits.memory_mib.get() < 8 {
        output::warning(format!(
            "these limits look wrong; check them in samples/{name}/problem.toml"
        ));
    }
    Ok(())
}

fn print_next_steps(name: &ProblemName) -> Result<()> {
    let mut run = format!("cargo run --bin {name} < samples/{name}/1.in");
    if cfg!(windows) {
        // PowerShell has no `<`, and pipes in PowerShell 5 corrupt text that is not ASCII.
        run = format!("cmd /c \"{run}\"");
    }
    output::stdout_line(format!(
        "Write the solution, then:\n  {run}\n  cargo xtask judge {name}\n  cargo xtask bundle {name}"
    ))
}
