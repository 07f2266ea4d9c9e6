//! Process groups, the stack limit and memory figures on Unix.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use bytesize::ByteSize;
use nix::sys::resource::{Resource, UsageWho, getrlimit, getrusage, rlim_t, setrlimit};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

pub const CAVEAT: Option<&str> = if cfg!(target_os = "linux") {
    None
} else {
    Some("on this platform memory is measured after a run, but not limited during it")
};

/// Keeps the terminal's Ctrl-C away from the process, and lets [`kill`] reach its descendants.
pub fn own_group(command: &mut Command) {
    command.process_group(0);
}

pub fn prepare(command: &mut Command, stack: ByteSize) -> io::Result<()> {
    own_group(command);
    let (_, most) = getrlimit(Resource::RLIMIT_STACK)?;
    let stack = most.min(stack.as_u64() as rlim_t);
    // This hook also makes std use fork. After a vfork, the child's peak memory would start from
    // all of ours; after a fork, only from the few pages that we have written to.
    // SAFETY: the hook makes plain system calls; it neither allocates nor locks.
    unsafe {
        command.pre_exec(move || {
            #[cfg(target_os = "linux")]
            nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
            setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
            Ok(setrlimit(Resource::RLIMIT_STACK, stack, most)?)
        });
    }
    Ok(())
}

pub fn kill(child: &mut Child) {
    // Each fails only if there is nothing left to end.
    let _ = killpg(Pid::from_raw(child.id().cast_signed()), Signal::SIGKILL);
    let _ = child.kill();
}

pub fn memory_now(child: &Child) -> Option<ByteSize> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let figure = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    figure.parse().ok().map(ByteSize::kib)
}

/// Of the supervisor's one child, once it has been waited for.
pub fn peak_memory() -> Option<ByteSize> {
    let peak = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss();
    let unit = if cfg!(target_vendor = "apple") {
        1
    } else {
        1024
    };
    Some(ByteSize(u64::try_from(peak).ok()? * unit))
}
