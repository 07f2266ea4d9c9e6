//! Why a run stopped, in one line.

use std::fmt::{self, Display};
use std::io;

use super::LineNumber;

/// The most characters of a bad token that a message quotes.
const QUOTED: usize = 24;

/// A value, or the reason that there is none.
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input, or (when made from an [`io::Error`]) a failure to write the answer.
#[derive(Debug)]
pub struct Error {
    pub(super) fault: Fault,
    message: String,
}

#[derive(Debug)]
pub(super) enum Fault {
    Input,
    Output(io::ErrorKind),
}

impl Error {
    /// Bad input, described in full.
    pub fn input(message: impl Display) -> Self {
        Self { fault: Fault::Input, message: message.to_string() }
    }

    /// Bad input: `found` stands where `what` should. An empty `found` is the end of the line.
    pub fn expected(what: impl Display, found: &str) -> Self {
        let found = if found.is_empty() { "the end of the line".into() } else { quoted(found) };
        Self::input(format_args!("expected {what}, found {found}"))
    }

    /// Adds a remark in parentheses.
    pub fn noting(self, remark: impl Display) -> Self {
        let message = format!("{self} ({remark})");
        Self { message, ..self }
    }

    pub(super) fn missing(what: &str) -> Self {
        Self::input(format!("expected {what}, found the end of the input"))
    }

    pub(super) fn row_length(expected: usize, found: usize) -> Self {
        Self::input(format!("expected a row of length {expected}, found {found}"))
    }

    pub(super) fn at(self, line: LineNumber) -> Self {
        let message = format!("{line}: {self}");
        Self { message, ..self }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self {
            fault: Fault::Output(error.kind()),
            message: format!("cannot write the answer: {error}"),
        }
    }
}

/// For `?` in a `main` that gives an [`io::Result`].
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error.message)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The start of `text`, in quotes and with control characters escaped.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
