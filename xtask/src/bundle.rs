//! `cargo xtask bundle`: the file for a judge, checked on the samples.

use std::process::ExitCode;

use anyhow::Result;
use fs_err as fs;
use verdict::{Project, Site, Solution};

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
    #[arg(long, conflicts_with_all = ["all", "stdout", "force"])]
    copy: bool,
    /// Write a file that fits and compiles even if samples fail
    #[arg(long)]
    force: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let code = bundle_each(project, arguments).unwrap_or_else(|error| {
        output::error(error);
        2
    });
    if arguments.copy && code != 0 {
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
    let pipeline = Pipeline::new(project, solution, &Options::for_judge(arguments.judge))?;
    let stop = if arguments.copy { Stop::Clipboard } else { Stop::File };
    let plan = Plan { starts_at_bundle: true, stop, force: arguments.force, ..Plan::default() };
    let outcome = pipeline.run(&plan)?;
    let Some(report) = outcome.report else {
        let failed = "a sample failed. `--force` writes the file all the same.";
        output::remark(format!("error: {name}: {}", outcome.rejection.unwrap_or(failed.into())));
        return Ok(1);
    };
    if arguments.stdout {
        output::remark(report);
        output::file(&fs::read_to_string(submission::path(project, &name))?)?;
    } else {
        output::say(report)?;
    }
    if arguments.copy {
        clipboard::build(project)?;
        pipeline.copy()?;
    }
    Ok(0)
}
