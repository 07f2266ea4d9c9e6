//! The bundles against baselines. Every answer is checked.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;
use verdict::runner::Runner;
use verdict::{Compiler, Solution};

use super::measure::{Entry, Sink, measure};
use super::targets::{self, Target};
use super::workloads::{self, Workload};
use crate::workspace::{Workspace, run};

/// Ten times the work may take eleven times as long.
const LINEAR: f64 = 11.0;

/// A program and its arguments; empty if there is no such program here.
type CommandLine = Vec<String>;

/// One solution, as its bundle and as a build against the crates.
pub struct Builds {
    pub bundle: CommandLine,
    linked: CommandLine,
}

pub fn bench(
    workspace: &Workspace,
    compiler: &Compiler,
    runner: &Runner,
    against: &[String],
) -> Result<()> {
    let shipped = |name| Builds::of(name, workspace, compiler);
    let written = |text: &str| {
        workspace.write("src/bin/baseline.rs", text)?;
        shipped("baseline")
    };
    let own = |text| written(text).map(|builds| builds.bundle);
    let entry = |label, command, workload| Entry { label, command, workload };

    let (table, plain) =
        (shipped("table-recovery")?, own(include_str!("../programs/plain-table.rs"))?);
    let (lf, large) = (workloads::table(1000), workloads::table(3163));
    let crlf = Workload::new(lf.input.replace('\n', "\r\n"), &lf.answer);
    let [lf_copy, crlf_copy] = [&lf, &crlf].map(|table| Workload::new(&table.input, &table.input));
    let mut dd = vec!["dd".to_owned(), "bs=64K".to_owned()];
    if Command::new("dd").arg("count=0").output().is_err() {
        dd.clear();
    }
    let tables = [
        entry("table N=1000", &table.bundle, &lf),
        entry("table N=1000 CRLF", &table.bundle, &crlf),
        entry("table N=1000, linked", &table.linked, &lf),
        entry("table N=3163", &table.bundle, &large),
        entry("plain input! and join", &plain, &lf),
        entry("--against", against, &lf),
        entry("dd", &dd, &lf_copy),
        entry("dd CRLF", &dd, &crlf_copy),
    ];
    let [lf, crlf, linked, large, plain, against, dd, dd_crlf] =
        &measure(runner, tables, 101, Sink::File)?;
    targets::print(&[
        Target::ratio(plain, lf),
        Target::ratio(against, lf),
        Target::ratio(lf, against),
        Target::ratio(lf, dd),
        Target::ratio(crlf, dd_crlf),
        Target::ratio(large, lf).at_most(LINEAR),
        Target::ratio(lf, linked).at_most(1.1),
        Target::memory(lf).at_most(5.0),
        Target::memory(crlf).at_most(5.0),
    ]);

    let fastout = written(include_str!("../programs/fastout.rs"))?;
    let lines = Workload::new("", (0..1_000_000).join("\n"));
    let printers = [
        entry("#[fastout] bundled", &fastout.bundle, &lines),
        entry("the real macro", &fastout.linked, &lines),
    ];
    let [bundled, real] = &measure(runner, printers, 51, Sink::File)?;
    targets::print(&[Target::ratio(bundled, real).at_most(1.1)]);

    let (rotated, sudoku) = (shipped("rotated-blocks")?, shipped("sudoku-ops")?);
    let (hardest, short) = (workloads::rotated_blocks(), workloads::sudoku_mixed(100));
    let (empty, nothing) = (own("fn main() {}")?, Workload::new("", ""));
    let small = [
        entry("empty program", &empty, &nothing),
        entry("rotated hardest", &rotated.bundle, &hardest),
        entry("rotated hardest, linked", &rotated.linked, &hardest),
        entry("sudoku T=100", &sudoku.bundle, &short),
        entry("sudoku T=100, linked", &sudoku.linked, &short),
    ];
    let [empty, hardest, hardest_linked, short, short_linked] =
        &measure(runner, small, 401, Sink::File)?;
    targets::print(&[
        Target::ratio(hardest, empty).at_most(1.3),
        Target::ratio(short, empty).at_most(1.3),
        Target::ratio(hardest, hardest_linked).at_most(1.1),
        Target::ratio(short, short_linked).at_most(1.1),
    ]);

    let mixed = [100_000, 1_000_000].map(workloads::sudoku_mixed);
    let prints = [100_000, 1_000_000].map(workloads::sudoku_prints);
    let long = [
        entry("sudoku T=1e5", &sudoku.bundle, &mixed[0]),
        entry("sudoku T=1e6", &sudoku.bundle, &mixed[1]),
        entry("sudoku T=1e6, linked", &sudoku.linked, &mixed[1]),
        entry("sudoku T=1e5 Print", &sudoku.bundle, &prints[0]),
        entry("sudoku T=1e6 Print", &sudoku.bundle, &prints[1]),
    ];
    let [tenth, mixed, linked, tenth_prints, prints] = &measure(runner, long, 11, Sink::Null)?;
    targets::print(&[
        Target::ratio(mixed, tenth).at_most(LINEAR),
        Target::ratio(prints, tenth_prints).at_most(LINEAR),
        Target::ratio(mixed, linked).at_most(1.1),
        Target::memory(mixed).at_most(128.0),
        Target::memory(prints).at_most(128.0),
    ]);
    workspace.remove("baseline");
    Ok(())
}

impl Builds {
    pub fn of(name: &str, workspace: &Workspace, compiler: &Compiler) -> Result<Self> {
        let bundle = run(&mut workspace.cargo(&format!("xtask bundle {name} --stdout")), 0)?;
        let source = Solution::at(&workspace.root, name).source;
        let command = |program: PathBuf| vec![program.display().to_string()];
        Ok(Self {
            bundle: command(compiler.submission(&bundle, &[])?),
            linked: command(compiler.solution(&source)?.path),
        })
    }
}
