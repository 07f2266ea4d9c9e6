//! Makes a process and its descendants end with their parent, even if the parent is killed.
//!
//! The parent keeps the process's stdin open, and the system closes that pipe when the parent ends.

use std::path::Path;
use std::process::{self, Command, Stdio};
use std::{env, io, thread};

use super::platform::{ProcessGroup, own_group};

pub const ARGUMENT: &str = "--guard";

/// A command that starts a guard: a copy of this program, which runs `program` and kills it when
/// the guard's stdin is closed. `Child::wait` closes that pipe, so take it from the child first.
pub fn guarded(program: &str) -> io::Result<Command> {
    let mut command = Command::new(super::this_program()?);
    own_group(command.args([ARGUMENT, program]).stdin(Stdio::piped()));
    Ok(command)
}

/// The `main` of a guard.
pub fn main(program: &Path) -> ! {
    let mut command = Command::new(program);
    command.args(env::args_os().skip(3)).stdin(Stdio::null());
    let status = end_when_stdin_closes().and_then(|()| command.status());
    process::exit(status.ok().and_then(|status| status.code()).unwrap_or(1))
}

/// For a process that was started with [`own_group`]. Call this before it starts the processes that
/// must end with it.
pub fn end_when_stdin_closes() -> io::Result<()> {
    let group = ProcessGroup::start()?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        group.end()
    });
    Ok(())
}
