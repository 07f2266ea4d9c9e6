//! `cargo xtask bench`: the three bundles against their targets, as ratios within one run.

mod measure;
mod targets;
mod workloads;

use std::path::Path;
use std::process::{Command, ExitCode};

use anstream::{eprintln, println};
use anyhow::{Context, Result};
use fs_err as fs;

use crate::compiler::Compiler;
use crate::project::Project;
use crate::site::Site;
use crate::{bundle, runner};
use measure::{Entry, Sink, measure};
use workloads::Workload;

/// Time the three bundles, and check their answers
#[derive(clap::Args)]
pub struct Arguments {
    /// Another table-recovery solution to compare with; it is run without a shell
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
}

/// A program and its arguments.
type CommandLine = Vec<String>;

/// One solution, as a judge builds it and as cargo does.
struct Builds {
    bundle: CommandLine,
    cargo: CommandLine,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let baseline = arguments.against.as_deref().map(shell_words::split);
    let baseline = baseline.transpose().context("--against")?;
    let compiler = Compiler::for_checks(project, Site::Luogu)?;
    let scratch = project.scratch()?;
    let scratch = scratch.path();

    eprintln!("Building the bundles and the inputs, then timing: about a minute.");
    let builds = |name| Builds::of(name, project, &compiler, scratch);
    let (table, rotated, sudoku) = (
        builds("table-recovery")?,
        builds("rotated-blocks")?,
        builds("sudoku-ops")?,
    );
    let empty = command_line(&compiler.build("fn main() {}", scratch)?);
    let dd = ["dd", "bs=64K"].map(String::from);

    let (lf, large) = (workloads::table(1000), workloads::table(3163));
    let crlf = Workload::new(lf.input.replace('\n', "\r\n"), &lf.answer);
    let [lf_copy, crlf_copy] = [&lf, &crlf].map(|table| Workload::new(&table.input, &table.input));
    let mut tables = vec![
        entry("table N=1000", &table.bundle, &lf),
        entry("table N=1000 CRLF", &table.bundle, &crlf),
        entry("table N=1000, cargo", &table.cargo, &lf),
        entry("table N=3163", &table.bundle, &large),
    ];
    if Command::new("dd").arg("count=0").output().is_ok() {
        tables.extend([
            entry("dd", &dd, &lf_copy),
            entry("dd CRLF", &dd, &crlf_copy),
        ]);
    }
    if let Some(baseline) = &baseline {
        tables.extend([
            entry("baseline", baseline, &lf),
            entry("baseline CRLF", baseline, &crlf),
        ]);
    }
    let mut figures = measure(&tables, 51, Sink::File, scratch)?;

    let (hardest, short) = (workloads::rotated_blocks(), workloads::sudoku_mixed(100));
    let nothing = Workload::new("", "");
    let small = [
        entry("empty program", &empty, &nothing),
        entry("rotated hardest", &rotated.bundle, &hardest),
        entry("rotated hardest, cargo", &rotated.cargo, &hardest),
        entry("sudoku T=100", &sudoku.bundle, &short),
        entry("sudoku T=100, cargo", &sudoku.cargo, &short),
    ];
    figures.extend(measure(&small, 401, Sink::File, scratch)?);

    let mixed = [100_000, 1_000_000].map(workloads::sudoku_mixed);
    let prints = [100_000, 1_000_000].map(workloads::sudoku_prints);
    let long = [
        entry("sudoku T=1e5", &sudoku.bundle, &mixed[0]),
        entry("sudoku T=1e6", &sudoku.bundle, &mixed[1]),
        entry("sudoku T=1e6, cargo", &sudoku.cargo, &mixed[1]),
        entry("sudoku T=1e5 Print", &sudoku.bundle, &prints[0]),
        entry("sudoku T=1e6 Print", &sudoku.bundle, &prints[1]),
    ];
    figures.extend(measure(&long, 11, Sink::Null, scratch)?);

    println!(
        "{compiler} {}; every answer was checked\n",
        compiler.flags.join(" ")
    );
    targets::print(&figures);
    if let Some(caveat) = runner::CAVEAT {
        eprintln!("note: {caveat}");
    }
    Ok(ExitCode::SUCCESS)
}

impl Builds {
    fn of(name: &str, project: &Project, compiler: &Compiler, scratch: &Path) -> Result<Self> {
        let bundle = bundle::make(project, &project.solution(name)?, Site::Luogu)?;
        let folder = scratch.join(name);
        fs::create_dir(&folder)?;
        let package = format!("--package={}", project.package.id);
        let artifacts = compiler.cargo_build(project, [package, format!("--bin={name}")])?;
        let binary = artifacts
            .into_iter()
            .find_map(|artifact| artifact.executable);
        Ok(Self {
            bundle: command_line(&compiler.build(&bundle.text, &folder)?),
            cargo: vec![binary.context("cargo built no binary")?.into()],
        })
    }
}

fn command_line(program: &Path) -> CommandLine {
    vec![program.display().to_string()]
}

fn entry<'a>(label: &str, command: &'a [String], workload: &'a Workload) -> Entry<'a> {
    Entry {
        label: label.into(),
        command,
        workload,
    }
}
