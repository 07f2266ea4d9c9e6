//! `cargo xtask judge`: runs a solution on test data, and shows a verdict for each case.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use verdict::{Case, Project, Verdict};

use crate::options::Options;
use crate::output::Stream;
use crate::pipeline::{Pipeline, Results, Review, Rows, StepResult, Target, overflow, parallel};
use crate::{choose, output};

/// Run a solution on test data, and show a verdict for each case
#[derive(clap::Args)]
pub struct Arguments {
    /// The solution: its name, the end of its name, or its path [default: the last one saved]
    name: Option<String>,
    /// A folder of test data (such as X.in with X.out), or one input file [default: samples/NAME]
    data: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Run the file to submit, instead of a build that links the crates
    #[arg(long)]
    bundle: bool,
    /// Show the input, the output and stderr of every case
    #[arg(long, short)]
    verbose: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let solution = choose::solution(project, arguments.name.as_deref())?;
    // A path inside a sample folder selects both the solution and the data.
    let is_data = |path: &&Path| choose::is_within(path, &solution.folder);
    let named = arguments.name.as_ref().map(Path::new).filter(is_data);
    let pipeline = Pipeline::new(project, solution, &arguments.options)?;
    let Pipeline { solution, settings, compiler, .. } = &pipeline;
    let data = arguments.data.as_deref().or(named).unwrap_or(&solution.folder);
    let cases = pipeline.required_cases(data)?;

    let (results, with_checks) = parallel(
        || build_and_run(&pipeline, &cases, arguments),
        || overflow::build_linked(&solution.source, compiler),
    );
    let results = match results? {
        Ok(results) => results,
        Err(finding) => return output::failed_build(&finding, Stream::Stdout),
    };
    let mut review = Review::from(results);
    if let Some(overflow) = pipeline.quick_overflow_check(with_checks, &review.results)? {
        output::warning(&overflow.details);
        review.findings.push(overflow);
    }
    if review.may_have_several_answers(settings) {
        output::help(output::SEVERAL_ANSWERS)?;
    }
    let verdicts = review.results.verdicts();
    output::summary(&verdicts, settings)?;
    Ok(ExitCode::from(match verdicts.into_iter().max() {
        Some(Verdict::NoAnswer) => 2,
        Some(worst) if !worst.is_pass() => 1,
        _ => 0,
    }))
}

fn build_and_run(
    pipeline: &Pipeline,
    cases: &[Case],
    arguments: &Arguments,
) -> StepResult<Results> {
    let target = if arguments.bundle { Target::Bundle } else { Target::Linked };
    let rows = if arguments.verbose { Rows::Verbose } else { Rows::Brief };
    match pipeline.build(target)? {
        Ok(program) => pipeline.run_cases(&pipeline.grader()?, &program, cases, rows).map(Ok),
        Err(finding) => Ok(Err(finding)),
    }
}
