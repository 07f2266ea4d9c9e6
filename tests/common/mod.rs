//! Running the real binaries, and seeding property tests.

#![allow(dead_code, reason = "each test crate uses a part")]

use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};

pub const DEFAULT: &str = "grid-solvers";
pub const PROBLEMS: [&str; 3] = ["sudoku-ops", "rotated-blocks", "table-recovery"];

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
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

pub fn binary(name: &str) -> PathBuf {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    Path::new(env!("CARGO_BIN_EXE_grid-solvers")).with_file_name(file)
}

pub fn run(name: &str, input: impl AsRef<[u8]>) -> Run {
    let mut command = assert_cmd::Command::new(binary(name));
    command.write_stdin(input.as_ref());
    command.timeout(Duration::from_secs(120));
    command.output().unwrap().into()
}

/// A tidy input and its answer. It is kept apart from `samples/`, which is the user's to edit.
pub fn sample(name: &str) -> (String, String) {
    let read = |file| fs_err::read_to_string(format!("tests/cases/{name}/{file}")).unwrap();
    (read("clean.in"), read("clean.out"))
}

/// A fixed seed, unless `PROPTEST_RNG_SEED` gives another.
pub fn seeded() -> Config {
    let config = Config::default();
    Config {
        failure_persistence: None,
        rng_seed: match config.rng_seed {
            RngSeed::Random => RngSeed::Fixed(1),
            given => given,
        },
        ..config
    }
}
