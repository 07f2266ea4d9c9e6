//! `cargo xtask judge`: a solution against test data, one verdict a case.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use verdict::{Project, Verdict};

use crate::options::Options;
use crate::pipeline::{Pipeline, Plan};
use crate::{choose, output};

/// Run a solution on test data and give each case a verdict
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/: its name, the end of its name, or its path [default: the one saved last]
    name: Option<String>,
    /// A folder of test data, such as X.in with X.out, or one input [default: samples/NAME]
    data: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Run the file to be submitted, in place of a build against the crates
    #[arg(long)]
    bundle: bool,
    /// Show the input, the output and stderr of every case
    #[arg(long, short)]
    verbose: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let solution = choose::solution(project, arguments.name.as_deref())?;
    // A path into the samples names both the solution and the data.
    let is_data = |path: &&Path| choose::is_within(path, &solution.folder);
    let named = arguments.name.as_ref().map(Path::new).filter(is_data);
    let pipeline = Pipeline::new(project, solution, &arguments.options)?;
    let outcome = pipeline.run(&Plan {
        data: arguments.data.as_deref().or(named),
        starts_at_bundle: arguments.bundle,
        verbose: arguments.verbose,
        ..Plan::default()
    })?;
    if outcome.verdicts.is_empty() {
        return Ok(ExitCode::FAILURE);
    }
    output::summary(&outcome.verdicts, &pipeline.settings)?;
    Ok(ExitCode::from(match outcome.verdicts.into_iter().max() {
        Some(Verdict::NoAnswer) => 2,
        Some(worst) if !worst.is_pass() => 1,
        _ => 0,
    }))
}
