//! A run on Unix: a process group of its own, a large stack, and memory figures.
//!
//! A child's `ru_maxrss` includes the memory that it shared with its parent before `exec`. So on
//! Linux the program is traced, and stops twice: after `exec`, where the clock starts, and at its
//! exit, where its peak memory is read. If tracing is not allowed, `ru_maxrss` and the time of the
//! spawn are used instead.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use libc::{pid_t, rlim_t, rlimit};

use super::{Environment, ExitReason, LimitCheck, POLL, Process, Run};
use crate::Bytes;

/// Keeps the terminal's Ctrl-C away from the process, and lets one signal reach its descendants.
pub fn own_group(command: &mut Command) {
    command.process_group(0);
}

/// This process and its descendants. It must have been started with [`own_group`].
pub struct ProcessGroup;

impl ProcessGroup {
    /// Call this before starting the processes that must end with this one.
    pub fn start() -> io::Result<Self> {
        Ok(Self)
    }

    /// Kills them all, except those that have their own process group.
    pub fn end(self) -> ! {
        kill(-std::process::id().cast_signed());
        std::process::exit(2)
    }
}

pub fn run(command: Command, process: &Process, check_limits: &LimitCheck) -> io::Result<Run> {
    // One clock both stops the program and measures it.
    let (spawned_at, exec_at) = (Instant::now(), OnceLock::new());
    let time = || exec_at.get().unwrap_or(&spawned_at).elapsed();
    let pid = spawn(command, process)?;
    let (running, finished) = mpsc::channel::<()>();
    let watchdog = move || {
        while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            if let Some(exit_reason) = check_limits(time(), resident(pid)) {
                kill(pid);
                return Some(exit_reason);
            }
        }
        None
    };
    thread::scope(|scope| {
        let watchdog = scope.spawn(watchdog);
        let run = wait(pid, &exec_at).map(|(reason, peak)| Run::new(reason, time(), peak));
        drop(running);
        kill(-pid);
        match watchdog.join() {
            Ok(Some(exit_reason)) => Ok(Run { exit_reason, ..run? }),
            _ => run,
        }
    })
}

/// Runs a program on this process's own streams, and returns its exit code as a shell would.
pub fn run_attached(mut command: Command, stack: Bytes) -> io::Result<i32> {
    set_limits(stack.0)?;
    let status = command.status()?;
    Ok(status.code().unwrap_or(128 + status.signal().unwrap_or(0)))
}

/// Kills a process, or a process group if `pid` is negative. It fails only if they have already
/// exited.
fn kill(pid: pid_t) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::kill(pid, libc::SIGKILL) };
}

fn spawn(mut command: Command, process: &Process) -> io::Result<pid_t> {
    own_group(&mut command);
    let stack = process.limits.stack.0;
    if matches!(process.environment, Environment::Helper) {
        // A helper needs no exact figures. It inherits the limits, and starts faster without a
        // hook.
        set_limits(stack)?;
    } else {
        // SAFETY: the hook makes plain system calls; it neither allocates nor locks.
        unsafe {
            command.pre_exec(move || {
                #[cfg(target_os = "linux")]
                {
                    libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                    // It may fail: some containers forbid it.
                    libc::ptrace(libc::PTRACE_TRACEME, 0, 0usize, 0usize);
                }
                set_limits(stack)
            });
        }
    }
    Ok(command.spawn()?.id().cast_signed())
}

/// The largest stack that a solution can have. On macOS, that is the linker's limit.
pub fn max_stack() -> Bytes {
    if cfg!(target_vendor = "apple") { Bytes::mib(512) } else { stack_limit() }
}

fn stack_limit() -> Bytes {
    let mut limit = rlimit { rlim_cur: 0, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a live value.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    Bytes(limit.rlim_max as _)
}

/// No core dump, and this many bytes of stack as far as the system allows.
fn set_limits(stack: u64) -> io::Result<()> {
    let rlim_max = stack_limit().0 as rlim_t;
    let stack = rlimit { rlim_cur: rlim_max.min(stack as rlim_t), rlim_max };
    for (resource, limit) in
        [(libc::RLIMIT_CORE, rlimit { rlim_cur: 0, rlim_max: 0 }), (libc::RLIMIT_STACK, stack)]
    {
        // SAFETY: the pointer is to a live value.
        if unsafe { libc::setrlimit(resource, &limit) } != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Returns why the program ended, and its peak memory.
#[cfg_attr(not(target_os = "linux"), allow(unused_mut, unused_variables))]
fn wait(pid: pid_t, exec_at: &OnceLock<Instant>) -> io::Result<(ExitReason, Option<Bytes>)> {
    let mut peak = None;
    let (exit_reason, usage) = loop {
        // SAFETY: zeros are a valid `rusage`, and both pointers are to live values.
        let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
        if unsafe { libc::wait4(pid, &mut status, 0, &mut usage) } < 0 {
            return Err(io::Error::last_os_error());
        } else if libc::WIFEXITED(status) {
            break (ExitReason::Exit(libc::WEXITSTATUS(status)), usage);
        } else if libc::WIFSIGNALED(status) {
            let cause = ExitStatus::from_raw(status).to_string().replace("signal:", "signal");
            break (ExitReason::Crash(cause), usage);
        }
        // A ptrace request fails only if the program was killed, which the next wait reports.
        #[cfg(target_os = "linux")]
        {
            let mut signal = libc::WSTOPSIG(status);
            if signal == libc::SIGTRAP && exec_at.set(Instant::now()).is_ok() {
                let events = (libc::PTRACE_O_TRACEEXIT | libc::PTRACE_O_TRACEEXEC) as usize;
                // SAFETY: this request reads no memory.
                unsafe { libc::ptrace(libc::PTRACE_SETOPTIONS, pid, 0usize, events) };
                signal = 0;
            } else if status >> 16 != 0 {
                // One of those two events.
                (peak, signal) = (memory(pid, "VmHWM:"), 0);
            }
            // SAFETY: this request reads no memory.
            unsafe { libc::ptrace(libc::PTRACE_CONT, pid, 0usize, signal as usize) };
        }
    };
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok((exit_reason, peak.or(Some(Bytes(usage.ru_maxrss as u64 * unit)))))
}

#[cfg(target_vendor = "apple")]
fn resident(pid: pid_t) -> Option<Bytes> {
    // SAFETY: zeros are a valid value, and the pointer is to a live one of that version.
    unsafe {
        let mut usage: libc::rusage_info_v0 = std::mem::zeroed();
        let status = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V0, (&raw mut usage).cast());
        (status == 0).then_some(Bytes(usage.ri_resident_size))
    }
}

#[cfg(not(target_vendor = "apple"))]
fn resident(pid: pid_t) -> Option<Bytes> {
    memory(pid, "VmRSS:")
}

/// A figure from `/proc/PID/status`.
#[cfg(not(target_vendor = "apple"))]
fn memory(pid: pid_t, key: &str) -> Option<Bytes> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib: u64 = status.split_once(key)?.1.split_whitespace().next()?.parse().ok()?;
    Some(Bytes(kib << 10))
}
