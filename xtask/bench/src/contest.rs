//! The commands as a contestant types them.

use std::array;
use std::cell::Cell;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use verdict::Compiler;

use super::targets::{self, Figures, Target};
use crate::watch;
use crate::workspace::{Workspace, run};

const SOLUTION: &str = r#"
use itertools::Itertools;
fn main() {
    proconio::input! { n: usize, a: [i64; n] }
    println!("{}", a.iter().sorted().join(" "));
}
"#;
const BRUTE: &str = r#"
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut a = Vec::from_iter(text.split_whitespace().skip(1));
    a.sort_by_key(|a| a.parse::<i64>().unwrap());
    println!("{}", a.join(" "));
}
"#;
const GENERATOR: &str = include_str!("../../templates/generator.rs");
const LARGE: &str =
    r#"fn main() { print!("{}", "1234567 ".repeat(10).replacen(" ", "\n", 1).repeat(100_000)) }"#;

/// The same rounds as `stress` runs, given the generator, the brute force and the solution.
/// It overwrites no file, since some file systems flush one that is overwritten.
const SHELL_LOOP: &str = r#"for seed in $(seq 1000); do
    "$1" $seed > $seed.in && "$2" < $seed.in > $seed.ans && "$3" < $seed.in > $seed.out &&
    cmp -s $seed.ans $seed.out || exit 1
done; rm *.in *.ans *.out"#;

/// A label, and a command that fails unless it ends as it should.
type Step<'a> = (&'static str, &'a dyn Fn() -> Result<()>);

pub fn bench(workspace: &Workspace, compiler: &Compiler) -> Result<()> {
    let write = |path: &str, text: &str| workspace.write(path, text);
    write("samples/edited/1.in", "3\n2 3 1\n")?;
    write("samples/edited/1.out", "1 2 3\n")?;
    write("samples/edited/generator.rs", GENERATOR)?;
    write("samples/edited/brute.rs", BRUTE)?;
    let cargo = |words: &str, code| {
        run(workspace.cargo(words).stdin(workspace.input("samples/edited/1.in")?), code).map(drop)
    };
    let edits = Cell::new(0);
    let after_edit = |addition: &str, words: &str, code| {
        let edit = edits.replace(edits.get() + 1);
        write("src/bin/edited.rs", &format!("{SOLUTION}{addition}// {edit}\n"))?;
        cargo(words, code)
    };

    let mistake = "const MISTAKE: u8 = \"\";";
    let [release, judge, bundle, release_error, judge_error] = &time(
        9,
        [
            ("cargo run --release", &|| after_edit("", "run --release --bin edited", 0)),
            ("judge", &|| after_edit("", "xtask judge edited", 0)),
            ("bundle", &|| after_edit("", "xtask bundle edited", 0)),
            ("cargo's own", &|| after_edit(mistake, "run --release --bin edited", 101)),
            ("judge to a compile error", &|| after_edit(mistake, "xtask judge edited", 1)),
        ],
    )?;
    targets::print(&[
        Target::ratio(judge, release).at_most(1.7),
        Target::ratio(judge_error, release).at_most(1.7),
        Target::ratio(judge_error, release_error),
        Target::ratio(bundle, release).at_most(3.0),
    ]);

    watch::bench(workspace, SOLUTION)?;

    after_edit("", "build --release --bin edited", 0)?;
    write("src/bin/large.rs", LARGE)?;
    // With CRLF, so that the comparison has to go line by line.
    let answer = "1234567 ".repeat(10).replacen(' ', "\r\n", 1).repeat(100_000);
    for case in 0..10 {
        write(&format!("samples/large/{case}.in"), "")?;
        write(&format!("samples/large/{case}.out"), &answer)?;
    }
    let [large, small] = &time(
        5,
        [
            ("judge on ten 8 MB cases", &|| cargo("xtask judge large", 0)),
            ("on one small case", &|| cargo("xtask judge edited", 0)),
        ],
    )?;
    targets::print(&[Target::ratio(large, small)]);

    if cfg!(unix) {
        let programs = [
            compiler.submission(GENERATOR, &[])?,
            compiler.submission(BRUTE, &[])?,
            workspace.root.join("target/release/edited"),
        ];
        let shell = || {
            let mut command = Command::new("sh");
            command.args(["-c", SHELL_LOOP, "sh"]).args(&programs);
            run(command.current_dir(&workspace.root).env_remove("LD_LIBRARY_PATH"), 0).map(drop)
        };
        let [stress, shell] = &time(
            3,
            [
                ("stress, 1000 rounds", &|| cargo("xtask stress edited", 0)),
                ("a shell loop", &shell),
            ],
        )?;
        targets::print(&[Target::ratio(stress, shell).at_most(2.0)]);
    }
    workspace.remove("edited");
    workspace.remove("large");
    Ok(())
}

/// Runs the steps in turn: once to build what they need, then `rounds` times against the clock.
fn time<const N: usize>(rounds: usize, steps: [Step; N]) -> Result<[Figures; N]> {
    let mut runs = [const { Vec::new() }; N];
    for round in 0..=rounds {
        for ((_, step), runs) in steps.iter().zip(&mut runs) {
            let start = Instant::now();
            step()?;
            runs.extend((round > 0).then_some((start.elapsed(), None)));
        }
    }
    Ok(array::from_fn(|at| Figures::new(steps[at].0, runs[at].clone())))
}
