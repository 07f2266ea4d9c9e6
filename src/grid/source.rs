//! Splits bytes into lines and tokens. It reads no more than it needs, so other code can share
//! stdin.

use std::io::{self, BufRead};

use super::{Error, LineNumber, Result, scan};

/// The limits of one line or token, and of the blank space before it. They stop endless input.
const MAX_LINE_MIB: usize = 100;
const MAX_BLANK_MIB: usize = 2;

/// The longest space in UTF-8.
const MAX_SPACE_BYTES: usize = 3;

pub struct Source {
    /// `None` is stdin, which is locked only during a read.
    bytes: Option<Box<dyn BufRead>>,
    /// The line of the next byte.
    pub line: LineNumber,
    /// The next byte, if it was already available when the last read ended.
    pub next: Option<u8>,
    /// The start of a character that `skip_spaces` had to take in order to see the rest of it.
    held: Vec<u8>,
}

impl Source {
    pub fn new(bytes: Option<Box<dyn BufRead>>) -> Self {
        Self { bytes, line: LineNumber(1), next: None, held: Vec::new() }
    }

    /// Turns UTF-16 into UTF-8 from here on. Its BOM begins with a byte that UTF-8 never has.
    pub fn decode(&mut self) -> Result<()> {
        #[cfg(feature = "utf-16")]
        if let Some(0xFE | 0xFF) = self.peek()? {
            let text = match self.bytes.take() {
                Some(bytes) => encoding_rs_io::DecodeReaderBytes::new(bytes as Box<dyn io::Read>),
                None => encoding_rs_io::DecodeReaderBytes::new(Box::new(io::stdin()) as _),
            };
            self.bytes = Some(Box::new(io::BufReader::new(text)));
        }
        Ok(())
    }

    /// Whether plain `input!` has read stdin. It has its own buffer, so the position is then
    /// unknown.
    pub fn is_taken(&self) -> bool {
        self.bytes.is_none() && proconio::STDIN_SOURCE.get().is_some()
    }

    /// Reads a line, without its LF, CR or CRLF. It returns `false` at the end of the input.
    pub fn read_line(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        line.clear();
        line.append(&mut self.held);
        Ok(self.read_until(scan::line_length, line)?.is_some() || !line.is_empty())
    }

    /// Reads a token, and the spaces after it up to the end of its line. It returns the token's
    /// line. The token is empty at the end of the input.
    pub fn read_token(&mut self, token: &mut Vec<u8>) -> Result<LineNumber> {
        let mut line = self.line;
        let mut blanks = 0;
        token.clear();
        if !self.held.is_empty() {
            token.append(&mut self.held);
        }
        while let Some(end) = self.read_until(token_length, token)? {
            if !ends_in_space(end, token) {
                continue;
            }
            if !token.is_empty() {
                break;
            }
            line = self.line;
            count_blanks(&mut blanks, &[])?;
        }
        while self.line == line && self.upcoming()?.is_some_and(|b| b.is_ascii_whitespace()) {
            self.read_until(|_| 0, token)?;
            count_blanks(&mut blanks, &[])?;
        }
        Ok(line)
    }

    /// Skips white space, and returns whether anything follows.
    pub fn skip_spaces(&mut self) -> Result<bool> {
        let mut blanks = 0;
        loop {
            let mut start = self.held.clone();
            self.with_bytes(|bytes| {
                start.extend(bytes.fill_buf()?.iter().take(MAX_SPACE_BYTES));
                Ok(())
            })?;
            let space = space_at_start(&start);
            // A read may end inside a character. Only the next read shows whether it is a space.
            let is_cut = (self.held.len() + 1..MAX_SPACE_BYTES).contains(&start.len())
                && str::from_utf8(&start)
                    .is_err_and(|e| e.valid_up_to() == 0 && e.error_len().is_none());
            let Some(length) = space.or(is_cut.then_some(start.len())) else {
                return Ok(!start.is_empty());
            };
            let new_bytes = length - self.held.len();
            self.read_until(|_| new_bytes - 1, &mut Vec::new())?;
            count_blanks(&mut blanks, &[])?;
            self.held = if space.is_some() { Vec::new() } else { start };
        }
    }

    /// Appends as many bytes to `piece` as `length` returns. Then it consumes the next byte and
    /// returns it.
    fn read_until(
        &mut self,
        length: impl Fn(&[u8]) -> usize,
        piece: &mut Vec<u8>,
    ) -> Result<Option<u8>> {
        let [end, next] = self.with_bytes(|bytes| {
            loop {
                let chunk = bytes.fill_buf()?;
                let (taken, rest) = chunk.split_at(length(chunk));
                piece.extend_from_slice(taken);
                if piece.len() > MAX_LINE_MIB << 20 {
                    return Err(io::Error::other(format!("the line is over {MAX_LINE_MIB} MiB")));
                }
                let [end, next] = [rest.first().copied(), rest.get(1).copied()];
                let count = taken.len() + usize::from(end.is_some());
                bytes.consume(count);
                // After the CR of a CRLF, the next round takes the LF.
                let is_crlf = end == Some(b'\r') && bytes.fill_buf()?.starts_with(b"\n");
                if count == 0 || end.is_some() && !is_crlf {
                    return Ok([end, next]);
                }
            }
        })?;
        self.line.0 += usize::from(matches!(end, Some(b'\r' | b'\n')));
        self.next = next;
        Ok(end)
    }

    /// The next byte. This blocks only if that byte is not available yet.
    fn upcoming(&mut self) -> Result<Option<u8>> {
        self.next.map_or_else(|| self.peek(), |byte| Ok(Some(byte)))
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        self.with_bytes(|bytes| Ok(bytes.fill_buf()?.first().copied()))
    }

    fn with_bytes<T>(&mut self, read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>) -> Result<T> {
        if self.is_taken() {
            let remedy = "write `input! { from reader.tokens(), .. }`";
            return Err(Error::unreadable("plain `input!` has already read it").noting(remedy));
        }
        match &mut self.bytes {
            Some(bytes) => read(bytes),
            None => read(&mut io::stdin().lock()),
        }
        .map_err(Error::unreadable)
    }
}

/// The number of bytes before the first one that may be the last byte of a space.
fn token_length(bytes: &[u8]) -> usize {
    let ascii = bytes.iter().take_while(|byte| byte.is_ascii_graphic()).count();
    if bytes.get(ascii).is_some_and(u8::is_ascii_whitespace) {
        return ascii;
    }
    // One or two continuation bytes may complete a space that began in the previous read.
    if matches!(bytes, [0x80..0xC0, ..]) && !matches!(bytes, [_, 0x80..0xC0, 0x80..0xC0, ..]) {
        return 0;
    }
    let mut rest = &bytes[ascii..];
    while let [first, tail @ ..] = rest {
        if !matches!(first, b'!'..0xC0)
            && let Some(length) = space_at_start(rest)
        {
            return bytes.len() - rest.len() + length - 1;
        }
        rest = tail;
    }
    bytes.len()
}

/// The length of the space that `bytes` start with. This is `fields::is_space` for UTF-8.
fn space_at_start(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\t'..=b'\r' | b' ' | 0x1A, ..] => Some(1),
        [0xC2, 0x85 | 0xA0, ..] => Some(2),
        [0xE2, 0x80, 0x80..=0x8B | 0xA8 | 0xA9 | 0xAF, ..]
        | [0xE1, 0x9A, 0x80, ..]
        | [0xE2, 0x81, 0x9F, ..]
        | [0xE3, 0x80, 0x80, ..]
        | [0xEF, 0xBB, 0xBF, ..] => Some(3),
        _ => None,
    }
}

/// Adds a byte to a token. If the byte completes a space, it drops the space and returns `true`.
fn ends_in_space(byte: u8, token: &mut Vec<u8>) -> bool {
    if byte.is_ascii_whitespace() {
        return true;
    }
    token.push(byte);
    let mut starts = token.len().saturating_sub(MAX_SPACE_BYTES)..token.len();
    let space = starts.find(|&start| space_at_start(&token[start..]).is_some());
    token.truncate(space.unwrap_or(token.len()));
    space.is_some()
}

/// Counts `blank` and the byte that ends it, among the blank bytes that one read has passed.
pub fn count_blanks(count: &mut usize, blank: &[u8]) -> Result<()> {
    *count += blank.len() + 1;
    if *count > MAX_BLANK_MIB << 20 {
        return Err(Error::unreadable(format_args!(
            "over {MAX_BLANK_MIB} MiB of consecutive white space"
        )));
    }
    Ok(())
}

#[test]
fn the_spaces_in_utf8_are_those_of_is_space() {
    for char in '\0'..='\u{1FFFF}' {
        let expected = super::fields::is_space(char).then(|| char.len_utf8());
        assert_eq!(space_at_start(char.to_string().as_bytes()), expected, "{char:?}");
    }
}
