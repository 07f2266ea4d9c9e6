//! `cargo xtask run`: the judge's build on the user's own input.

use std::process::{self, Command, ExitCode};

use anyhow::{Context, Result};
use verdict::{Project, Site, runner};

use crate::options::Options;
use crate::output::Stream;
use crate::pipeline::{Pipeline, Target};
use crate::{choose, output};

/// Run a solution on typed or piped input, with the judge's build and stack and no time limit
#[derive(clap::Args)]
pub struct Arguments {
    /// The solution: its name, the end of its name, or its path [default: the last one saved]
    name: Option<String>,
    /// The judge to build for [default: from problem.toml, or luogu]
    #[arg(long, value_parser = crate::options::site_parser(), ignore_case = true)]
    judge: Option<Site>,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    output::show_details_only_on_a_terminal();
    let solution = choose::solution(project, arguments.name.as_deref())?;
    let pipeline = Pipeline::new(project, solution, &Options::for_judge(arguments.judge))?;
    let program = match pipeline.build(Target::Linked)? {
        Ok(program) => program,
        Err(finding) => return output::failed_build(&finding, Stream::Stderr),
    };
    let mut command = Command::new(program);
    command.envs(pipeline.settings.site.rules().variable);
    drop(output::progress::erase());
    let code = runner::run_attached(command, pipeline.settings.stack());
    drop(pipeline);
    // On Windows a code may not fit an `ExitCode`.
    process::exit(code.context("cannot run the solution")?)
}
