//! A solution as a process: stdin, stdout, stderr and the exit code.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::process::ExitCode;

use super::error::Fault;
use super::{Error, Reader, Result};

/// Writes that end in mid-page cost the kernel extra, so they should be few.
pub const OUTPUT_BUFFER: usize = 256 << 10;

/// Buffered stdout.
pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs `solve`, which checks all of its input before it writes.
pub fn run(solve: impl FnOnce(&mut Reader, &mut Output) -> Result<()>) -> ExitCode {
    let answer = || -> Result<()> {
        let mut reader = Reader::new(io::stdin().lock())?;
        let mut output = BufWriter::with_capacity(OUTPUT_BUFFER, io::stdout().lock());
        solve(&mut reader, &mut output)?;
        output.flush()?;
        if !io::stdin().is_terminal()
            && let Some(line) = reader.surplus()
        {
            report(format_args!(
                "warning: {line}: ignored from here on, as the input is already complete"
            ));
        }
        Ok(())
    };
    answer().map_or_else(Error::exit, |()| ExitCode::SUCCESS)
}

impl Error {
    /// Reports the error and gives its exit code: 2 for bad input, 1 for a failed write.
    /// A closed pipe is a quiet success.
    pub fn exit(self) -> ExitCode {
        let code = match self.fault {
            Fault::Output(io::ErrorKind::BrokenPipe) => return ExitCode::SUCCESS,
            Fault::Output(_) => 1,
            Fault::Input => 2,
        };
        report(format_args!("error: {self}"));
        ExitCode::from(code)
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic when nobody listens.
pub fn report(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
