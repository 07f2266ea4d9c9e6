//! The input a line at a time, without the titles above the data.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::Read;

use proconio::source::Source;

use super::lines::Lines;
use super::{Error, Line, LineNumber, Result};

const MAX_TITLES: usize = 10;

/// Hands out the lines of the data, and puts their numbers on errors.
pub struct Reader {
    lines: Lines,
    ahead: VecDeque<Line>,
}

impl Reader {
    /// Reads up to the data: the first line that starts with a digit, `+`, `-` or `|`.
    pub fn new(source: impl Read + 'static) -> Result<Self> {
        let (mut lines, mut ahead) = (Lines::new(source)?, VecDeque::new());
        let mut titles = 0;
        while let Some(line) = lines.read()? {
            if let [b'0'..=b'9' | b'+' | b'-' | b'|', ..] = line.rest().as_bytes() {
                ahead.push_back(line);
                break;
            }
            titles += 1;
            if titles > MAX_TITLES {
                let what = format!("data after at most {MAX_TITLES} title lines");
                return Err(Error::expected(what, line.rest()).at(line.number));
            }
        }
        Ok(Self { lines, ahead })
    }

    /// Gives the next line to `parse`, which must use all of it. `what` names a missing line.
    pub fn line<T>(
        &mut self,
        what: impl Display,
        parse: impl FnOnce(&mut Line) -> Result<T>,
    ) -> Result<T> {
        let Some(mut line) = self.next_line()? else {
            let message = format!("expected {what}, found the end of the input");
            return Err(Error::input(message).at(self.lines.number));
        };
        let value = parse(&mut line).and_then(|value| match line.next_token() {
            Some(extra) => Err(Error::expected("the end of the line", extra)),
            None => Ok(value),
        });
        value.map_err(|error| error.at(line.number))
    }

    /// The text of a coming line (0 is the next one), which stays unread.
    pub fn peek(&mut self, index: usize) -> Result<Option<&str>> {
        while self.ahead.len() <= index
            && let Some(line) = self.lines.read()?
        {
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(index).map(Line::rest))
    }

    /// Offers the next line to `parse` before it is normalised. On `None` the line stays unread.
    pub(super) fn shortcut<T>(
        &mut self,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<Option<T>> {
        if self.ahead.is_empty()
            && let Some(bytes) = self.lines.read_raw()?
        {
            match parse(&bytes) {
                None => self.ahead.extend(self.lines.normalise(&bytes)),
                value => return Ok(value),
            }
        }
        Ok(None)
    }

    /// Where unread input starts, if there is any besides a closing Markdown fence.
    pub(super) fn surplus(&mut self) -> Option<LineNumber> {
        let is_fence = |line: &Line| line.rest().bytes().all(|b| b == b'`' || b == b'~');
        let mut next = self.next_line();
        if matches!(&next, Ok(Some(line)) if is_fence(line)) {
            next = self.next_line();
        }
        next.map_or(Some(self.lines.number), |line| Some(line?.number))
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        match self.ahead.pop_front() {
            None => self.lines.read(),
            line => Ok(line),
        }
    }
}
