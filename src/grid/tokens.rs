//! The input a token at a time, across lines, as a source for proconio's `input!`.

use std::io;

use proconio::source::Source;

use super::fields::is_space;
use super::lines::{CTRL_Z, RawLine};
use super::{Error, Reader, Result, scan};

/// What [`Reader::tokens`] gives.
pub struct Tokens<'a>(&'a mut Reader);

impl Reader {
    /// The rest of the input for `input!`, which may be mixed with any other read.
    ///
    /// Tokens are as typed, with white space between them, and no title is skipped. Nothing past
    /// the last token's line is waited for. If the input ends too soon or cannot be read, the
    /// program ends with exit code 2; `input!` itself panics on a token of the wrong type.
    ///
    /// ```
    /// use grid_solvers::grid::{Grid, Reader};
    ///
    /// let mut reader = Reader::new("RD 2\n1\n2\n#.\n".as_bytes())?;
    /// proconio::input! { from reader.tokens(), moves: String, n: usize, costs: [i64; n] }
    /// let maze = Grid::chars(&mut reader, 1, n, "#.")?;
    /// assert_eq!(format!("{moves} {costs:?} {maze}"), "RD [1, 2] #.");
    /// # Ok::<(), grid_solvers::grid::Error>(())
    /// ```
    pub fn tokens(&mut self) -> Tokens<'_> {
        self.may_be_interactive = true;
        Tokens(self)
    }
}

/// Where the next token lies in what is unread of its line.
struct Span {
    start: usize,
    end: usize,
    /// The end of the white space after it.
    next: usize,
}

impl Tokens<'_> {
    #[inline]
    fn seek(&mut self) -> Option<Span> {
        self.0.find(Span::first_in).unwrap_or_else(|error| error.stop())
    }

    #[inline]
    fn take(&mut self, Span { start, end, next }: Span) -> &str {
        self.0.last = Some(self.0.lines.cursor.number);
        &self.0.lines.take(next)[start..end]
    }
}

impl Source<io::Empty> for Tokens<'_> {
    #[inline]
    fn next_token(&mut self) -> Option<&str> {
        self.seek().map(|span| self.take(span))
    }

    #[inline]
    fn next_token_unwrap(&mut self) -> &str {
        match self.seek() {
            Some(span) => self.take(span),
            None => Error::missing("a token").at(self.0.lines.cursor.number).stop(),
        }
    }

    fn is_empty(&mut self) -> bool {
        self.seek().is_none()
    }
}

impl Span {
    /// The usual token is ASCII, with one space or the line's end after it.
    #[inline]
    fn first_in(line: &RawLine) -> Result<Option<Self>> {
        let bytes = line.saved.as_bytes();
        let end = scan::length_above(b' ', bytes);
        match bytes[end..] {
            [] if end > 0 => Ok(Some(Self { start: 0, end, next: end })),
            [b' ', b'!'..=b'~', ..] if end > 0 => Ok(Some(Self { start: 0, end, next: end + 1 })),
            _ => Self::first_in_any(line),
        }
    }

    fn first_in_any(line: &RawLine) -> Result<Option<Self>> {
        let is_gap = |char| is_space(char) || char == CTRL_Z;
        let after = |start: usize, test: &dyn Fn(char) -> bool| {
            line.saved.len() - line.saved[start..].trim_start_matches(test).len()
        };
        let start = after(0, &is_gap);
        let end = after(start, &|char| !is_gap(char));
        let token = RawLine { saved: &line.saved[start..end], ..*line }.text()?;
        if token.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::expected("a token in UTF-8", token));
        }
        Ok((start < end).then(|| Self { start, end, next: after(end, &is_gap) }))
    }
}
