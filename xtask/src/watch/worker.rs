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
use verdict::runner::{self, Family, Runner};
use verdict::{Compiler, Profile, Project, Settings, Solution, Verdict, printable};

use super::{Event, Outcome};
use crate::judge::{self, Manner};
use crate::output::say;
use crate::overflow::SmallCases;
use crate::trial::Trial;
use crate::{bundle, choose, clipboard};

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
            let outcome = if has_succeeded { Outcome::Bundled } else { Outcome::Failed };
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
    // Its supervisor stays out of the family, to clean up after a cancelled run.
    let ready = project.and_then(|project| Ok((Runner::start(&project.build_dir())?, project)));
    let family = Family::start()?;
    let Some(name) = io::stdin().lines().next().transpose()? else {
        return Ok(ExitCode::FAILURE);
    };
    let (mut runner, project) = ready?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        family.end()
    });

    // A solution may have been added or moved during the wait.
    let is_known = project.solution(&name).is_some_and(|solution| solution.source.exists());
    let project = if is_known { project } else { Project::locate()? };
    let solution = choose::solution(&project, Some(name.as_str()).filter(|name| !name.is_empty()))?;
    Ok(match attempt(&project, &solution, arguments, &mut runner)? {
        Outcome::Bundled => ExitCode::SUCCESS,
        Outcome::Failed => ExitCode::FAILURE,
    })
}

fn attempt(
    project: &Project,
    solution: &Solution,
    arguments: &Arguments,
    runner: &mut Runner,
) -> Result<Outcome> {
    let bold = Style::new().bold();
    say!("\n{bold}== {} =={bold:#}", printable(&solution.name))?;
    bundle::remove_earlier(project, |name| name == solution.name)?;
    let settings = Settings::load(&solution.folder, None)?;
    let compiler = Compiler::new(project, settings.site, Profile::Release, runner.scratch())?;
    let trial = Trial { solution, settings: &settings, compiler: &compiler };
    let worst = judge::run(&trial, &solution.folder, &Manner::default(), runner)?;
    if !worst.is_pass() && worst != Verdict::NoAnswer {
        return Ok(Outcome::Failed);
    }
    // Overflows have been looked for already.
    let written = bundle::write(&trial, false, runner, &mut SmallCases::default())?;
    say!("{}", written.report)?;
    if arguments.copy {
        clipboard::copy(project, &written.path)?;
    }
    Ok(Outcome::Bundled)
}
