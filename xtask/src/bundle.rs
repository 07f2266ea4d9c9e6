//! `cargo xtask bundle`: the file for a judge, checked on the samples.

use std::iter;
use std::process::ExitCode;

use anyhow::Result;
use fs_err as fs;
use itertools::Itertools;
use verdict::{Project, Settings, Site, Solution, printable, shown};

use crate::install::{self, Progress};
use crate::options::Options;
use crate::pipeline::{Pipeline, Plan, Stop};
use crate::{choose, clipboard, output, submission};

/// Make the one file that a judge takes, and check it
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/: its name, the end of its name, or its path [default: the one saved last]
    name: Option<String>,
    /// Every solution
    #[arg(long, conflicts_with_all = ["name", "stdout"])]
    all: bool,
    /// The judge to make the file for [default: the one that problem.toml names or links to, or luogu]
    #[arg(long, value_parser = crate::options::site_parser(), ignore_case = true)]
    judge: Option<Site>,
    /// Print the source, and the report on stderr
    #[arg(long)]
    stdout: bool,
    /// Put the file on the clipboard, if it passes every check
    #[arg(long, conflicts_with_all = ["all", "stdout"])]
    copy: bool,
    /// Let a file past the checks, if it fits and the compiler does not reject it
    #[arg(long)]
    force: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let code = bundle_each(project, arguments).unwrap_or_else(|error| {
        output::error(error);
        2
    });
    if arguments.copy && code == 2 {
        output::remark(clipboard::NOT_COPIED);
    }
    Ok(ExitCode::from(code))
}

/// Gives the exit code.
fn bundle_each(project: &Project, arguments: &Arguments) -> Result<u8> {
    // Before anything can fail, so that no earlier file is left to paste.
    submission::remove(project, |name| arguments.all || Some(name) == arguments.name.as_deref())?;
    let solutions = match arguments.all {
        true => project.solutions(),
        false => vec![choose::solution(project, arguments.name.as_deref())?],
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
    let name = solution.name.clone();
    let options = Options::for_judge(arguments.judge);
    let site = options.settings(&solution)?.site;
    if install::is_needed(project, site) {
        install::announce(site, Progress::Shown);
        install::install(project, site, Progress::Shown);
    }
    let pipeline = Pipeline::new(project, solution, &options)?;
    let stop = if arguments.copy { Stop::Clipboard } else { Stop::File };
    let plan = Plan { starts_at_bundle: true, stop, force: arguments.force, ..Plan::default() };
    let outcome = pipeline.run(&plan)?;
    let Settings { url, .. } = &pipeline.settings;
    if let Some(fault) = &outcome.held_by {
        let start = if arguments.copy { "Not copied" } else { "Held back" };
        let remedy = fault.remedy(site).unwrap_or("mend what is shown above".into());
        let force = if fault.can_be_forced() { ", or else add `--force`" } else { "" };
        output::alert(format!("{start}: {name} {fault}; {remedy}{force}."));
        return Ok(1);
    }
    let path = submission::path(project, &name);
    let forced = outcome.faults.iter().dedup().map(|fault| format!("forced: it {fault}"));
    let checks = outcome.report.iter().flat_map(|report| report.lines().map(String::from));
    let lines = checks.chain(forced).chain(url.as_deref().map(printable));
    let report = iter::once(shown(&path)).chain(lines).join("\n  ");
    if arguments.stdout {
        output::remark(report);
        output::file(&fs::read_to_string(&path)?)?;
    } else {
        output::say(report)?;
    }
    if arguments.copy {
        clipboard::build(project)?;
        clipboard::copy(project, &path)?;
        output::say(format!("Copied {} to the clipboard.", shown(&path)))?;
    }
    Ok(0)
}
