//! `cargo xtask bench`: the solutions and the contest loop, as ratios within one run.

mod contest;
mod measure;
mod solutions;
mod targets;
mod workloads;

use std::process::ExitCode;

use anyhow::{Context, Result};
use verdict::runner::{self, Runner};
use verdict::{Compiler, Profile, Project, Site, remark};

use crate::output::say;

/// Time the solutions and the commands, and check their answers
#[derive(clap::Args)]
pub struct Arguments {
    /// Only this part
    #[arg(value_enum)]
    part: Option<Part>,
    /// Another table-recovery solution to compare with; it is run without a shell
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Solutions,
    Commands,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let against = shell_words::split(arguments.against.as_deref().unwrap_or(""));
    let against = against.context("--against")?;
    let mut runner = Runner::start(&project.workshop())?;
    let compiler = Compiler::new(project, Site::Luogu, Profile::Release, runner.scratch())?;
    remark!("Building, then timing: a few minutes.");
    say!("{compiler} {}", compiler.flags().join(" "))?;
    if arguments.part != Some(Part::Commands) {
        solutions::bench(&compiler, &mut runner, &against)?;
    }
    if arguments.part != Some(Part::Solutions) {
        contest::bench(&compiler)?;
    }
    if let Some(caveat) = runner::CAVEAT {
        remark!("note: {caveat}");
    }
    Ok(ExitCode::SUCCESS)
}
