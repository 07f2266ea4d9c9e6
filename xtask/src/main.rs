//! `cargo xtask`: the contest loop around the solutions.

mod bench;
mod bundle;
mod compiler;
mod judge;
mod new;
mod project;
mod runner;
mod samples;
mod site;
mod size;
mod verdict;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use project::Project;

/// The contest loop around the solutions
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    New(new::Arguments),
    Judge(judge::Arguments),
    Bundle(bundle::Arguments),
    Bench(bench::Arguments),
    /// The runner's helper process
    #[command(hide = true)]
    Supervise,
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        anstream::eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::New(arguments) => new::main(&Project::locate()?, &arguments),
        Task::Judge(arguments) => judge::main(&Project::locate()?, &arguments),
        Task::Bundle(arguments) => bundle::main(&Project::locate()?, &arguments),
        Task::Bench(arguments) => bench::main(&Project::locate()?, &arguments),
        Task::Supervise => runner::supervisor::main().map(|()| ExitCode::SUCCESS),
    }
}
