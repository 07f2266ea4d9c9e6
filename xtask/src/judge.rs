//! `cargo xtask judge`: a solution against test data, one verdict a case.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use itertools::Itertools;
use verdict::runner::{self, Runner};
use verdict::{Case, Compiler, Project, Report, Verdict, remark, shown};

use crate::choose;
use crate::options::Options;
use crate::output::{painted, say};
use crate::overflow::{self, SmallCases};
use crate::trial::Trial;

/// Run a solution on test data and give each case a verdict
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/: its name, the end of its name, or its path [default: the one saved last]
    name: Option<String>,
    /// A folder of test data, such as X.in with X.out, or one input [default: samples/NAME]
    data: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    manner: Manner,
}

#[derive(clap::Args, Default)]
pub struct Manner {
    /// Run the file to be submitted, in place of a build against the crates
    #[arg(long)]
    bundle: bool,
    /// Show the input, the output and stderr of every case
    #[arg(long, short)]
    verbose: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let solution = choose::solution(project, arguments.name.as_deref())?;
    let settings = arguments.options.settings(&solution)?;
    let mut runner = Runner::start(&project.build_dir())?;
    let compiler =
        Compiler::new(project, settings.site, arguments.options.profile(), runner.scratch())?;
    let trial = Trial { solution: &solution, settings: &settings, compiler: &compiler };
    // A path into the samples names both the solution and the data.
    let is_data = |path: &&Path| choose::is_within(path, &solution.folder);
    let named = arguments.name.as_ref().map(Path::new).filter(is_data);
    let data = arguments.data.as_deref().or(named).unwrap_or(&solution.folder);
    Ok(match run(&trial, data, &arguments.manner, &mut runner)? {
        Verdict::NoAnswer => ExitCode::from(2),
        worst => ExitCode::from(u8::from(!worst.is_pass())),
    })
}

/// Prints the verdict of each case in `data`, and gives the worst.
pub fn run(trial: &Trial, data: &Path, manner: &Manner, runner: &mut Runner) -> Result<Verdict> {
    trial.ensure_helpers()?;
    let cases = verdict::cases(data, trial.settings)?;
    ensure!(
        !cases.is_empty(),
        "{} has no cases: add X.in with X.out or X.ans, or X.in alone for an interactor",
        shown(data)
    );
    overflow::watch_over(trial, runner, |runner, small| {
        assess(trial, &cases, manner, runner, small)
    })
}

fn assess(
    trial: &Trial,
    cases: &[Case],
    manner: &Manner,
    runner: &mut Runner,
    small: &mut SmallCases,
) -> Result<Verdict> {
    let Some(program) = trial.build(manner.bundle)? else {
        return Ok(Verdict::CompileError);
    };
    let mut examiner = trial.examiner(runner)?;
    if let Some(caveat) = runner::CAVEAT {
        remark!("note: {caveat}");
    }

    let width = cases.iter().map(|case| case.name.chars().count()).max();
    let mut verdicts = Vec::new();
    for case in cases {
        let report = examiner.assess(&program, case)?;
        print_row(&case.name, width.unwrap_or(0), &report, manner.verbose)?;
        small.consider(case, &report.run);
        verdicts.push(report.verdict);
    }
    print_summary(&verdicts, trial)?;
    Ok(verdicts.into_iter().fold(Verdict::Accepted, Verdict::max))
}

pub fn print_row(name: &str, width: usize, report: &Report, verbose: bool) -> Result<()> {
    let memory = match report.run.peak_memory {
        Some(peak) => format!("{:.1} MiB", peak.in_mib()),
        None => "-".into(),
    };
    let (verdict, time) = (painted(report.verdict, 3), report.run.time.as_millis());
    say!("{name:width$}  {verdict}  {time:>5} ms  {memory:>10}{}", report.details(verbose))
}

fn print_summary(verdicts: &[Verdict], trial: &Trial) -> Result<()> {
    let counts = verdicts.iter().sorted().dedup_with_count();
    let mut counts = counts.map(|(count, &verdict)| match verdict {
        Verdict::NoAnswer => format!("{count} without an answer"),
        _ => format!("{count} {}", painted(verdict, 0)),
    });
    let (time, memory) = (trial.settings.time_ms.value, trial.settings.memory_mib.value);
    say!("{} (local run; limits {time} ms, {memory} MiB)", counts.join(", "))?;
    trial.say_if_unchecked()
}
