//! The commands as a contestant types them, in a copy of the workspace that is kept for next time.

use std::cell::Cell;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{array, env};

use anyhow::{Result, ensure};
use fs_err as fs;
use verdict::Compiler;

use super::targets::{self, Figures, Target};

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
const GENERATOR: &str = include_str!("../stress/generator.rs");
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

pub fn bench(compiler: &Compiler) -> Result<()> {
    let (project, root) = (compiler.project, &compiler.project.workshop().join("bench"));
    for entry in fs::read_dir(project.root())? {
        let path = entry?.path();
        let is_needed = ![".git", "samples", "target"].iter().any(|name| path.ends_with(name));
        if is_needed && !root.starts_with(&path) {
            copy(&path, &root.join(project.relative(&path)))?;
        }
    }
    let write = |path: &str, text: &str| update(&root.join(path), text.as_bytes());
    write("samples/edited/1.in", "3\n2 3 1\n")?;
    write("samples/edited/1.out", "1 2 3\n")?;
    write("samples/edited/generator.rs", GENERATOR)?;
    write("samples/edited/brute.rs", BRUTE)?;
    let run = |command: &mut Command, code: i32| {
        let input = fs::File::open(root.join("samples/edited/1.in"))?.into_file();
        command.current_dir(root).stdin(input).env("CARGO_TARGET_DIR", root.join("target"));
        let output = command.output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() == Some(code), "{command:?}: {}\n{errors}", output.status);
        Ok(())
    };
    let cargo = |words: &str, code| {
        run(
            Command::new(env::var_os("CARGO").unwrap_or("cargo".into())).args(words.split(' ')),
            code,
        )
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
        Target::ratio(judge, release).at_most(2.2),
        Target::ratio(judge_error, release).at_most(2.2),
        Target::ratio(judge_error, release_error),
        Target::ratio(bundle, release).at_most(6.0),
    ])?;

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
    targets::print(&[Target::ratio(large, small)])?;

    if cfg!(unix) {
        let programs = [
            compiler.submission(GENERATOR, &[])?,
            compiler.submission(BRUTE, &[])?,
            root.join("target/release/edited"),
        ];
        let shell = || {
            let mut command = Command::new("sh");
            command.args(["-c", SHELL_LOOP, "sh"]).args(&programs);
            run(command.env_remove("LD_LIBRARY_PATH"), 0)
        };
        let [stress, shell] = &time(
            3,
            [
                ("stress, 1000 rounds", &|| cargo("xtask stress edited", 0)),
                ("a shell loop", &shell),
            ],
        )?;
        targets::print(&[Target::ratio(stress, shell).at_most(2.0)])?;
    }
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

fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return update(to, &fs::read(from)?);
    }
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

/// Leaves a file alone that is right already, so that cargo does not build it again.
fn update(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).ok().as_deref() != Some(content) {
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, content)?;
    }
    Ok(())
}
