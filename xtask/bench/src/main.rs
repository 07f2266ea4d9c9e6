//! `cargo xtask bench`: the solutions and the contest loop, as ratios within one run.

mod rows;
mod timing;
mod work;
mod workloads;
mod workspace;

use anyhow::{Context, Result};
use clap::Parser;
use verdict::runner::{self, Runner};
use verdict::{Compiler, Profile, Project, Site};

use work::Bench;
use workspace::Workspace;

/// Time the solutions and the commands, and check their answers
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// Run only this part
    #[arg(value_enum)]
    part: Option<Part>,
    /// Another table-recovery solution to compare with; it is run without a shell
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Solutions,
    Reading,
    Commands,
    Archive,
    FirstRun,
}

fn main() -> Result<()> {
    runner::supervise_if_asked();
    let arguments = Arguments::parse();
    let against = shell_words::split(arguments.against.as_deref().unwrap_or(""));
    let against = against.context("--against")?;
    let project = &Project::locate()?;
    let runner = Runner::start(&project.build_dir())?;
    let compiler = Compiler::new(project, Site::Luogu, Profile::Release, runner.scratch())?;
    eprintln!("Building, then timing: a few minutes.");
    println!("{compiler} {}", compiler.flags().join(" "));

    let bench = &Bench { workspace: Workspace::copy_of(project)?, compiler, runner };
    let is_wanted = |part| arguments.part.is_none_or(|only| only == part);
    if is_wanted(Part::Solutions) {
        rows::tables(bench, &against)?;
        rows::solutions(bench)?;
        rows::printing(bench)?;
    }
    if is_wanted(Part::Reading) {
        rows::reading(bench)?;
    }
    if is_wanted(Part::Commands) {
        rows::commands(bench)?;
    }
    if is_wanted(Part::Archive) {
        rows::archive(bench)?;
    }
    if is_wanted(Part::FirstRun) {
        rows::first_run(bench)?;
    }
    Ok(())
}
