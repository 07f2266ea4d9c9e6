//! The process that starts a program, watches its limits, and leaves nothing running.

use std::io::{self, Read};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use fs_err as fs;

use super::{Ending, Job, Run, platform};
use crate::size::Bytes;

pub const POLL: Duration = Duration::from_millis(5);
const STDERR_KEPT: usize = 2000;

/// Given the time so far and the memory in use, the reason to stop the program, if there is one.
pub type Watch<'a> = dyn Fn(Duration, Option<Bytes>) -> Option<Ending> + Sync + 'a;

/// What the platform saw of a program that has ended, with all its descendants.
pub struct Exit {
    pub ending: Ending,
    pub time: Duration,
    pub peak_memory: Option<Bytes>,
}

/// Reads a [`Job`] from stdin and writes its [`Run`] to stdout.
pub fn main() -> Result<()> {
    let job = io::stdin().lines().next().context("no job")??;
    let run = supervise(&serde_json::from_str(&job)?).map_err(|error| format!("{error:#}"));
    // If xtask is gone, so is the reader of this report.
    let _ = serde_json::to_writer(io::stdout(), &run);
    Ok(())
}

fn supervise(job: &Job) -> Result<Run> {
    let lifeline = thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()));
    let (stderr, stderr_end) = io::pipe()?;
    let stderr = keep_end(stderr);
    let output = fs::File::create(&job.output)?;
    let mut command = Command::new(&job.program);
    command
        .args(&job.arguments)
        // A judge sets neither. Cargo's library path slows down every start.
        .env_remove("RUST_BACKTRACE")
        .env_remove("LD_LIBRARY_PATH")
        .stdin(fs::File::open(&job.input)?.into_file())
        .stdout(output.file().try_clone()?)
        .stderr(stderr_end);

    let watch = |time: Duration, memory: Option<Bytes>| {
        let written = output.metadata().map_or(0, |file| file.len());
        if lifeline.is_finished() {
            Some(Ending::Failure("interrupted".into()))
        } else if memory > Some(job.limits.memory) {
            Some(Ending::OverMemory)
        } else if Bytes(written) > job.limits.output {
            Some(Ending::OverOutput)
        } else {
            (time > job.limits.time).then_some(Ending::OverTime)
        }
    };
    let Exit {
        ending,
        time,
        peak_memory,
    } = platform::run(command, job.limits.memory, &watch)
        .with_context(|| format!("cannot run {}", job.program.display()))?;

    // A descendant that left the process group may hold stderr open for good.
    let end_of_stderr = stderr
        .recv_timeout(Duration::from_secs(1))
        .unwrap_or_default();
    let ending = match ending {
        Ending::Failure(_) if is_failed_allocation(&end_of_stderr) => Ending::OverMemory,
        // It may have passed a limit since the last look.
        Ending::Success | Ending::Failure(_) => watch(time, peak_memory).unwrap_or(ending),
        _ => ending,
    };
    Ok(Run {
        ending,
        time,
        peak_memory,
        end_of_stderr,
    })
}

/// Drains `pipe` in bounded memory, and sends the last of it once it closes.
fn keep_end(mut pipe: io::PipeReader) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let (mut end, mut chunk) = (Vec::new(), [0; 1 << 14]);
        while let Ok(count @ 1..) = pipe.read(&mut chunk) {
            end.extend_from_slice(&chunk[..count]);
            end.drain(..end.len().saturating_sub(STDERR_KEPT));
        }
        sender.send(String::from_utf8_lossy(&end).into_owned())
    });
    receiver
}

/// A request that the system refuses outright never shows as resident memory.
fn is_failed_allocation(stderr: &str) -> bool {
    let mut lines = stderr.lines();
    lines.any(|line| line.contains("memory allocation of ") && line.ends_with(" bytes failed"))
}
