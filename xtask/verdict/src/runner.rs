//! Runs programs within limits.
//!
//! Programs are started by a second copy of the calling program, the supervisor. It uses little
//! memory, so a program starts quickly and its memory is measured correctly. After Ctrl-C, the
//! supervisor stops the running program and removes the scratch folder.

mod dialogue;
mod guard;
#[cfg_attr(unix, path = "runner/unix.rs")]
#[cfg_attr(windows, path = "runner/windows.rs")]
mod platform;
mod process;
mod supervisor;

use std::cell::RefCell;
use std::env;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::Bytes;

pub use dialogue::Dialogue;
pub use guard::{end_when_stdin_closes, guarded};
pub use platform::{max_stack, own_group, run_attached};
pub use process::as_input;
pub use supervisor::supervise_if_asked;

/// How often the limits of a running program are checked.
const POLL: Duration = Duration::from_millis(5);

/// Given the time so far and the memory in use, the reason to stop the program, if there is one.
type LimitCheck<'a> = dyn Fn(Duration, Option<Bytes>) -> Option<ExitReason> + Sync + 'a;

#[derive(Clone, Serialize, Deserialize)]
pub struct Process {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: Environment,
    pub limits: Limits,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Environment {
    /// The user's folder and environment.
    Inherited,
    /// An empty folder, and the user's environment.
    Helper,
    /// An empty folder, and no variables but these.
    Judge(Vec<(String, String)>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    /// Wall-clock time.
    pub time: Duration,
    /// Resident memory, the stack included.
    pub memory: Bytes,
    pub stack: Bytes,
    pub output: Bytes,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub exit_reason: ExitReason,
    pub time: Duration,
    pub peak_memory: Option<Bytes>,
    /// A very long stderr is cut in the middle, where a line says so.
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExitReason {
    Exit(i32),
    /// A signal, or an exception on Windows, in words.
    Crash(String),
    OverTime,
    OverMemory,
    OverOutput,
    /// The run was cancelled.
    Stopped,
}

#[derive(Serialize, Deserialize)]
enum RunRequest {
    Files { process: Process, input: PathBuf, output: PathBuf },
    Dialogue { solution: Process, interactor: Process },
}

pub struct Runner {
    supervisor: RefCell<Child>,
    scratch: TempDir,
}

impl Runner {
    /// The calling program's `main` must start with [`supervise_if_asked`].
    pub fn start(parent: &Path) -> Result<Self> {
        fs_err::create_dir_all(parent)?;
        let scratch = TempDir::with_prefix_in(format!(".tmp-{}-", std::process::id()), parent)?;
        let mut command = Command::new(this_program()?);
        command.arg(supervisor::ARGUMENT).arg(scratch.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        platform::own_group(&mut command);
        let supervisor = command.spawn().context("cannot start the supervisor")?;
        Ok(Self { supervisor: supervisor.into(), scratch })
    }

    /// A folder that lasts as long as the runner.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn run(&self, process: Process, input: &Path, output: &Path) -> Result<Run> {
        let (input, output) = (input.into(), output.into());
        self.ask(&RunRequest::Files { process, input, output })
    }

    /// Runs two programs, each reading what the other writes.
    pub fn run_interactive(&self, solution: Process, interactor: Process) -> Result<Dialogue> {
        self.ask(&RunRequest::Dialogue { solution, interactor })
    }

    fn ask<T: DeserializeOwned>(&self, request: &RunRequest) -> Result<T> {
        let supervisor = &mut *self.supervisor.borrow_mut();
        let Child { stdin, stdout, .. } = supervisor;
        let (stdin, stdout) =
            stdin.as_mut().zip(stdout.as_mut()).context("the child process has no pipe")?;
        stdin.write_all((serde_json::to_string(request)? + "\n").as_bytes())?;
        match BufReader::new(stdout).lines().next() {
            Some(reply) => serde_json::from_slice::<Result<T, String>>(reply?.as_bytes())?
                .map_err(|e| anyhow!(e)),
            None => Err(anyhow!(
                "the supervisor process ended without a result ({})",
                supervisor.wait()?
            )),
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes the supervisor's stdin, which ends it.
        let _ = self.supervisor.get_mut().wait();
    }
}

/// A path to the running program that stays valid after cargo has rebuilt it.
pub fn this_program() -> io::Result<PathBuf> {
    // On Linux, `current_exe` would name the deleted file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { env::current_exe() }
}

impl Run {
    fn new(exit_reason: ExitReason, time: Duration, peak_memory: Option<Bytes>) -> Self {
        Self { exit_reason, time, peak_memory, stderr: String::new() }
    }
}

impl ExitReason {
    pub const SUCCESS: Self = Self::Exit(0);
}

impl Display for ExitReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exit(code) => write!(f, "exit code {code}"),
            Self::Crash(cause) => f.write_str(cause),
            Self::OverTime => f.write_str("over the time limit"),
            Self::OverMemory => f.write_str("over the memory limit"),
            Self::OverOutput => f.write_str("over the output limit"),
            Self::Stopped => f.write_str("stopped"),
        }
    }
}
