//! `cargo xtask judge`: the bundle against test data, one verdict a case.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::{eprintln, println};
use anstyle::AnsiColor;
use anyhow::{Result, ensure};
use fs_err as fs;
use itertools::Itertools;

use crate::bundle::{self, Sources};
use crate::compiler::{self, Compiler, Rejected};
use crate::project::{Project, Solution};
use crate::runner;
use crate::samples::{self, Settings};
use crate::site::Site;
use crate::verdict::{self, Report, Verdict};

const SITE: Site = Site::Luogu;

/// Run the bundle on test data and give each case a verdict
#[derive(clap::Args)]
pub struct Arguments {
    /// A solution in src/bin/
    name: String,
    /// X.in with X.out or X.ans, or I.1 with O.1 [default: samples/NAME]
    dir: Option<PathBuf>,
    /// In place of the one in problem.toml
    #[arg(long, value_name = "MS")]
    time_limit: Option<NonZeroU32>,
    /// In place of the one in problem.toml
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<NonZeroU32>,
    /// Turn on overflow checks
    #[arg(long)]
    debug: bool,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let solution = project.solution(&arguments.name)?;
    let mut settings = Settings::load(&solution.folder)?;
    settings.time_limit_ms = arguments.time_limit.unwrap_or(settings.time_limit_ms);
    settings.memory_limit_mib = arguments.memory_limit.unwrap_or(settings.memory_limit_mib);
    let folder = arguments.dir.as_ref().unwrap_or(&solution.folder);
    let cases = samples::cases(folder)?;
    ensure!(
        !cases.is_empty(),
        "{} has no cases: add X.in with X.out or X.ans, or I.1 with O.1",
        project.relative(folder).display()
    );
    if settings.compare {
        cases.iter().try_for_each(|case| case.answer().map(drop))?;
    }

    let program = match build(project, &solution, arguments.debug) {
        Ok(program) => program,
        Err(error) => {
            let rejected: Rejected = error.downcast()?;
            println!("{}  {rejected}", painted(Verdict::CompileError, 0));
            return Ok(ExitCode::FAILURE);
        }
    };
    if let Some(caveat) = runner::CAVEAT {
        eprintln!("note: {caveat}");
    }
    let scratch = project.scratch()?;
    let width = cases.iter().map(|case| case.name.chars().count()).max();
    let mut verdicts = Vec::new();
    for case in &cases {
        let report = verdict::assess(&program, case, &settings, scratch.path())?;
        print_row(&case.name, width.unwrap_or(0), &report);
        verdicts.push(report.verdict);
    }
    print_summary(&verdicts, &settings);
    let has_failed = verdicts.iter().any(|verdict| verdict.is_failure());
    Ok(ExitCode::from(u8::from(has_failed)))
}

/// The compiled bundle. It is kept in a folder named after all that it was made from.
fn build(project: &Project, solution: &Solution, debug: bool) -> Result<PathBuf> {
    let mut compiler = Compiler::for_checks(project, SITE)?;
    if debug {
        compiler.flags.push("-Coverflow-checks=on".into());
    }
    let mut hasher = DefaultHasher::new();
    let xtask = fs::metadata(env::current_exe()?)?.modified()?;
    (
        xtask,
        &compiler.version.short_version_string,
        &compiler.flags,
    )
        .hash(&mut hasher);
    // If the sources do not load, bundling will fail too, and say why.
    let own_code = Sources::load(project, solution, false).ok();
    let crates = ["Cargo.toml", "Cargo.lock"].map(|file| fs::read(project.root().join(file)).ok());
    (own_code, crates).hash(&mut hasher);

    let profile = if debug { "debug" } else { "release" };
    let cache = project
        .target()
        .join("judge")
        .join(profile)
        .join(&solution.name);
    let folder = cache.join(format!("{:016x}", hasher.finish()));
    let warning = folder.join("warning");
    if !compiler::executable(&folder).exists() {
        let bundle = bundle::make(project, solution, SITE)?;
        let scratch = project.scratch()?;
        compiler.build(&bundle.text, scratch.path())?;
        if let Err(error) = bundle::size(&bundle, &SITE.rules()) {
            fs::write(scratch.path().join("warning"), error.to_string())?;
        }
        if cache.exists() {
            fs::remove_dir_all(&cache)?;
        }
        fs::create_dir_all(&cache)?;
        fs::rename(scratch.path(), &folder)?;
    }
    if let Ok(warning) = fs::read_to_string(warning) {
        eprintln!("warning: {warning}");
    }
    Ok(compiler::executable(&folder))
}

fn print_row(name: &str, width: usize, report: &Report) {
    let memory = match report.run.peak_memory {
        Some(peak) => format!("{:.1} MiB", peak.in_mib()),
        None => "-".into(),
    };
    let (verdict, time) = (painted(report.verdict, 3), report.run.time.as_millis());
    println!("{name:width$}  {verdict}  {time:>5} ms  {memory:>10}");
    for line in report.details() {
        println!("    {line}");
    }
}

fn print_summary(verdicts: &[Verdict], settings: &Settings) {
    let counts = verdicts.iter().sorted().dedup_with_count();
    let mut counts = counts.map(|(count, &verdict)| format!("{count} {}", painted(verdict, 0)));
    let (time, memory) = (settings.time_limit_ms, settings.memory_limit_mib);
    println!(
        "{} (local run; limits {time} ms, {memory} MiB)",
        counts.join(", ")
    );
    if !settings.compare {
        println!(
            "The output went unchecked: {} has compare = false.",
            Settings::FILE
        );
    }
}

fn painted(verdict: Verdict, width: usize) -> String {
    let colour = match verdict {
        Verdict::Accepted => AnsiColor::Green,
        Verdict::Unchecked => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{verdict:width$}{style:#}")
}
