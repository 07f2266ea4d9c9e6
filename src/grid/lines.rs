//! Splits the input into numbered lines. LF, CR and CRLF each end one.

use std::fmt::{self, Display};
use std::io::{self, BufRead, Read};
use std::mem;

use super::{Error, Result, decode, scan};

const MAX_LINE_MIB: usize = 100;
pub const CTRL_Z: char = '\x1A';

/// A line's place in the user's file, counted from 1. Displays as `line 21`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber(usize);

impl Display for LineNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}", self.0)
    }
}

/// What is unread of a line, without its line end. Bytes that are no UTF-8 have become U+FFFD.
pub struct RawLine<'a> {
    pub number: LineNumber,
    pub saved: &'a str,
}

impl<'a> RawLine<'a> {
    /// Its text, without a BOM or a last Ctrl-Z.
    pub fn text(&self) -> Result<&'a str> {
        if self.saved.contains('\0') {
            let cause = "it holds NUL bytes, as UTF-16 without a BOM does; save it as UTF-8";
            return Err(unreadable(cause));
        }
        Ok(self.saved.trim_start_matches('\u{FEFF}').trim_end_matches(CTRL_Z))
    }
}

/// A place in the input.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// The first unread byte of the buffer.
    start: usize,
    /// Where its line ends, once that is known.
    end: Option<usize>,
    pub number: LineNumber,
    after_cr: bool,
}

pub struct Lines {
    pub source: Box<dyn BufRead>,
    /// Whole lines.
    buffer: String,
    /// The start of the next line, whose end has not been read yet.
    pending: Vec<u8>,
    pub cursor: Cursor,
    /// While this is set, no byte is dropped, so the cursor can be put back.
    pub is_looking_ahead: bool,
}

impl Lines {
    pub fn new(source: impl Read + 'static) -> Result<Self> {
        Ok(Self {
            source: decode::utf8(source).map_err(unreadable)?,
            buffer: String::new(),
            pending: Vec::new(),
            cursor: Cursor { start: 0, end: None, number: LineNumber(1), after_cr: false },
            is_looking_ahead: false,
        })
    }

    /// The line at the cursor, which stays unread. Nothing past its line end is waited for.
    #[inline]
    pub fn current(&mut self) -> Result<Option<RawLine<'_>>> {
        let number = self.cursor.number;
        let end = match self.cursor.end {
            Some(end) => end,
            None => self.find_end().map_err(|error| unreadable(error).at(number))?,
        };
        self.cursor.end = Some(end);
        let start = self.cursor.start;
        Ok((start < self.buffer.len()).then(|| RawLine { number, saved: &self.buffer[start..end] }))
    }

    /// Moves past the line that [`Self::current`] gave.
    #[inline]
    pub fn advance(&mut self) {
        let cursor = &mut self.cursor;
        cursor.start = cursor.end.take().unwrap_or(cursor.start);
        if let Some(&line_end) = self.buffer.as_bytes().get(cursor.start) {
            cursor.start += 1;
            cursor.number.0 += 1;
            cursor.after_cr = line_end == b'\r';
        }
    }

    /// Takes `count` bytes of the current line, and its line end if no more is left of it.
    #[inline]
    pub fn take(&mut self, count: usize) -> &str {
        let start = self.cursor.start;
        self.cursor.start += count;
        if Some(self.cursor.start) == self.cursor.end {
            self.advance();
        }
        &self.buffer[start..start + count]
    }

    #[inline]
    fn find_end(&mut self) -> io::Result<usize> {
        loop {
            if self.cursor.start == self.buffer.len() {
                self.refill()?;
            }
            let rest = &self.buffer.as_bytes()[self.cursor.start..];
            if !(mem::take(&mut self.cursor.after_cr) && rest.starts_with(b"\n")) {
                return Ok(self.cursor.start + scan::line_length(rest));
            }
            self.cursor.start += 1;
        }
    }

    /// Reads on until a line end or the end of the input has come.
    fn refill(&mut self) -> io::Result<()> {
        let whole = loop {
            let chunk = self.source.fill_buf()?;
            let is_last = chunk.is_empty() || chunk.contains(&b'\n') || chunk.contains(&b'\r');
            let added = if is_last { scan::line_length(chunk) } else { chunk.len() };
            if self.pending.len() + added > MAX_LINE_MIB << 20 {
                return Err(io::Error::other(format!("the line is over {MAX_LINE_MIB} MiB")));
            }
            self.pending.extend_from_slice(chunk);
            let count = chunk.len();
            self.source.consume(count);
            if is_last {
                break self.pending.len()
                    - scan::unended_length(&self.pending[self.pending.len() - count..]);
            }
        };
        // The two allocations take turns, so the lines are not copied again.
        let mut spare = Vec::new();
        if !self.is_looking_ahead {
            spare = mem::take(&mut self.buffer).into_bytes();
            self.cursor.start = 0;
        }
        spare.clear();
        spare.extend_from_slice(&self.pending[whole..]);
        self.pending.truncate(whole);
        let text = String::from_utf8(mem::replace(&mut self.pending, spare))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
        match self.is_looking_ahead {
            true => self.buffer += &text,
            false => self.buffer = text,
        }
        Ok(())
    }
}

fn unreadable(cause: impl Display) -> Error {
    Error::input(format_args!("cannot read the input: {cause}"))
}
