//! A run on Windows: a job object for the whole process tree, and memory figures.
//!
//! Memory is the peak working set. A job's own limit would count memory that is never touched.

#[path = "windows/job.rs"]
mod job;

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{self, Child, Command};
use std::time::Instant;

use windows_sys::Win32::Foundation::{self as status, HANDLE, NTSTATUS, WAIT_TIMEOUT};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess, WaitForSingleObject,
};

use super::{ExitReason, LimitCheck, POLL, Process, Run};
use crate::Bytes;
use job::JobObject;

const EXCEPTIONS: [(NTSTATUS, &str); 7] = [
    (status::STATUS_ACCESS_VIOLATION, "access violation"),
    (status::STATUS_STACK_OVERFLOW, "stack overflow"),
    // What `abort` raises, whatever the reason.
    (status::STATUS_STACK_BUFFER_OVERRUN, "abort"),
    (status::STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"),
    (status::STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"),
    (status::STATUS_HEAP_CORRUPTION, "heap corruption"),
    (status::STATUS_DLL_NOT_FOUND, "a DLL was not found"),
];

// Stable Rust gives no handle to a child's thread, which `ResumeThread` needs.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Keeps the console's Ctrl-C away from the process and its descendants.
pub fn own_group(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// Runs a program on this process's own streams, and returns its exit code. The size of its stack
/// is stored in the program's file.
pub fn run_attached(mut command: Command, _stack: Bytes) -> io::Result<i32> {
    Ok(command.status()?.code().unwrap_or(1))
}

/// The largest stack that a program is linked with. `.cargo/config.toml` has the same value.
pub fn max_stack() -> Bytes {
    Bytes::mib(1024)
}

/// This process and its descendants.
pub struct ProcessGroup;

impl ProcessGroup {
    /// Call this before starting the processes that must end with this one.
    pub fn start() -> io::Result<Self> {
        let job = JobObject::new()?;
        // SAFETY: the call takes nothing.
        job.take(unsafe { GetCurrentProcess() })?;
        // The system closes it when this process ends.
        std::mem::forget(job);
        Ok(Self)
    }

    pub fn end(self) -> ! {
        process::exit(2)
    }
}

pub fn run(mut command: Command, _: &Process, check_limits: &LimitCheck) -> io::Result<Run> {
    let job = JobObject::new()?;
    // The child starts suspended, so it cannot start other processes before it is in the job.
    let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
    // It holds the child's ends of the pipes.
    drop(command);
    let run = job.take(child.as_raw_handle()).and_then(|()| follow(&mut child, check_limits));
    // The child may not have been added to the job.
    child.kill()?;
    drop(child);
    job.end().and(run)
}

/// Lets a suspended child run, until it ends or has to be stopped.
fn follow(child: &mut Child, check_limits: &LimitCheck) -> io::Result<Run> {
    let (handle, start) = (child.as_raw_handle(), Instant::now());
    // SAFETY: the handle is open.
    if unsafe { NtResumeProcess(handle) } < 0 {
        return Err(io::Error::other("cannot resume the process"));
    }
    let mut peak = None;
    let exit_reason = loop {
        // SAFETY: the handle is open.
        let waited = unsafe { WaitForSingleObject(handle, POLL.as_millis() as u32) };
        peak = peak.max(peak_memory(child));
        if waited != WAIT_TIMEOUT {
            break exit_reason_of(child.wait()?.code().unwrap_or(1));
        } else if let Some(exit_reason) = check_limits(start.elapsed(), peak) {
            break exit_reason;
        }
    };
    Ok(Run::new(exit_reason, start.elapsed(), peak))
}

fn peak_memory(child: &Child) -> Option<Bytes> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the pointer is to a live value of that size.
    unsafe {
        K32GetProcessMemoryInfo(child.as_raw_handle(), &mut counters, size_of_val(&counters) as u32)
    };
    Some(Bytes(counters.PeakWorkingSetSize as u64)).filter(|&peak| peak > Bytes(0))
}

/// An exception becomes the exit code.
fn exit_reason_of(code: i32) -> ExitReason {
    match EXCEPTIONS.iter().find(|&&(known, _)| known == code) {
        Some((_, name)) => ExitReason::Crash(format!("{name} ({code:#X})")),
        None if code.cast_unsigned() >> 16 == 0xC000 => {
            ExitReason::Crash(format!("exception {code:#X}"))
        }
        None => ExitReason::Exit(code),
    }
}

#[test]
fn an_exception_has_a_name() {
    assert_eq!(exit_reason_of(-1_073_741_819).to_string(), "access violation (0xC0000005)");
    assert_eq!(exit_reason_of(-1_073_741_571).to_string(), "stack overflow (0xC00000FD)");
    assert_eq!(exit_reason_of(-1_073_741_823).to_string(), "exception 0xC0000001");
    assert_eq!(exit_reason_of(-1), ExitReason::Exit(-1));
}
