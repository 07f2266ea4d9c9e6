//! Splits the input into numbered lines. LF, CR and CRLF each end one.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, BufRead, Read};
use std::mem;

use super::{Error, Result, decode, scan};

const CTRL_Z: u8 = 0x1A;

/// A line's place in the user's file, counted from 1. Displays as `line 21`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber(usize);

impl Display for LineNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}", self.0)
    }
}

/// A line as it was saved, without its line end.
pub struct RawLine {
    pub number: LineNumber,
    pub bytes: Vec<u8>,
}

impl RawLine {
    /// Its text, without a BOM or a last Ctrl-Z.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        if self.bytes.contains(&0) {
            let cause = "it holds NUL bytes, as UTF-16 without a BOM does; save it as UTF-8";
            return Err(unreadable(cause));
        }
        let bytes = self.bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.bytes);
        let end = bytes.iter().rposition(|&byte| byte != CTRL_Z).map_or(0, |last| last + 1);
        Ok(String::from_utf8_lossy(&bytes[..end]))
    }
}

pub struct Lines {
    source: Box<dyn BufRead>,
    /// The line that the next byte is on.
    pub number: LineNumber,
    /// The longest that a line may be, from its first token on.
    pub max_mib: usize,
    after_cr: bool,
}

impl Lines {
    pub fn new(source: impl Read + 'static) -> Result<Self> {
        Ok(Self {
            source: decode::utf8(source).map_err(unreadable)?,
            number: LineNumber(1),
            max_mib: 1,
            after_cr: false,
        })
    }

    /// The next line that is not empty. Nothing past its line end is waited for.
    pub fn read(&mut self) -> Result<Option<RawLine>> {
        let bytes = self.read_bytes();
        let number = self.number;
        let bytes = bytes.map_err(|error| unreadable(error).at(number))?;
        Ok((!bytes.is_empty()).then_some(RawLine { number, bytes }))
    }

    fn read_bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let chunk = self.source.fill_buf()?;
            let mut length = scan::line_length(chunk);
            if length > 0 {
                bytes.extend_from_slice(&chunk[..length]);
                self.after_cr = false;
            } else if chunk.is_empty() || !bytes.is_empty() {
                return Ok(bytes);
            } else {
                while let Some(&end @ (b'\r' | b'\n')) = chunk.get(length) {
                    let after_cr = mem::replace(&mut self.after_cr, end == b'\r');
                    self.number.0 += usize::from(end == b'\r' || !after_cr);
                    length += 1;
                }
            }
            self.source.consume(length);
            if bytes.len() > self.max_mib << 20 {
                bytes = bytes.trim_ascii_start().into();
            }
            if bytes.len() > self.max_mib << 20 {
                let cause = format!("the line is over {} MiB", self.max_mib);
                return Err(io::Error::other(cause));
            }
        }
    }
}

fn unreadable(cause: impl Display) -> Error {
    Error::input(format_args!("cannot read the input: {cause}"))
}
