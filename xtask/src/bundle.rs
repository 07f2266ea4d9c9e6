//! A solution, the library and the crates as one file.
//!
//! One way, one stage a file: [`load`] gives each crate as one text, [`inline`] makes them modules
//! of the solution, [`prune`] picks the items that it needs, [`print`] writes those, and [`check`]
//! treats the result as a judge would.

mod check;
mod diagnose;
mod edit;
mod imports;
mod inline;
mod load;
mod minify;
mod notice;
mod print;
mod prune;
mod tokens;
mod tree;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::{eprintln, println};
use anyhow::{Context, Result};
use fs_err as fs;

use crate::compiler::Compiler;
use crate::project::{Project, Solution};
use crate::samples::Settings;
use crate::site::Site;

pub use check::size;
pub use load::Sources;
pub use print::Bundle;

/// Make the one file that a judge takes, and check it
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// Every solution
    #[arg(long, conflicts_with_all = ["name", "stdout"])]
    all: bool,
    /// The judge to make the file for
    #[arg(long, value_enum, default_value_t = Site::Luogu)]
    judge: Site,
    /// Print the source, and the report on stderr
    #[arg(long)]
    stdout: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    // Before anything can fail, so that no earlier file is left to paste.
    for entry in fs::read_dir(folder(project)).into_iter().flatten() {
        let path = entry?.path();
        let is_named = |name: &String| path == destination(project, name);
        if path.extension() == Some("rs".as_ref()) && arguments.name.as_ref().is_none_or(is_named) {
            fs::remove_file(path)?;
        }
    }
    let solutions = match &arguments.name {
        Some(name) => vec![project.solution(name)?],
        None => project.solutions(),
    };
    let compiler = Compiler::for_checks(project, arguments.judge)?;
    let mut code = ExitCode::SUCCESS;
    for solution in solutions {
        if let Err(error) = submit(project, &solution, &compiler, arguments) {
            eprintln!("error: {}: {error:#}", solution.name);
            code = ExitCode::FAILURE;
        }
    }
    let rules = arguments.judge.rules();
    let version = &compiler.version.semver;
    if code == ExitCode::SUCCESS && version.minor > rules.rustc.minor {
        eprintln!(
            "note: {compiler} is newer than {}'s {}, so it accepts more; \
             JUDGE_RUSTC names another compiler for the check",
            rules.name, rules.rustc
        );
    }
    Ok(code)
}

/// The stages up to the text, without the checks.
pub fn make(project: &Project, solution: &Solution, site: Site) -> Result<Bundle> {
    let stages = || {
        let sources = Sources::load(project, solution, !site.rules().has_crates)?;
        let program = inline::inline(&sources)?;
        let compiler = Compiler::own(project, site)?;
        let scratch = project.scratch()?;
        let kept = prune::prune(&program, &compiler, scratch.path())?;
        Ok(print::print(&program, &kept))
    };
    let bundle = stages().map_err(|error| diagnose::explain(solution, error))?;
    diagnose::refuse_outside_data(&bundle)?;
    Ok(bundle)
}

fn submit(
    project: &Project,
    solution: &Solution,
    compiler: &Compiler,
    arguments: &Arguments,
) -> Result<()> {
    let settings = Settings::load(&solution.folder)?;
    let rules = arguments.judge.rules();
    let bundle = make(project, solution, arguments.judge)?;
    let size = check::size(&bundle, &rules)?;
    let samples = check::samples(project, solution, &settings, &bundle, compiler)?;
    let path = destination(project, &solution.name);
    write(project, &path, &bundle.text)?;

    let mut report = format!(
        "{}\n  {size}\n  compiled by {compiler}; {samples}",
        project.relative(&path).display()
    );
    if let Some(url) = settings.url {
        report += &format!("\n  {url}");
    }
    if !arguments.stdout {
        println!("{report}");
        return Ok(());
    }
    eprintln!("{report}");
    match io::stdout().write_all(bundle.text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}

/// The file appears whole or not at all.
fn write(project: &Project, path: &Path, text: &str) -> Result<()> {
    let scratch = project.scratch()?;
    let draft = scratch.path().join("draft");
    fs::write(&draft, text)?;
    fs::create_dir_all(folder(project))?;
    Ok(fs::rename(draft, path)?)
}

fn folder(project: &Project) -> PathBuf {
    project.target().join("submit")
}

fn destination(project: &Project, name: &str) -> PathBuf {
    folder(project).join(format!("{name}.rs"))
}
