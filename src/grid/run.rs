//! A solution as a process: stdin, stdout, stderr and the exit code.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::{self, ExitCode};

use super::{Error, Reader, Result};

/// Stdout itself, so it mixes with `println!`. For many lines, wrap it in a [`io::BufWriter`].
pub type Output = io::Stdout;

/// Runs `solve`, which checks all of its input before it writes.
pub fn run(solve: impl FnOnce(&mut Reader, &mut Output) -> Result<()>) -> ExitCode {
    let mut reader = Reader::stdin();
    let mut output = io::stdout();
    if let Err(error) = solve(&mut reader, &mut output).and_then(|()| Ok(output.flush()?)) {
        return error.exit();
    }
    if !io::stdin().is_terminal()
        && let Some(line) = reader.surplus()
    {
        report(format_args!(
            "warning: {line}: ignored the rest of the input, which is not part of the problem"
        ));
    }
    ExitCode::SUCCESS
}

impl Error {
    /// Reports the error and returns its exit code: 2 for bad input, 1 for a failed write. A closed
    /// pipe is a quiet success.
    pub fn exit(self) -> ExitCode {
        let code = match self.failed_write {
            Some(io::ErrorKind::BrokenPipe) => return ExitCode::SUCCESS,
            Some(_) => 1,
            None => 2,
        };
        report(format_args!("error: {self}"));
        ExitCode::from(code)
    }

    /// Ends the program for bad input, where no `Result` can carry the error.
    pub(super) fn stop(self) -> ! {
        self.exit();
        process::exit(2)
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if stderr is closed.
pub fn report(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
