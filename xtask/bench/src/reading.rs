//! The grid module's reads against plain `input!`, as bundles.

use anyhow::Result;
use verdict::Compiler;
use verdict::runner::Runner;

use crate::measure::{Entry, Sink, measure};
use crate::solutions::Builds;
use crate::targets::{self, Target};
use crate::workloads::{self, Workload};
use crate::workspace::Workspace;

pub fn bench(workspace: &Workspace, compiler: &Compiler, runner: &Runner) -> Result<()> {
    let bundle = |name: &str| {
        let path = workspace.root.join(format!("xtask/bench/programs/{name}.rs"));
        workspace.write("src/bin/baseline.rs", fs_err::read(path)?)?;
        Builds::of("baseline", workspace, compiler).map(|builds| builds.bundle)
    };
    let race = |label, [ours, plain]: [&str; 2], workload: &Workload, bound| {
        let entries = [
            Entry { label, command: &bundle(ours)?, workload },
            Entry { label: "plain input!", command: &bundle(plain)?, workload },
        ];
        let [ours, plain] = &measure(runner, entries, 51, Sink::File)?;
        anyhow::Ok(Target::ratio(plain, ours).at_least(bound))
    };
    let (large, small) =
        (workloads::pairs(500_000, 1_000_000_000), workloads::pairs(500_000, 1000));
    targets::print(&[
        race("Grid::values", ["grid-sum", "plain-sum"], &workloads::signed_grid(1000), 2.0)?,
        race("Grid::chars", ["grid-maze", "plain-maze"], &workloads::maze(2000), 1.3)?,
        race("numbers, to 1e9", ["numbers-pairs", "plain-pairs"], &large, 1.0)?,
        race("numbers, to 1000", ["numbers-pairs", "plain-pairs"], &small, 1.0)?,
        race("tokens, to 1e9", ["tokens-pairs", "plain-pairs"], &large, 1.0)?,
        race("tokens, to 1000", ["tokens-pairs", "plain-pairs"], &small, 1.0)?,
    ]);
    workspace.remove("baseline");
    Ok(())
}
