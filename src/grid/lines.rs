//! The normalising step: text as people save it, to numbered lines of space-separated tokens.

use std::io::{self, BufRead, Read};
use std::mem;

use super::{Error, Line, LineNumber, Result, decode, scan};

const MAX_LINE_MIB: usize = 1;

pub struct Lines {
    source: Box<dyn BufRead>,
    /// The line that the next byte is on.
    pub number: LineNumber,
    after_cr: bool,
}

impl Lines {
    pub fn new(source: impl Read + 'static) -> Result<Self> {
        Ok(Self {
            source: decode::utf8(source).map_err(unreadable)?,
            number: LineNumber(1),
            after_cr: false,
        })
    }

    /// The next line that holds a token.
    pub fn read(&mut self) -> Result<Option<Line>> {
        while let Some(bytes) = self.read_raw()? {
            if let Some(line) = self.normalise(&bytes) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The bytes of the next line that is not blank. Nothing past its line end is waited for.
    pub fn read_raw(&mut self) -> Result<Option<Vec<u8>>> {
        match self.skip_blanks().and_then(|()| self.rest_of_line()) {
            Ok(bytes) => Ok((!bytes.is_empty()).then_some(bytes)),
            Err(error) => Err(unreadable(error).at(self.number)),
        }
    }

    /// The line just read, without a last Ctrl-Z, unless it holds only separators.
    pub fn normalise(&self, bytes: &[u8]) -> Option<Line> {
        let text = String::from_utf8_lossy(bytes);
        let text: String = text.trim_end_matches('\x1A').chars().map(plain).collect();
        (!text.trim_ascii().is_empty()).then(|| Line::new(self.number, text))
    }

    /// Skips white space, counting each of LF, CR and CRLF as one line end.
    fn skip_blanks(&mut self) -> io::Result<()> {
        loop {
            let chunk = self.source.fill_buf()?;
            let blanks = chunk.len() - chunk.trim_ascii_start().len();
            for &byte in &chunk[..blanks] {
                let after_cr = mem::replace(&mut self.after_cr, byte == b'\r');
                self.number.0 += usize::from(byte == b'\r' || byte == b'\n' && !after_cr);
            }
            if blanks == 0 {
                self.after_cr = false;
                return Ok(());
            }
            self.source.consume(blanks);
        }
    }

    fn rest_of_line(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let chunk = self.source.fill_buf()?;
            let length = scan::line_length(chunk);
            if length == 0 {
                return Ok(bytes);
            }
            bytes.extend_from_slice(&chunk[..length]);
            self.source.consume(length);
            if bytes.len() > MAX_LINE_MIB << 20 {
                let cause = format!("the line is over {MAX_LINE_MIB} MiB");
                return Err(io::Error::other(cause));
            }
        }
    }
}

/// A space for every separator, and ASCII for its full-width form.
fn plain(char: char) -> char {
    match char {
        '\u{FF01}'..='\u{FF5E}' => plain(char::from((char as u32 - 0xFEE0) as u8)),
        ',' | ';' | '\u{200B}' | '\u{FEFF}' => ' ',
        _ if char.is_whitespace() => ' ',
        _ => char,
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::input(format_args!("cannot read the input: {error}"))
}
