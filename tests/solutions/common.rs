//! Running the real binaries, and seeding random tests.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use fastrand::Rng;
use wait_timeout::ChildExt;

pub const DEFAULT: &str = "grid-solvers";
pub const PROBLEMS: [&str; 3] = ["sudoku-ops", "rotated-blocks", "table-recovery"];

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The message of a proper refusal: exit 2, no output, one short line.
    #[track_caller]
    pub fn refusal(&self) -> &str {
        assert_eq!((self.code, &*self.stdout), (Some(2), ""), "{self:?}");
        assert_eq!(self.stderr.lines().count(), 1, "{self:?}");
        assert!(self.stderr.len() < 300, "{self:?}");
        self.stderr.strip_prefix("error: ").unwrap().trim_end()
    }

    #[track_caller]
    pub fn answer(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:?}");
        &self.stdout
    }
}

/// A binary of this package, with a pipe for each stream.
pub fn piped(name: &str) -> Command {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let binary = Path::new(env!("CARGO_BIN_EXE_grid-solvers")).with_file_name(file);
    let mut command = Command::new(binary);
    // Without this variable, the default binary does not look for the user's own solutions.
    command.env_remove("CARGO_PKG_NAME");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Waits for a program that has to end by itself.
pub fn finish(mut child: Child) -> Run {
    fn text(pipe: Option<impl Read>) -> String {
        pipe.map_or(String::new(), |pipe| io::read_to_string(pipe).unwrap())
    }
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let stdout = thread::spawn(|| text(stdout));
    if child.wait_timeout(Duration::from_secs(120)).unwrap().is_none() {
        child.kill().unwrap();
    }
    Run { code: child.wait().unwrap().code(), stdout: stdout.join().unwrap(), stderr: text(stderr) }
}

pub fn run(name: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = piped(name).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The write fails if the program refuses the input before its end.
    thread::spawn(move || stdin.write_all(&input));
    finish(child)
}

/// Runs `body` in a second process, as the test called `name`, and hands its stderr to `check`.
/// The test harness cannot capture the reader's notes.
pub fn with_stderr(name: &str, body: impl FnOnce(), check: impl FnOnce(&str)) {
    if env::var_os("INNER_TEST").is_some() {
        return body();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.args(["--exact", name]).env("INNER_TEST", "1").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
    check(&String::from_utf8_lossy(&output.stderr));
}

/// A tidy input and its answer. It is kept apart from `samples/`, which is the user's to edit.
pub fn sample(name: &str) -> (String, String) {
    let read = |file| fs_err::read_to_string(format!("tests/cases/{name}/{file}")).unwrap();
    (read("clean.in"), read("clean.out"))
}

/// Runs `check` with the seeds 0 to 63, or with as many as `STRESS_ROUNDS` says.
pub fn for_each_seed(mut check: impl FnMut(&mut Rng)) {
    let rounds = env::var("STRESS_ROUNDS").map_or(64, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        check(&mut Rng::with_seed(seed));
    }
}

pub fn shuffled(rng: &mut Rng, values: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut values: Vec<_> = values.collect();
    rng.shuffle(&mut values);
    values
}
