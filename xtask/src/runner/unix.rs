//! A run on Unix: a process group of its own, a large stack, and memory figures.
//!
//! A child's `ru_maxrss` starts from what it held of its parent before `exec`. So on Linux the
//! program is traced, and stops twice: after `exec`, where the clock starts, and at its exit, where
//! its own peak is read. Without tracing, `ru_maxrss` and the time of the spawn stand in.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use nix::sys::resource::{Resource, UsageWho, getrlimit, getrusage, rlim_t, setrlimit};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitStatus, waitpid};
#[cfg(target_os = "linux")]
use nix::sys::{prctl, ptrace};
use nix::unistd::Pid;

use super::Ending;
use super::supervisor::{Exit, POLL, Watch};
use crate::size::Bytes;

pub const CAVEAT: Option<&str> = if cfg!(target_os = "linux") {
    None
} else {
    Some("on this platform memory is measured after a run, but not limited during it")
};

/// Keeps the terminal's Ctrl-C away from the process, and lets one signal reach its descendants.
pub fn own_group(command: &mut Command) {
    command.process_group(0);
}

pub fn run(command: Command, stack: Bytes, watch: &Watch) -> io::Result<Exit> {
    let start = Instant::now();
    let pid = spawn(command, stack)?;
    let (running, finished) = mpsc::channel::<()>();
    let watchdog = move || {
        while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            if let Some(ending) = watch(start.elapsed(), status_figure(pid, "VmRSS:")) {
                // It fails only if the program has just ended.
                let _ = kill(pid, Signal::SIGKILL);
                return Some(ending);
            }
        }
        None
    };
    thread::scope(|scope| {
        let watchdog = scope.spawn(watchdog);
        let exit = wait(pid, start);
        drop(running);
        // It fails only if there is nothing left to end.
        let _ = killpg(pid, Signal::SIGKILL);
        match watchdog.join() {
            Ok(Some(ending)) => Ok(Exit { ending, ..exit? }),
            _ => exit,
        }
    })
}

fn spawn(mut command: Command, stack: Bytes) -> io::Result<Pid> {
    own_group(&mut command);
    let (_, most) = getrlimit(Resource::RLIMIT_STACK)?;
    let stack = most.min(stack.0 as rlim_t);
    // SAFETY: the hook makes plain system calls; it neither allocates nor locks.
    unsafe {
        command.pre_exec(move || {
            #[cfg(target_os = "linux")]
            {
                prctl::set_pdeathsig(Signal::SIGKILL)?;
                // Some containers forbid it.
                let _ = ptrace::traceme();
            }
            setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
            Ok(setrlimit(Resource::RLIMIT_STACK, stack, most)?)
        });
    }
    Ok(Pid::from_raw(command.spawn()?.id().cast_signed()))
}

#[cfg_attr(not(target_os = "linux"), allow(unused_mut, unused_variables))]
fn wait(pid: Pid, mut start: Instant) -> io::Result<Exit> {
    let (mut has_started, mut peak) = (false, None);
    let ending = loop {
        // A ptrace request fails only if the program was killed, which the next wait reports.
        match waitpid(pid, None)? {
            WaitStatus::Exited(_, 0) => break Ending::Success,
            WaitStatus::Exited(_, code) => break Ending::Failure(format!("exit code {code}")),
            WaitStatus::Signaled(_, signal, _) => {
                break Ending::Failure(format!("signal {signal}"));
            }
            #[cfg(target_os = "linux")]
            WaitStatus::Stopped(_, Signal::SIGTRAP) if !has_started => {
                let events =
                    ptrace::Options::PTRACE_O_TRACEEXIT | ptrace::Options::PTRACE_O_TRACEEXEC;
                let _ = ptrace::setoptions(pid, events);
                (has_started, start) = (true, Instant::now());
                let _ = ptrace::cont(pid, None);
            }
            #[cfg(target_os = "linux")]
            WaitStatus::Stopped(_, signal) => drop(ptrace::cont(pid, signal)),
            #[cfg(target_os = "linux")]
            WaitStatus::PtraceEvent(..) => {
                peak = status_figure(pid, "VmHWM:");
                let _ = ptrace::cont(pid, None);
            }
            _ => {}
        }
    };
    Ok(Exit {
        ending,
        time: start.elapsed(),
        peak_memory: peak.or_else(peak_of_children),
    })
}

fn status_figure(pid: Pid, key: &str) -> Option<Bytes> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib: u64 = status
        .split_once(key)?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(Bytes(kib << 10))
}

/// The supervisor has just the one child.
fn peak_of_children() -> Option<Bytes> {
    let peak = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss();
    let unit = if cfg!(target_vendor = "apple") {
        1
    } else {
        1024
    };
    Some(Bytes(u64::try_from(peak).ok()? * unit))
}
