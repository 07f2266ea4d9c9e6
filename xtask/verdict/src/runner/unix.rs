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

use nix::libc;
use nix::sys::resource::{Resource, getrlimit, rlim_t, setrlimit};
use nix::sys::signal::{Signal, kill, killpg};
#[cfg(target_os = "linux")]
use nix::sys::{prctl, ptrace};
use nix::unistd::Pid;

use super::supervisor::{POLL, Watch};
use super::{Ending, Limits, Process, Run, Surroundings};
use crate::Bytes;

pub const CAVEAT: Option<&str> = if cfg!(target_os = "linux") {
    None
} else {
    Some("on this platform memory is measured after a run, but not limited during it")
};

/// Keeps the terminal's Ctrl-C away from the process, and lets one signal reach its descendants.
pub fn own_group(command: &mut Command) {
    command.process_group(0);
}

pub fn run(command: Command, process: &Process, watch: &Watch) -> io::Result<Run> {
    let (start, limits) = (Instant::now(), &process.limits);
    let pid = spawn(command, process)?;
    let (running, finished) = mpsc::channel::<()>();
    let watchdog = move || {
        while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            if let Some(ending) = watch(start.elapsed(), memory(pid, "VmRSS:", limits)) {
                // It fails only if the program has just ended.
                let _ = kill(pid, Signal::SIGKILL);
                return Some(ending);
            }
        }
        None
    };
    thread::scope(|scope| {
        let watchdog = scope.spawn(watchdog);
        let run = wait(pid, start, limits);
        drop(running);
        // It fails only if there is nothing left to end.
        let _ = killpg(pid, Signal::SIGKILL);
        match watchdog.join() {
            Ok(Some(ending)) => Ok(Run { ending, ..run? }),
            _ => run,
        }
    })
}

fn spawn(mut command: Command, process: &Process) -> io::Result<Pid> {
    own_group(&mut command);
    let (_, most) = getrlimit(Resource::RLIMIT_STACK)?;
    let stack = most.min((process.limits.memory.0 * process.limits.stack_factor) as rlim_t);
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    if matches!(process.surroundings, Surroundings::Helper) {
        // A helper needs no exact figures. It inherits the limit, and starts faster without a hook.
        setrlimit(Resource::RLIMIT_STACK, stack, most)?;
    } else {
        // SAFETY: the hook makes plain system calls; it neither allocates nor locks.
        unsafe {
            command.pre_exec(move || {
                #[cfg(target_os = "linux")]
                {
                    prctl::set_pdeathsig(Signal::SIGKILL)?;
                    // Some containers forbid it.
                    let _ = ptrace::traceme();
                }
                Ok(setrlimit(Resource::RLIMIT_STACK, stack, most)?)
            });
        }
    }
    Ok(Pid::from_raw(command.spawn()?.id().cast_signed()))
}

#[cfg_attr(not(target_os = "linux"), allow(unused_mut, unused_variables))]
fn wait(pid: Pid, mut start: Instant, limits: &Limits) -> io::Result<Run> {
    let (mut has_started, mut peak) = (false, None);
    let (ending, usage) = loop {
        // nix's own calls cannot name a real-time signal.
        // SAFETY: zeros are a valid `rusage`, and both pointers are to live values.
        let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
        if unsafe { libc::wait4(pid.as_raw(), &mut status, 0, &mut usage) } < 0 {
            return Err(io::Error::last_os_error());
        } else if libc::WIFEXITED(status) {
            break (Ending::Exit(libc::WEXITSTATUS(status)), usage);
        } else if libc::WIFSIGNALED(status) {
            let number = libc::WTERMSIG(status);
            let name = Signal::try_from(number).map_or(number.to_string(), |s| s.to_string());
            break (Ending::Signal(name), usage);
        }
        // A ptrace request fails only if the program was killed, which the next wait reports.
        #[cfg(target_os = "linux")]
        {
            let mut signal = libc::WSTOPSIG(status);
            if signal == libc::SIGTRAP && !has_started {
                let events =
                    ptrace::Options::PTRACE_O_TRACEEXIT | ptrace::Options::PTRACE_O_TRACEEXEC;
                let _ = ptrace::setoptions(pid, events);
                (has_started, start, signal) = (true, Instant::now(), 0);
            } else if status >> 16 != 0 {
                // One of those two events.
                (peak, signal) = (memory(pid, "VmHWM:", limits), 0);
            }
            // SAFETY: this request reads no memory.
            unsafe { libc::ptrace(libc::PTRACE_CONT, pid.as_raw(), 0usize, signal as usize) };
        }
    };
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok(Run {
        ending,
        time: start.elapsed(),
        peak_memory: peak.or(Some(Bytes(usage.ru_maxrss as u64 * unit / limits.stack_factor))),
        end_of_stderr: String::new(),
    })
}

/// A figure from `/proc/PID/status`, with the stack counted as `limits` say.
fn memory(pid: Pid, key: &str, limits: &Limits) -> Option<Bytes> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib = |key| status.split_once(key)?.1.split_whitespace().next()?.parse::<u64>().ok();
    let (all, stack) = (kib(key)?, kib("VmStk:").unwrap_or(0));
    Some(Bytes((all + stack / limits.stack_factor).saturating_sub(stack) << 10))
}
