//! What is measured against what.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::Result;
use fs_err as fs;
use itertools::Itertools;

use crate::timing::Bound::{Any, AtLeast, AtMost};
use crate::timing::{self, Work};
use crate::work::Bench;
use crate::workloads::{self, Workload};
use crate::workspace::run;

/// Ten times the work may take eleven times as long.
const LINEAR: timing::Bound = AtMost(11.0);
/// The limit for a bundle, compared with the build that links the crates.
const SAME_SPEED: timing::Bound = AtMost(1.1);

/// How long the user reads a problem before the first save.
const READING: Duration = Duration::from_secs(30);

/// The same rounds as `stress` runs, given the generator and the solution, which is its own brute
/// force. It overwrites no file, since some file systems flush one that is overwritten.
const SHELL_LOOP: &str = r#"for seed in $(seq 1000); do
    "$1" $seed > $seed.in && "$2" < $seed.in > $seed.ans && "$2" < $seed.in > $seed.out &&
    cmp -s $seed.ans $seed.out || exit 1
done; rm *.in *.ans *.out"#;

pub fn tables(bench: &Bench, against: &[String]) -> Result<()> {
    let [bundle, linked] = &bench.builds("table-recovery")?;
    let [plain, _] = &bench.builds("plain-table")?;
    let lf = &workloads::table(1000);
    let crlf = &Workload::new(lf.input.replace('\n', "\r\n"), &lf.answer);
    let large = &workloads::table(3163);
    let table = &bench.program("table N=1000", bundle, lf);
    timing::print(
        101,
        &[
            (&bench.program("plain input! and join", plain, lf), table, Any),
            (table, &bench.program("linked", linked, lf), SAME_SPEED),
            (&bench.program("with CRLF", bundle, crlf), table, Any),
            (&bench.program("table N=3163", bundle, large), table, LINEAR),
        ],
    )?;
    if !against.is_empty() {
        timing::print(101, &[(table, &bench.program("--against", against, lf), Any)])?;
    }
    Ok(())
}

pub fn solutions(bench: &Bench) -> Result<()> {
    let [empty, _] = &bench.builds("empty")?;
    let nothing = &Workload::new("", "");
    let empty = &bench.program("an empty program", empty, nothing);
    let small = [
        ("rotated-blocks", "rotated-blocks", workloads::rotated_blocks()),
        ("sudoku T=100", "sudoku-ops", workloads::sudoku_mixed(100)),
    ];
    for (label, name, load) in &small {
        let [bundle, linked] = &bench.builds(name)?;
        let work = &bench.program(label, bundle, load);
        let linked = &bench.program("linked", linked, load);
        timing::print(401, &[(work, empty, AtMost(1.3)), (work, linked, SAME_SPEED)])?;
    }

    let [sudoku, _] = &bench.builds("sudoku-ops")?;
    let mixed = ("sudoku T=1e6", [1_000_000, 100_000].map(workloads::sudoku_mixed));
    let prints = ("sudoku T=1e6, Print", [1_000_000, 100_000].map(workloads::sudoku_prints));
    for (label, [long, tenth]) in &[mixed, prints] {
        let tenth = &bench.program("T=1e5", sudoku, tenth);
        timing::print(11, &[(&bench.program(label, sudoku, long), tenth, LINEAR)])?;
    }

    let [bundle, linked] = &bench.builds("fastout")?;
    let lines = &Workload::new("", (0..1_000_000).join("\n"));
    let real = &bench.program("the real macro", linked, lines);
    timing::print(51, &[(&bench.program("#[fastout] bundled", bundle, lines), real, SAME_SPEED)])
}

pub fn reading(bench: &Bench) -> Result<()> {
    let large = &workloads::pairs(500_000, 1_000_000_000);
    let small = &workloads::pairs(500_000, 1000);
    let rows = [
        ("Grid::values", ["grid-sum", "plain-sum"], &workloads::signed_grid(1000), 2.0),
        ("Grid::chars", ["grid-maze", "plain-maze"], &workloads::maze(2000), 1.3),
        ("numbers, to 1e9", ["numbers-pairs", "plain-pairs"], large, 1.0),
        ("numbers, to 1000", ["numbers-pairs", "plain-pairs"], small, 1.0),
        ("tokens, to 1e9", ["tokens-pairs", "plain-pairs"], large, 1.0),
        ("tokens, to 1000", ["tokens-pairs", "plain-pairs"], small, 1.0),
    ];
    for (label, [ours, plain], load, least) in rows {
        let ours = &bench.program(label, &bench.builds(ours)?[0], load);
        let plain = &bench.program("plain input!", &bench.builds(plain)?[0], load);
        timing::print(51, &[(plain, ours, AtLeast(least))])?;
    }
    Ok(())
}

pub fn printing(bench: &Bench) -> Result<()> {
    let [ours, _] = &bench.builds("small-grids")?;
    let [display, _] = &bench.builds("small-grids-display")?;
    for (label, value) in [("write_rows, 2 x 2 of 9", 9), ("write_rows, 2 x 2 of 60000", 60000)] {
        let load = &workloads::small_grids(value);
        let display = &bench.program("Display", display, load);
        timing::print(11, &[(&bench.program(label, ours, load), display, AtMost(1.0))])?;
    }
    Ok(())
}

pub fn commands(bench: &Bench) -> Result<()> {
    bench.workspace.write("samples/edited/1.in", include_str!("../programs/edited.in"))?;
    bench.workspace.write("samples/edited/1.out", "1 2 3\n")?;
    let after = |label, path, addition, words, code| {
        Work::timed(label, move || bench.edit(path, addition).and(bench.cargo(words, code)))
    };
    // As an example, which `watch` does not see.
    let release =
        &after("cargo run --release", "examples/a.rs", "", "run --release --example a", 0);
    let source = "src/bin/edited.rs";
    let mistake = "const MISTAKE: u8 = \"\";";
    timing::print(
        9,
        &[
            (
                &after("judge to a CE", source, mistake, "xtask judge edited", 1),
                release,
                AtMost(2.0),
            ),
            (&after("judge", source, "", "xtask judge edited", 0), release, AtMost(2.0)),
            (&after("bundle", source, "", "xtask bundle edited", 0), release, AtMost(4.0)),
        ],
    )?;
    if cfg!(unix) {
        stress(bench)?;
    }

    fs::remove_dir_all(bench.workspace.root.join("target/xtask"))?;
    let watch = bench.watch()?;
    thread::sleep(READING);
    let [first, later] =
        ["first save", "a later one"].map(|label| watch.save(label, "opied", bench));
    timing::print(1, &[(&first, &later, AtMost(2.0))])?;
    timing::print(9, &[(&watch.save("save to verdict", "AC  ", bench), release, AtMost(1.5))])?;
    if cfg!(target_os = "linux") && env::var_os("DISPLAY").is_none() {
        println!("save to clipboard: not measured, since there is no display");
        return Ok(());
    }
    timing::print(9, &[(&watch.save("save to clipboard", "Copied", bench), release, AtMost(4.5))])
}

/// Each round starts from a workspace with this many problems, or from an archive with them.
pub fn archive(bench: &Bench) -> Result<()> {
    bench.cargo("xtask --help", 0)?;
    let work = |label: &'static str, is_restore: bool, count: usize| {
        Work::new(label, move || {
            let home = if is_restore { "archive/other/" } else { "" };
            let names = (0..count).map(|number| format!("p{number}")).collect_vec();
            for name in &names {
                bench.workspace.write(format!("{home}src/bin/{name}.rs"), "fn main() {}")?;
                bench.workspace.write(format!("{home}samples/{name}/1.in"), "")?;
            }
            let command = if is_restore { "restore" } else { "archive" };
            let start = Instant::now();
            bench.cargo(&format!("xtask {command} {}", names.join(" ")), 0)?;
            let time = start.elapsed();
            names.iter().for_each(|name| bench.workspace.remove(name));
            let _ = fs::remove_dir_all(bench.workspace.root.join("archive"));
            Ok(time.into())
        })
    };
    let bound = AtMost(12.0);
    timing::print(3, &[(&work("archive 1000", false, 1000), &work("100", false, 100), bound)])?;
    timing::print(3, &[(&work("restore 1000", true, 1000), &work("100", true, 100), bound)])
}

fn stress(bench: &Bench) -> Result<()> {
    let generator = include_str!("../../templates/generator.rs");
    bench.workspace.write("samples/edited/generator.rs", generator)?;
    bench.edit("samples/edited/brute.rs", "")?;
    let generator = bench.compiler.build_submission(generator, &[])?;
    let [_, solution] = bench.builds("edited")?;
    let shell = Work::timed("a shell loop", || {
        let mut command = Command::new("sh");
        command.args(["-c", SHELL_LOOP, "sh"]).arg(&generator).args(&solution);
        run(command.current_dir(&bench.workspace.root).env_remove("LD_LIBRARY_PATH"), 0).map(drop)
    });
    let stress = Work::timed("stress, 1000 rounds", || bench.cargo("xtask stress edited", 0));
    timing::print(3, &[(&stress, &shell, AtMost(2.0))])
}

#[cfg(unix)]
pub fn first_run(bench: &Bench) -> Result<()> {
    bench.workspace.remove("baseline");
    bench.workspace.remove("edited");
    let run = &bench.first("run");
    let bundle = &bench.first("xtask bundle table-recovery");
    timing::print(1, &[(&bench.first("test"), run, AtMost(6.5)), (bundle, run, AtMost(6.5))])
}

#[cfg(not(unix))]
pub fn first_run(_: &Bench) -> Result<()> {
    println!("first run: not measured, since it needs Unix");
    Ok(())
}
