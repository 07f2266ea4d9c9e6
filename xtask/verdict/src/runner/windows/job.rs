//! A job object: a group of processes that are killed when its handle is closed, even by a crash.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::time::{Duration, Instant};
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects as jobs;

const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

pub struct JobObject(OwnedHandle);

impl JobObject {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the new handle gets one owner.
        let job = unsafe {
            let handle = jobs::CreateJobObjectW(ptr::null(), ptr::null());
            check((!handle.is_null()).into())?;
            OwnedHandle::from_raw_handle(handle)
        };
        let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second flag keeps a crash from waiting in a dialog.
        limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the handle is open, and the pointer is to a live value of that kind and size.
        check(unsafe {
            jobs::SetInformationJobObject(
                job.as_raw_handle(),
                jobs::JobObjectExtendedLimitInformation,
                ptr::from_ref(&limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(Self(job))
    }

    pub fn take(&self, process: HANDLE) -> io::Result<()> {
        // SAFETY: the call only reads the two handles.
        check(unsafe { jobs::AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    /// Waits until the processes have exited, because their files cannot be removed before that.
    pub fn end(self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { jobs::TerminateJobObject(self.0.as_raw_handle(), 1) })?;
        let start = Instant::now();
        while self.has_processes()? && start.elapsed() < EXIT_TIMEOUT {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    fn has_processes(&self) -> io::Result<bool> {
        let mut figures = jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the handle is open, and the pointer is to a live value of that kind and size.
        check(unsafe {
            jobs::QueryInformationJobObject(
                self.0.as_raw_handle(),
                jobs::JobObjectBasicAccountingInformation,
                ptr::from_mut(&mut figures).cast(),
                size_of_val(&figures) as u32,
                ptr::null_mut(),
            )
        })?;
        Ok(figures.ActiveProcesses > 0)
    }
}

/// Windows functions return 0 when they fail.
fn check(outcome: i32) -> io::Result<()> {
    if outcome == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
