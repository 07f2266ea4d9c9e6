//! The error type, whose message is a single line.

use std::fmt::{self, Display};
use std::io;

/// The maximum number of characters of a bad token that a message quotes.
const QUOTED: usize = 24;

/// A result with this module's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input, or a failure to write the answer.
#[derive(Debug)]
pub struct Error {
    message: String,
    /// `None` for bad input.
    pub(super) failed_write: Option<io::ErrorKind>,
}

/// A line's place in the user's file, counted from 1. Displays as `line 21`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber(pub(super) usize);

impl Error {
    /// Bad input, described in full.
    pub fn input(message: impl Display) -> Self {
        Self { message: message.to_string(), failed_write: None }
    }

    /// Bad input: `what` was expected, but `found` was there. An empty `found` means the end of the
    /// line.
    pub fn expected(what: impl Display, found: &str) -> Self {
        let found = if found.is_empty() { "the end of the line".into() } else { quoted(found) };
        Self::input(format_args!("expected {what}, found {found}"))
    }

    /// Adds a note in parentheses.
    pub fn noting(self, remark: impl Display) -> Self {
        Self { message: format!("{self} ({remark})"), ..self }
    }

    pub(super) fn missing(what: impl Display) -> Self {
        Self::input(format_args!("expected {what}, found the end of the input"))
    }

    pub(super) fn unreadable(cause: impl Display) -> Self {
        Self::input(format_args!("cannot read the input: {cause}"))
    }

    pub(super) fn row_length(expected: usize, found: impl Display) -> Self {
        Self::input(format_args!("expected a row of length {expected}, found {found}"))
    }

    pub(super) fn at(self, line: LineNumber) -> Self {
        Self { message: format!("{line}: {self}"), ..self }
    }
}

/// An [`io::Error`] does not say whether it came from reading or from writing, so its kind decides.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind as Kind;
        let what = match error.kind() {
            Kind::InvalidData | Kind::UnexpectedEof | Kind::IsADirectory => {
                return Self::unreadable(error);
            }
            Kind::StorageFull
            | Kind::QuotaExceeded
            | Kind::FileTooLarge
            | Kind::WriteZero
            | Kind::BrokenPipe => "cannot write the answer",
            _ => "an I/O operation failed",
        };
        Self { message: format!("{what}: {error}"), failed_write: Some(error.kind()) }
    }
}

/// Allows `?` in a `main` that returns an [`io::Result`].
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

impl Display for LineNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}", self.0)
    }
}

/// The start of `text`, in quotes and with control characters escaped.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
