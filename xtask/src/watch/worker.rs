//! The process that judges and bundles one save.
//!
//! Closing its stdin cancels it, along with the compilers and programs that it has started. So does
//! the end of `watch`. It leaves its [`Outcome`] in a file, and `watch` does the copying.

use std::path::{Path, PathBuf};
use std::process::{self, ChildStdin, Command, ExitCode, Stdio};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use fs_err as fs;
use verdict::{Project, runner, write_atomically};

use super::Event;
use super::run::{self, Outcome};
use crate::options::Options;
use crate::pipeline::{Pipeline, SubmitOptions};

#[derive(clap::Args, Clone)]
pub struct Arguments {
    pub name: String,
    /// Whether the file is for the clipboard.
    #[arg(long)]
    pub copy: bool,
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct WorkerId(u32);

/// A worker, as `watch` sees it.
pub struct Worker {
    pub id: WorkerId,
    pub task: Arguments,
    stdin: ChildStdin,
    waiter: JoinHandle<()>,
}

impl Worker {
    pub(super) fn start(xtask: &Path, task: Arguments, events: Sender<Event>) -> Result<Self> {
        let mut command = Command::new(xtask);
        command
            .arg("worker")
            .args(task.copy.then_some("--copy"))
            .args(task.force.then_some("--force"));
        command.args(["--", &task.name]).stdin(Stdio::piped());
        runner::own_group(&mut command);
        let mut child =
            command.spawn().with_context(|| format!("cannot run {}", xtask.display()))?;
        let (id, stdin) =
            (WorkerId(child.id()), child.stdin.take().context("the child process has no pipe")?);
        let waiter = thread::spawn(move || {
            let _ = child.wait();
            let _ = events.send(Event::Ended(id));
        });
        Ok(Self { id, task, stdin, waiter })
    }

    /// Cancels the worker if it is still running, and waits until it can print nothing more.
    pub fn finish(self, project: &Project) -> Option<Outcome> {
        drop(self.stdin);
        let _ = self.waiter.join();
        let path = outcome_path(project, self.id);
        let outcome = serde_json::from_slice(&fs::read(&path).ok()?).ok();
        let _ = fs::remove_file(path);
        outcome
    }
}

fn outcome_path(project: &Project, WorkerId(id): WorkerId) -> PathBuf {
    project.build_dir().join(format!("outcome-{id}"))
}

pub fn main(project: &Project, Arguments { name, copy, force }: &Arguments) -> Result<ExitCode> {
    let solution =
        project.solution(name).with_context(|| format!("cargo has no binary {name:?}"))?;
    // The supervisor starts first and stays outside the process group, so that it can clean up
    // after a cancelled run.
    let pipeline = Pipeline::new(project, solution, &Options::default())?;
    runner::end_when_stdin_closes()?;
    let outcome = run::judge_and_submit(&pipeline, SubmitOptions { copy: *copy, force: *force })?;
    let path = outcome_path(project, WorkerId(process::id()));
    write_atomically(&path, &serde_json::to_string(&outcome)?)?;
    Ok(ExitCode::SUCCESS)
}
