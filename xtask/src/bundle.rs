//! `cargo xtask bundle`: the file for a judge, checked on the samples.

mod samples;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use bundler::Bundle;
use fs_err as fs;
use verdict::runner::Runner;
use verdict::{
    Compiler, Profile, Project, Rejected, Settings, Site, Solution, printable, remark, shown,
    write_whole,
};

use crate::output::{self, say};
use crate::overflow::{self, SmallCases};
use crate::trial::Trial;
use crate::{choose, clipboard};

/// Make the one file that a judge takes, and check it
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/: its name, the end of its name, or its path [default: the one saved last]
    name: Option<String>,
    /// Every solution
    #[arg(long, conflicts_with_all = ["name", "stdout"])]
    all: bool,
    /// The judge to make the file for [default: the one in problem.toml, or luogu]
    #[arg(long, value_parser = crate::options::site_parser())]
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

pub struct Written {
    pub path: PathBuf,
    pub text: String,
    pub report: String,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let code = submit_each(project, arguments).unwrap_or_else(|error| {
        remark!("error: {error:#}");
        2
    });
    if arguments.copy && code != 0 {
        remark!("{}", clipboard::NOT_COPIED);
    }
    Ok(ExitCode::from(code))
}

/// Gives the exit code.
fn submit_each(project: &Project, arguments: &Arguments) -> Result<u8> {
    // Before anything can fail, so that no earlier file is left to paste.
    remove_earlier(project, |name| arguments.all || Some(name) == arguments.name.as_deref())?;
    let solutions = match arguments.all {
        true => project.solutions(),
        false => vec![choose::solution(project, arguments.name.as_deref())?],
    };
    remove_earlier(project, |name| solutions.iter().any(|solution| solution.name == name))?;
    let mut code = 0;
    for solution in solutions {
        if let Err(error) = submit(project, &solution, arguments) {
            remark!("error: {}: {error:#}", solution.name);
            code = code.max(if error.is::<Rejected>() { 1 } else { 2 });
        }
    }
    Ok(code)
}

fn submit(project: &Project, solution: &Solution, arguments: &Arguments) -> Result<()> {
    let settings = Settings::load(&solution.folder, arguments.judge).map_err(samples::failed)?;
    let mut runner = Runner::start(&project.build_dir())?;
    let compiler = Compiler::new(project, settings.site, Profile::Release, runner.scratch())?;
    let trial = Trial { solution, settings: &settings, compiler: &compiler };
    let work = |runner: &mut _, small: &mut _| write(&trial, arguments.force, runner, small);
    let Written { path, text, report } = overflow::watch_over(&trial, &mut runner, work)?;
    if arguments.stdout {
        remark!("{report}");
        let written = output::stdout().and_then(|mut out| out.write_all(text.as_bytes()));
        return written.or_else(ignoring(ErrorKind::BrokenPipe)).context("cannot write to stdout");
    }
    say!("{report}")?;
    if arguments.copy {
        clipboard::build(project)?;
        clipboard::copy(project, &path)?;
    }
    Ok(())
}

/// Makes the file, checks it, and only then writes it.
pub fn write(
    trial: &Trial,
    force: bool,
    runner: &mut Runner,
    small: &mut SmallCases,
) -> Result<Written> {
    let Trial { solution, settings, compiler } = trial;
    let bundle = make(trial)?;
    let size = bundle.size()?;
    let checks = match bundle.build(compiler) {
        Err(error)
            if error.downcast_ref().is_some_and(|it: &Rejected| it.needs_judges_platform) =>
        {
            "UNCHECKED: it needs the judge's platform, so it was neither compiled nor run".into()
        }
        program => {
            let samples = samples::run(&program?, trial, force, runner, small)?;
            format!("compiled by {compiler}; {samples}")
        }
    };
    let path = destination(compiler.project, &solution.name);
    write_whole(&path, &bundle.text)?;

    let mut report = format!("{}\n  {size}\n  {checks}", shown(&path));
    let rules = settings.site.rules();
    if compiler.version.semver.minor > rules.rustc.minor {
        report += &format!(
            "\n  {}'s rustc {} is older and accepts less; JUDGE_RUSTC names another for the check",
            rules.name, rules.rustc
        );
    }
    if let Some(url) = &settings.url {
        report += &format!("\n  {}", printable(url));
    }
    Ok(Written { path, text: bundle.text, report })
}

/// The bundle, once its warnings have been shown.
pub fn make(trial: &Trial) -> Result<Bundle> {
    let bundle = bundler::bundle(&trial.solution.source, trial.compiler)?;
    for warning in &bundle.warnings {
        remark!("{warning}");
    }
    Ok(bundle)
}

/// Removes the files of the solutions whose names pass `test`.
pub fn remove_earlier(project: &Project, test: impl Fn(&str) -> bool) -> Result<()> {
    for entry in fs::read_dir(folder(project)).into_iter().flatten() {
        let entry = entry?;
        if entry.file_name().to_string_lossy().strip_suffix(".rs").is_some_and(&test) {
            fs::remove_file(entry.path()).or_else(ignoring(ErrorKind::NotFound))?;
        }
    }
    Ok(())
}

fn ignoring(kind: ErrorKind) -> impl Fn(std::io::Error) -> std::io::Result<()> {
    move |error| {
        if error.kind() == kind { Ok(()) } else { Err(error) }
    }
}

fn folder(project: &Project) -> PathBuf {
    project.target().join("submit")
}

fn destination(project: &Project, name: &str) -> PathBuf {
    folder(project).join(format!("{name}.rs"))
}
