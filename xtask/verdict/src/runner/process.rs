//! Runs one program until it exits or exceeds a limit.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use fs_err as fs;

use super::{Environment, ExitReason, Process, Run, platform};
use crate::Bytes;

/// How long to wait for the end of a pipe. A descendant that left its group may never close it.
pub const PIPE_TIMEOUT: Duration = Duration::from_secs(1);
/// The bytes that are kept of the start of stderr, and again of its end.
const STDERR_KEPT: usize = 1 << 17;

/// Set when the process that started the supervisor has exited, for any reason.
pub static PARENT_HAS_EXITED: AtomicBool = AtomicBool::new(false);

pub fn run_on_files(process: &Process, input: &Path, output: &Path, scratch: &Path) -> Result<Run> {
    // Some file systems flush a file that is overwritten, which is slow.
    if output.starts_with(scratch) {
        let _ = fs::remove_file(output);
    }
    let mut file = fs::File::create(output)?;
    let streams = [fs::File::open(input)?.into_file(), file.file().try_clone()?];
    let written = || Bytes(file.metadata().map_or(0, |file| file.len()));
    let run = run(process, streams.map(Stdio::from), &written, &|| false, scratch)?;

    // If the disk is full, that is not the program's fault. So check that more could be written.
    if file.metadata().is_ok_and(|file| file.is_file()) {
        let length = file.seek(SeekFrom::End(0))?;
        file.write_all(&[0; 8192]).context("cannot write the program's output")?;
        file.set_len(length)?;
    }
    Ok(run)
}

/// Runs `process` until it ends, passes a limit, or `is_cancelled`.
pub fn run(
    process: &Process,
    [stdin, stdout]: [Stdio; 2],
    written: &(dyn Fn() -> Bytes + Sync),
    is_cancelled: &(dyn Fn() -> bool + Sync),
    scratch: &Path,
) -> Result<Run> {
    let (stderr, stderr_end) = io::pipe()?;
    let stderr = keep_ends(stderr);
    let folder = tempfile::tempdir_in(scratch)?;
    let mut command = Command::new(&process.program);
    command.args(&process.arguments).stdin(stdin).stdout(stdout).stderr(stderr_end);
    // A backtrace would hide the panic message. Cargo's library path makes every start slower.
    command.env_remove("RUST_BACKTRACE").env_remove("LD_LIBRARY_PATH");
    if let Environment::Judge(variables) = &process.environment {
        // Windows cannot start a program without this variable.
        let needed = env::vars_os().filter(|(name, _)| name.eq_ignore_ascii_case("SystemRoot"));
        command.env_clear().envs(needed).envs(variables.clone());
    }
    if !matches!(process.environment, Environment::Inherited) {
        command.current_dir(&folder);
    }

    let limits = &process.limits;
    let passed = |time: Duration, memory: Option<Bytes>| {
        if memory > Some(limits.memory) {
            Some(ExitReason::OverMemory)
        } else if written() > limits.output {
            Some(ExitReason::OverOutput)
        } else {
            (time > limits.time).then_some(ExitReason::OverTime)
        }
    };
    let check_limits = |time, memory| {
        if PARENT_HAS_EXITED.load(Ordering::Relaxed) || is_cancelled() {
            Some(ExitReason::Stopped)
        } else {
            passed(time, memory)
        }
    };
    let mut run = platform::run(command, process, &check_limits)
        .with_context(|| format!("cannot run {}", process.program.display()))?;
    run.stderr = stderr.recv_timeout(PIPE_TIMEOUT).unwrap_or_default();
    if matches!(run.exit_reason, ExitReason::Exit(_) | ExitReason::Crash(_)) {
        // It may have exceeded a limit since the last check.
        let refused = run.exit_reason != ExitReason::SUCCESS && is_failed_allocation(&run.stderr);
        let passed =
            refused.then_some(ExitReason::OverMemory).or(passed(run.time, run.peak_memory));
        run.exit_reason = passed.unwrap_or(run.exit_reason);
    }
    Ok(run)
}

/// What a helper wrote for the solution, as it would be on a judge. On Windows, C++ and Python end
/// their lines with CRLF.
pub fn as_input(written: &[u8]) -> Cow<'_, [u8]> {
    if cfg!(windows) {
        written.iter().copied().filter(|&byte| byte != b'\r').collect()
    } else {
        written.into()
    }
}

/// Passes each piece of `pipe` to `take`, up to its end.
pub fn drain(mut pipe: io::PipeReader, mut take: impl FnMut(&[u8])) {
    let mut chunk = [0; 1 << 14];
    loop {
        match pipe.read(&mut chunk) {
            Ok(count @ 1..) => take(&chunk[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

/// Sends the start and the end of `pipe` once it closes.
fn keep_ends(pipe: io::PipeReader) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let (mut kept, mut is_cut) = (Vec::new(), false);
        drain(pipe, |bytes| {
            kept.extend_from_slice(bytes);
            if kept.len() > 3 * STDERR_KEPT {
                kept.drain(STDERR_KEPT..kept.len() - STDERR_KEPT);
                is_cut = true;
            }
        });
        if is_cut {
            kept.splice(STDERR_KEPT..STDERR_KEPT, "\n… output omitted …\n".bytes());
        }
        sender.send(String::from_utf8_lossy(&kept).into_owned())
    });
    receiver
}

/// An allocation that the system refuses never appears as resident memory.
fn is_failed_allocation(stderr: &str) -> bool {
    let mut lines = stderr.lines();
    lines.any(|line| line.contains("memory allocation of ") && line.ends_with(" bytes failed"))
}
