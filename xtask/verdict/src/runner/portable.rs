//! A run with `std` alone: no memory figures, and no process groups. Ctrl-C needs none on Windows,
//! where it reaches every process of the console.

use std::io;
use std::process::Command;
use std::time::Instant;

use wait_timeout::ChildExt;

use super::{Ending, POLL, Process, Run, Watch};

pub const CAVEAT: Option<&str> = Some(
    "on this platform memory is neither measured nor limited, and the stack has its usual size",
);

pub fn most_stack() -> crate::Bytes {
    crate::Bytes(u64::MAX)
}

pub fn own_group(_: &mut Command) {}

pub struct Family;

impl Family {
    pub fn found() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn end(self) -> ! {
        std::process::exit(2)
    }
}

pub fn run(mut command: Command, _: &Process, watch: &Watch) -> io::Result<Run> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    // It holds the child's ends of the pipes.
    drop(command);
    let ending = loop {
        if let Some(status) = child.wait_timeout(POLL)? {
            break Ending::Exit(status.code().unwrap_or(1));
        }
        if let Some(ending) = watch(start.elapsed(), None) {
            child.kill()?;
            child.wait()?;
            break ending;
        }
    };
    Ok(Run::new(ending, start.elapsed(), None))
}
