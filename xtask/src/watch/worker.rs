//! The process that judges and bundles one save.
//!
//! It is started early, and waits for a line with the solution's name. Closing its stdin cancels
//! it, along with the compilers and programs that it has started. So does the end of `watch`.

use std::io::{self, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, ExitCode, Stdio};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};

use anstyle::Style;
use anyhow::{Context, Result};
use verdict::runner::{self, Family};
use verdict::{Project, printable};

use super::{Ending, Event};
use crate::options::Options;
use crate::pipeline::{Pipeline, Plan, Stop};
use crate::{choose, clipboard, output, submission};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    copy: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct WorkerId(u32);

/// A worker, as `watch` sees it.
pub struct Worker {
    pub id: WorkerId,
    stdin: ChildStdin,
    waiter: JoinHandle<()>,
}

impl Worker {
    pub(super) fn start(xtask: &Path, copies: bool, events: Sender<Event>) -> Result<Self> {
        let mut command = Command::new(xtask);
        command.arg("worker").args(copies.then_some("--copy")).stdin(Stdio::piped());
        runner::own_group(&mut command);
        let mut child =
            command.spawn().with_context(|| format!("cannot run {}", xtask.display()))?;
        let (id, stdin) = (WorkerId(child.id()), child.stdin.take().context("no pipe")?);
        let waiter = thread::spawn(move || {
            let has_succeeded = child.wait().is_ok_and(|status| status.success());
            let outcome = if has_succeeded { Ending::Bundled } else { Ending::Failed };
            let _ = events.send(Event::Ended(id, outcome));
        });
        Ok(Self { id, stdin, waiter })
    }

    pub fn give(mut self, name: Option<&str>) -> Result<Self> {
        writeln!(self.stdin, "{}", name.unwrap_or("")).context("cannot start the run")?;
        Ok(self)
    }

    /// Returns once it can print nothing more.
    pub fn cancel(self) {
        drop(self.stdin);
        let _ = self.waiter.join();
    }
}

/// An error in reading the workspace is told only when there is work to do.
pub fn main(project: Result<Project>, arguments: &Arguments) -> Result<ExitCode> {
    let Some(name) = io::stdin().lines().next().transpose()? else {
        return Ok(ExitCode::FAILURE);
    };
    // A solution may have been added or moved during the wait.
    let project = project?;
    let is_known = project.solution(&name).is_some_and(|solution| solution.source.exists());
    let project = if is_known { project } else { Project::locate()? };
    let solution = choose::solution(&project, Some(name.as_str()).filter(|name| !name.is_empty()))?;
    let bold = Style::new().bold();
    output::say(format!("\n{bold}== {} =={bold:#}", printable(&solution.name)))?;
    submission::remove(&project, |name| name == solution.name)?;

    // The supervisor starts first and stays out of the family, to clean up after a cancelled run.
    let pipeline = Pipeline::new(&project, solution, &Options::default())?;
    let family = Family::start()?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        family.end()
    });
    let stop = if arguments.copy { Stop::Clipboard } else { Stop::File };
    let outcome = pipeline.run(&Plan { stop, ..Plan::default() })?;
    if !outcome.verdicts.is_empty() {
        output::summary(&outcome.verdicts, &pipeline.settings)?;
    }
    if let Some(fault) = &outcome.held_by {
        output::say(format!("Held back: it {fault}."))?;
    }
    let Some(report) = outcome.report else { return Ok(ExitCode::FAILURE) };
    output::say(report)?;
    output::say(printable(&pipeline.settings.url.unwrap_or_default()))?;
    if arguments.copy {
        clipboard::copy(&project, &submission::path(&project, &pipeline.solution.name))?;
    }
    Ok(ExitCode::SUCCESS)
}
