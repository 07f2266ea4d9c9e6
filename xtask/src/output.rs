//! Writing to stdout. A failure there is an error, never a panic and never unnoticed.

use std::io::{self, Write};

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use verdict::Verdict;

/// Like `println!`, with colour only where it is wanted. It gives a `Result`.
macro_rules! say {
    ($($format:tt)*) => {
        $crate::output::line(format!($($format)*))
    };
}
pub(crate) use say;

pub fn line(text: String) -> Result<()> {
    let write = || anstream::AutoStream::auto(stdout()?).write_all((text + "\n").as_bytes());
    write().context("cannot write to stdout")
}

/// `io::Stdout` would hide the error of a stdout that is not open for writing.
#[cfg(unix)]
pub fn stdout() -> io::Result<std::fs::File> {
    use std::os::fd::AsFd;
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
pub fn stdout() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}

pub fn painted(verdict: Verdict, width: usize) -> String {
    let colour = match verdict {
        Verdict::Accepted => AnsiColor::Green,
        Verdict::Unchecked | Verdict::NoAnswer => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{verdict:width$}{style:#}")
}
