//! A solution as a process: stdin, stdout, stderr and the exit code.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::panic;
use std::process::{self, ExitCode};

use super::error::Fault;
use super::{Error, Reader, Result};

/// Writes that end in mid-page cost the kernel extra, so they should be few.
pub const OUTPUT_BUFFER: usize = 256 << 10;

const ONE_READER: &str = "plain `input!` and the reader cannot share stdin: \
    write `input! { from reader.tokens(), .. }`";

/// Buffered stdout.
pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs `solve`, which checks all of its input before it writes.
///
/// The reader owns stdin. A plain `input!` inside `solve` ends the program with an error.
pub fn run(solve: impl FnOnce(&mut Reader, &mut Output) -> Result<()>) -> ExitCode {
    let answer = |mut reader: Reader| {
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
    let outcome = if proconio::STDIN_SOURCE.get().is_none() {
        bar_plain_input();
        Reader::new(io::stdin().lock()).and_then(answer)
    } else {
        // `input!` has taken an unknown part of stdin, so the reader gets none.
        Reader::new(io::empty()).and_then(answer).map_err(|error| error.noting(ONE_READER))
    };
    outcome.map_or_else(Error::exit, |()| ExitCode::SUCCESS)
}

/// Poisons the lock that plain `input!` takes, and turns the panic that follows into our error.
fn bar_plain_input() {
    #[cfg(panic = "unwind")]
    let _ = panic::catch_unwind(|| {
        let _lock = proconio::__acquire_global_stdin_lock();
        panic::resume_unwind(Box::new(()))
    });
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if panic.to_string().contains("failed to lock the stdin") {
            Error::input(ONE_READER).stop();
        }
        usual(panic);
    }));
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

    /// Ends the program for bad input, where no `Result` can carry the error.
    pub(super) fn stop(self) -> ! {
        self.exit();
        process::exit(2)
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic when nobody listens.
pub fn report(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
