//! `cargo xtask bundle`: the file for a judge, checked on the samples.

use std::path::Path;
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::Result;
use fs_err as fs;
use itertools::Itertools;
use verdict::{
    Check, Level, Message, Project, Settings, Site, Solution, Verdict, display_path,
    escape_controls,
};

use crate::gate::Fault;
use crate::install::{Mode, install};
use crate::options::Options;
use crate::output::Stream;
use crate::pipeline::{self, Pipeline, Review, Rows, SubmitOptions};
use crate::{choose, clipboard, output, submission};

/// Bundle a solution into a single file for the judge, and check that file
#[derive(clap::Args)]
pub struct Arguments {
    /// The solution: its name, the end of its name, or its path [default: the last one saved]
    name: Option<String>,
    /// Bundle every solution
    #[arg(long, conflicts_with_all = ["name", "stdout"])]
    all: bool,
    /// The judge to make the file for [default: from problem.toml, or luogu]
    #[arg(long, value_parser = crate::options::site_parser(), ignore_case = true)]
    judge: Option<Site>,
    /// Print the file to stdout, and the report to stderr
    #[arg(long)]
    stdout: bool,
    /// Put the file on the clipboard, if it passes every check
    #[arg(long, conflicts_with_all = ["all", "stdout"])]
    copy: bool,
    /// Write the file even if a check fails, unless it is too large or does not compile
    #[arg(long)]
    force: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let code = bundle_each(project, arguments).unwrap_or_else(|error| {
        output::error(error);
        2
    });
    if arguments.copy && code == 2 {
        output::detail(clipboard::NOT_COPIED);
    }
    Ok(ExitCode::from(code))
}

/// Returns the exit code.
fn bundle_each(project: &Project, arguments: &Arguments) -> Result<u8> {
    // This comes first, so that an error cannot leave an old file for the user to paste.
    submission::remove(project, |name| arguments.all || Some(name) == arguments.name.as_deref())?;
    let solutions = if arguments.all {
        project.solutions()
    } else {
        vec![choose::solution(project, arguments.name.as_deref())?]
    };
    let mut code = 0;
    for solution in solutions {
        let name = solution.name.clone();
        submission::remove(project, |other| other == name)?;
        code = code.max(bundle(project, solution, arguments).unwrap_or_else(|error| {
            output::error(error.context(name));
            2
        }));
    }
    Ok(code)
}

fn bundle(project: &Project, solution: Solution, arguments: &Arguments) -> Result<u8> {
    let options = Options::for_judge(arguments.judge);
    install(project, options.settings(&solution)?.site, Mode::Foreground)?;

    let pipeline = Pipeline::new(project, solution, &options)?;
    let Arguments { copy, force, .. } = *arguments;
    let cases = pipeline.samples()?;
    let review = pipeline.review(&cases, SubmitOptions { copy, force }, Rows::Hidden)?;
    show_findings(&review)?;
    if let Some(fault) = pipeline.submit(&review, force)? {
        show_held_back(&fault, &review, &pipeline, arguments);
        return Ok(1);
    }

    let path = submission::path(project, &pipeline.solution.name);
    let report = [vec![display_path(&path)], describe(&review, &pipeline)].concat().join("\n  ");
    if arguments.stdout {
        output::detail(report);
        output::file(&fs::read_to_string(&path)?)?;
    } else if copy {
        output::stdout_line(report)?;
        pipeline::copy(project, &pipeline.solution.name)?;
        show_copied(&path, &pipeline.settings)?;
    } else {
        output::stdout_line(report)?;
        output::warn_if_not_compared(&pipeline.settings)?;
    }
    Ok(0)
}

fn show_held_back(fault: &Fault, review: &Review, pipeline: &Pipeline, arguments: &Arguments) {
    let Pipeline { solution, settings, compiler, .. } = pipeline;
    let several = review.may_have_several_answers(settings).then(|| output::SEVERAL_ANSWERS.into());
    if let Some(help) = fault.help(solution, compiler).or(several) {
        output::stderr_line(Message::new(Level::Help, help));
    }
    let start = if arguments.copy { "Not copied" } else { "Held back" };
    let force = if fault.can_be_forced() { " Use `--force` to ignore this." } else { "" };
    output::stderr_line(format!("{start}: {} {fault}.{force}", solution.name));
}

fn show_copied(path: &Path, settings: &Settings) -> Result<()> {
    let copied = format!("Copied {} to the clipboard.", display_path(path));
    match settings.check {
        Check::Nothing => {
            output::status(AnsiColor::Yellow, &format!("{copied} {}", output::NOT_COMPARED))
        }
        _ => output::stdout_line(copied),
    }
}

fn show_findings(Review { results, findings, .. }: &Review) -> Result<()> {
    for (case, _) in results.0.iter().filter(|(_, report)| report.verdict == Verdict::NoAnswer) {
        output::warning(format!(
            "{} has no answer, so its output was not checked",
            display_path(&case.input)
        ));
    }
    results.show_problems();
    findings.iter().try_for_each(|finding| output::finding(finding, Stream::Stderr))
}

/// The lines that follow the path of a file that was written.
fn describe(Review { file, findings, .. }: &Review, pipeline: &Pipeline) -> Vec<String> {
    let checks = file.iter().flat_map(|file| file.report.lines().map(String::from));
    let faults = findings.iter().map(|finding| &finding.fault).dedup();
    let forced = faults.map(|fault| format!("forced: it {fault}"));
    checks.chain(forced).chain(pipeline.settings.url.as_deref().map(escape_controls)).collect()
}
