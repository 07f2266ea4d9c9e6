//! Interrupts a command, and sees what is left of it, in each platform's way.

use std::process::{Child, Command};

/// Gives the command a process group that heeds Ctrl-C, even where the tests run in the background.
#[cfg(unix)]
pub fn spawn_in_foreground(command: &mut Command) -> Child {
    use std::os::unix::process::CommandExt;
    // SAFETY: the hook makes one plain system call.
    unsafe {
        command.process_group(0).pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    command.spawn().unwrap()
}

#[cfg(windows)]
pub fn spawn_in_foreground(command: &mut Command) -> Child {
    command.spawn().unwrap()
}

pub fn press_ctrl_c(job: &mut Child) {
    // SAFETY: the call takes no pointer.
    #[cfg(unix)]
    unsafe {
        libc::kill(-job.id().cast_signed(), libc::SIGINT)
    };
    // A real one would reach the tests too. This is what it does to a program without a handler.
    #[cfg(windows)]
    job.kill().unwrap();
    assert!(!job.wait().unwrap().success());
}

/// `ids` are process ids, with spaces between them.
pub fn have_ended(ids: &str) -> bool {
    ids.split_whitespace().all(|id| !is_running(id.parse().unwrap()))
}

#[cfg(unix)]
fn is_running(id: u32) -> bool {
    let state = Command::new("ps").args(["-o", "state=", "-p", &id.to_string()]).output().unwrap();
    // Z is a zombie, which has ended.
    state.stdout.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

#[cfg(windows)]
fn is_running(id: u32) -> bool {
    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };
    // SAFETY: no call takes a pointer. For a process that is gone, each of them just fails.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, id);
        let is_running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
        CloseHandle(process);
        is_running
    }
}
