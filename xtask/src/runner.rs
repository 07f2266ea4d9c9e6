//! Runs a program on one input, within limits. The judge, the bundle check and the benchmark all
//! use it.
//!
//! Each run goes through a fresh copy of xtask, the [`supervisor`]. It has one child and little
//! memory of its own, so the figures are the program's; and it outlives a Ctrl-C long enough to
//! end the program.

#[cfg_attr(unix, path = "runner/unix.rs")]
#[cfg_attr(not(unix), path = "runner/portable.rs")]
mod platform;
pub mod supervisor;

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::size::Bytes;

pub use platform::CAVEAT;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub input: PathBuf,
    pub output: PathBuf,
    pub limits: Limits,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    /// By the wall clock.
    pub time: Duration,
    /// Resident memory. The stack may take all of it.
    pub memory: Bytes,
    pub output: Bytes,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    pub peak_memory: Option<Bytes>,
    pub end_of_stderr: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Success,
    /// With the exit code or the signal, in words.
    Failure(String),
    OverTime,
    OverMemory,
    OverOutput,
}

impl Job {
    pub fn run(&self) -> Result<Run> {
        let mut command = Command::new(env::current_exe()?);
        command
            .arg("supervise")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        platform::own_group(&mut command);
        let mut supervisor = command.spawn().context("cannot start the supervisor")?;
        // The supervisor gives up when this pipe closes, however xtask ends.
        let mut lifeline = supervisor.stdin.take().context("no pipe")?;
        writeln!(lifeline, "{}", serde_json::to_string(self)?)?;
        let report = supervisor.wait_with_output()?;
        let run: Result<Run, String> = serde_json::from_slice(&report.stdout)
            .with_context(|| format!("the supervisor gave no report ({})", report.status))?;
        run.map_err(|message| anyhow!(message))
    }
}
