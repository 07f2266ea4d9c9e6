//! A solution, the library and the crates as one file.
//!
//! One way, one stage a file: [`load`] gives each crate as one text, [`inline`] makes them modules
//! of the solution, [`prune`] picks the items that it needs, [`print`] writes those, and [`check`]
//! treats the result as a judge would.

mod check;
mod configurations;
mod edit;
mod imports;
mod inline;
mod load;
mod minify;
mod notice;
mod print;
mod prune;
mod submission;
mod tokens;
mod tree;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use fs_err as fs;
use verdict::runner::Runner;
use verdict::{
    Compiler, Profile, Project, Rejected, Settings, Site, Solution, printable, remark, shown,
};

use crate::output::{self, say};
pub use submission::make;

/// Make the one file that a judge takes, and check it
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// Every solution
    #[arg(long, conflicts_with_all = ["name", "stdout"])]
    all: bool,
    /// The judge to make the file for [default: the one in problem.toml, or luogu]
    #[arg(long, value_parser = crate::trial::site_parser())]
    judge: Option<Site>,
    /// Print the source, and the report on stderr
    #[arg(long)]
    stdout: bool,
    /// Write a file that fits and compiles even if samples fail
    #[arg(long)]
    force: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    // Before anything can fail, so that no earlier file is left to paste.
    for entry in fs::read_dir(folder(project)).into_iter().flatten() {
        let path = entry?.path();
        let is_named = |name: &String| path == destination(project, name);
        if path.extension() == Some("rs".as_ref()) && arguments.name.as_ref().is_none_or(is_named) {
            fs::remove_file(path).or_else(ignoring(ErrorKind::NotFound))?;
        }
    }
    let solutions = match &arguments.name {
        Some(name) => vec![project.solution(name)?],
        None => project.solutions(),
    };
    let mut code = 0;
    for solution in solutions {
        if let Err(error) = submit(project, &solution, arguments) {
            remark!("error: {}: {error:#}", solution.name);
            code = code.max(if error.is::<Rejected>() { 1 } else { 2 });
        }
    }
    Ok(ExitCode::from(code))
}

fn submit(project: &Project, solution: &Solution, arguments: &Arguments) -> Result<()> {
    let settings = Settings::load(&solution.folder, arguments.judge).map_err(check::failed)?;
    let runner = Runner::start(&project.build_dir())?;
    let compiler = Compiler::new(project, settings.site, Profile::Release, runner.scratch())?;
    let submission = make(solution, &compiler)?;
    let size = submission.size()?;
    let program = submission.build(&compiler)?;
    let samples =
        check::samples(&program, solution, &settings, &compiler, runner, arguments.force)?;
    let path = destination(project, &solution.name);
    write(project, &path, submission.text())?;

    let mut report = format!("{}\n  {size}\n  compiled by {compiler}; {samples}", shown(&path));
    let rules = settings.site.rules();
    if compiler.version.semver.minor > rules.rustc.minor {
        report += &format!(
            "\n  {}'s rustc {} is older and accepts less; JUDGE_RUSTC names another for the check",
            rules.name, rules.rustc
        );
    }
    if let Some(url) = settings.url {
        report += &format!("\n  {}", printable(&url));
    }
    if !arguments.stdout {
        return say!("{report}");
    }
    remark!("{report}");
    let written = output::stdout().and_then(|mut out| out.write_all(submission.text().as_bytes()));
    written.or_else(ignoring(ErrorKind::BrokenPipe)).context("cannot write to stdout")
}

fn ignoring(kind: ErrorKind) -> impl Fn(std::io::Error) -> std::io::Result<()> {
    move |error| {
        if error.kind() == kind { Ok(()) } else { Err(error) }
    }
}

/// The file appears whole or not at all.
fn write(project: &Project, path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    let scratch = verdict::TempDir::new_in(&project.build_dir())?;
    let draft = scratch.join("draft");
    fs::write(&draft, text)?;
    Ok(fs::rename(draft, path)?)
}

fn folder(project: &Project) -> PathBuf {
    project.target().join("submit")
}

fn destination(project: &Project, name: &str) -> PathBuf {
    folder(project).join(format!("{name}.rs"))
}
