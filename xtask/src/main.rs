//! `cargo xtask`: commands to create, test and submit solutions.

mod archive;
mod bench;
mod bundle;
mod choose;
mod clipboard;
mod gate;
mod install;
mod judge;
mod new;
mod options;
mod output;
mod pipeline;
mod run;
mod stress;
mod submission;
mod templates;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use verdict::{Project, runner};

use output::progress::{self, ReportTo};

/// Tools to create, test and submit solutions
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Watch(watch::Arguments),
    New(new::Arguments),
    Judge(judge::Arguments),
    Run(run::Arguments),
    Stress(stress::Arguments),
    Bundle(bundle::Arguments),
    Archive(archive::Archive),
    Restore(archive::Restore),
    Bench(bench::Arguments),
    #[command(hide = true)]
    Worker(watch::worker::Arguments),
}

fn main() -> ExitCode {
    runner::supervise_if_asked();
    let task = Task::parse();
    progress::start_reporting(match task {
        // Through a pipe, these must print the same however long they take.
        Task::Run(_) | Task::Worker(_) => ReportTo::OnlyOnTerminal,
        _ => ReportTo::Anywhere,
    });
    let result = run(task);
    drop(progress::erase());
    result.unwrap_or_else(|error| {
        output::error(error);
        ExitCode::from(2)
    })
}

fn run(task: Task) -> Result<ExitCode> {
    let project = Project::locate()?;
    match task {
        Task::Watch(arguments) => watch::main(&project, &arguments),
        Task::New(arguments) => new::main(&project, &arguments),
        Task::Judge(arguments) => judge::main(&project, &arguments),
        Task::Run(arguments) => run::main(&project, &arguments),
        Task::Stress(arguments) => stress::main(&project, &arguments),
        Task::Bundle(arguments) => bundle::main(&project, &arguments),
        Task::Archive(arguments) => archive::archive(&project, &arguments),
        Task::Restore(arguments) => archive::restore(&project, &arguments),
        Task::Bench(arguments) => bench::main(&project, &arguments),
        Task::Worker(arguments) => watch::worker::main(&project, &arguments),
    }
}
