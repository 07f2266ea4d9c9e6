//! A run with `std` alone: no memory figures, and no process groups. Ctrl-C needs none on Windows,
//! where it reaches every process of the console.

use std::io;
use std::process::Command;
use std::time::Instant;

use wait_timeout::ChildExt;

use super::Ending;
use super::supervisor::{Exit, POLL, Watch};
use crate::size::Bytes;

pub const CAVEAT: Option<&str> = Some(
    "on this platform memory is neither measured nor limited, and the stack has its usual size",
);

pub fn own_group(_: &mut Command) {}

pub fn run(mut command: Command, _stack: Bytes, watch: &Watch) -> io::Result<Exit> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    let ending = loop {
        match child.wait_timeout(POLL)? {
            Some(status) if status.success() => break Ending::Success,
            Some(status) => break Ending::Failure(status.to_string()),
            None => {}
        }
        if let Some(ending) = watch(start.elapsed(), None) {
            child.kill()?;
            child.wait()?;
            break ending;
        }
    };
    Ok(Exit {
        ending,
        time: start.elapsed(),
        peak_memory: None,
    })
}
