//! The process that starts a program, watches its limits, and leaves nothing running.

use std::io::{self, Read};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use fs_err as fs;
use wait_timeout::ChildExt;

use super::{Ending, Job, Run, platform};

const POLL: Duration = Duration::from_millis(5);
const STDERR_KEPT: usize = 2000;

/// Reads a [`Job`] from stdin and writes its [`Run`] to stdout.
pub fn main() -> Result<()> {
    let job = io::stdin().lines().next().context("no job")??;
    let run = supervise(&serde_json::from_str(&job)?).map_err(|error| format!("{error:#}"));
    // If xtask is gone, so is the reader of this report.
    let _ = serde_json::to_writer(io::stdout(), &run);
    Ok(())
}

/// Ends the program and its descendants on every way out.
struct Program(Child);

impl Drop for Program {
    fn drop(&mut self) {
        platform::kill(&mut self.0);
        let _ = self.0.wait();
    }
}

fn supervise(job: &Job) -> Result<Run> {
    let lifeline = thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()));
    let (stderr, stderr_end) = io::pipe()?;
    let stderr = keep_end(stderr);
    let output = fs::File::create(&job.output)?;
    let mut command = Command::new(&job.program);
    command
        .args(&job.arguments)
        .env_remove("RUST_BACKTRACE")
        .stdin(fs::File::open(&job.input)?.into_file())
        .stdout(output.file().try_clone()?)
        .stderr(stderr_end);
    platform::prepare(&mut command, job.limits.memory)?;

    let exceeded = |time: Duration, memory: Option<ByteSize>| -> Result<Option<Ending>> {
        Ok(if memory > Some(job.limits.memory) {
            Some(Ending::OverMemory)
        } else if ByteSize(output.metadata()?.len()) > job.limits.output {
            Some(Ending::OverOutput)
        } else {
            (time > job.limits.time).then_some(Ending::OverTime)
        })
    };

    let start = Instant::now();
    let child = command.spawn();
    let mut program =
        Program(child.with_context(|| format!("cannot run {}", job.program.display()))?);
    let ending = loop {
        match program.0.wait_timeout(POLL)? {
            Some(status) if status.success() => break Ending::Success,
            Some(status) => break Ending::Failure(status.to_string()),
            None => ensure!(!lifeline.is_finished(), "interrupted"),
        }
        if let Some(ending) = exceeded(start.elapsed(), platform::memory_now(&program.0))? {
            break ending;
        }
    };
    let time = start.elapsed();
    drop((program, command));

    let peak_memory = platform::peak_memory();
    // A descendant that left the process group may hold stderr open for good.
    let end_of_stderr = stderr
        .recv_timeout(Duration::from_secs(1))
        .unwrap_or_default();
    let ending = match ending {
        Ending::Failure(_) if is_failed_allocation(&end_of_stderr) => Ending::OverMemory,
        ending => exceeded(time, peak_memory)?.unwrap_or(ending),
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
