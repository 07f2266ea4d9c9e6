//! `cargo xtask judge`: a solution against test data, one verdict a case.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use itertools::Itertools;
use verdict::runner::{self, Runner};
use verdict::{Examiner, Helper, Project, Report, Settings, Verdict, remark, shown};

use crate::output::{painted, say};
use crate::trial;

/// Run a solution on test data and give each case a verdict
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/
    name: String,
    /// A folder of test data, such as X.in with X.out [default: samples/NAME]
    dir: Option<PathBuf>,
    #[command(flatten)]
    options: trial::Options,
    /// Run the file to be submitted, in place of a build against the crates
    #[arg(long)]
    bundle: bool,
    /// Show the input, the output and stderr of every case
    #[arg(long, short)]
    verbose: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let solution = project.solution(&arguments.name)?;
    let settings = arguments.options.settings(&solution)?;
    let folder = arguments.dir.as_ref().unwrap_or(&solution.folder);
    let cases = verdict::cases(folder, &settings)?;
    ensure!(
        !cases.is_empty(),
        "{} has no cases: add X.in with X.out or X.ans, or X.in alone for an interactor",
        shown(folder)
    );

    let runner = Runner::start(&project.build_dir())?;
    let compiler = (arguments.options).compiler(project, settings.site, runner.scratch())?;
    let Some(program) = trial::build(&solution, &compiler, arguments.bundle)? else {
        return Ok(ExitCode::FAILURE);
    };
    let mut examiner = Examiner::new(runner, &settings, |source| Helper::build(source, &compiler))?;
    if let Some(caveat) = runner::CAVEAT {
        remark!("note: {caveat}");
    }

    let width = cases.iter().map(|case| case.name.chars().count()).max();
    let mut verdicts = Vec::new();
    for case in &cases {
        let report = examiner.assess(&program, case)?;
        print_row(&case.name, width.unwrap_or(0), &report, arguments.verbose)?;
        verdicts.push(report.verdict);
    }
    print_summary(&verdicts, &settings)?;
    Ok(match verdicts.into_iter().max() {
        Some(Verdict::NoAnswer) => ExitCode::from(2),
        worst => ExitCode::from(u8::from(!worst.is_some_and(Verdict::is_pass))),
    })
}

pub fn print_row(name: &str, width: usize, report: &Report, verbose: bool) -> Result<()> {
    let memory = match report.run.peak_memory {
        Some(peak) => format!("{:.1} MiB", peak.in_mib()),
        None => "-".into(),
    };
    let (verdict, time) = (painted(report.verdict, 3), report.run.time.as_millis());
    say!("{name:width$}  {verdict}  {time:>5} ms  {memory:>10}{}", report.details(verbose))
}

fn print_summary(verdicts: &[Verdict], settings: &Settings) -> Result<()> {
    let counts = verdicts.iter().sorted().dedup_with_count();
    let mut counts = counts.map(|(count, &verdict)| match verdict {
        Verdict::NoAnswer => format!("{count} without an answer"),
        _ => format!("{count} {}", painted(verdict, 0)),
    });
    let (time, memory) = (settings.time_ms.value, settings.memory_mib.value);
    say!("{} (local run; limits {time} ms, {memory} MiB)", counts.join(", "))?;
    trial::say_if_unchecked(settings)
}
