//! The input, a line or a token at a time.

use std::fmt::Display;
use std::io::{self, BufReader, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::Source as _;

use super::error::quoted;
use super::fields::{self, is_filler, is_space, is_title, narrowed, split};
use super::source::{Source, count_blanks};
use super::{Error, Line, LineNumber, Result, report};

const MAX_TITLES: usize = 10;

/// Reads the input line by line, skips blank lines, and adds the line number to each error.
///
/// If the first read expects numbers or symbols, it also skips each line that it cannot parse and
/// that [looks like a title](is_title). A note on stderr lists those lines.
pub struct Reader {
    source: Source,
    /// The last line or token that was read.
    bytes: Vec<u8>,
    /// Its line, or `None` before the first.
    pub(super) last: Option<LineNumber>,
    /// Whether more input may come only in reply to output.
    may_be_interactive: bool,
}

/// Whether a read skips titles, if it is the first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Titles {
    Skipped,
    Data,
}

/// The source that [`Reader::tokens`] returns.
pub struct Tokens<'a>(&'a mut Reader);

impl Reader {
    /// A reader of `bytes` instead of stdin.
    pub fn new(bytes: impl Read + 'static) -> Self {
        Self { source: Source::new(Some(Box::new(BufReader::new(bytes)))), ..Self::stdin() }
    }

    pub(super) fn stdin() -> Self {
        Self { source: Source::new(None), bytes: Vec::new(), last: None, may_be_interactive: false }
    }

    /// Reads a line that contains one number within `range`.
    pub fn number<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display + Copy,
    {
        self.numbers([name], range).map(|[number]| number)
    }

    /// Reads a line that contains a number for each of `names`, all within `range`.
    pub fn numbers<T, const N: usize>(
        &mut self,
        names: [&str; N],
        range: RangeInclusive<T>,
    ) -> Result<[T; N]>
    where
        T: FromStr + PartialOrd + Display + Copy,
    {
        self.read(&|| names.join(" and "), Titles::Skipped, |line, _| {
            // Most lines are plain ASCII, and do not need the slower conversion.
            let plain = str::from_utf8(line).unwrap_or("").split_ascii_whitespace();
            match fields::numbers(names, &range, plain) {
                Ok(Some(numbers)) => Ok(Some(numbers)),
                _ => fields::numbers(names, &range, split(&narrowed(fields::text(line)?))),
            }
        })
    }

    /// Reads a line as it was typed, without the white space around it.
    pub fn text(&mut self, what: impl Display) -> Result<String> {
        self.read(&|| what.to_string(), Titles::Data, |line, _| {
            let text = fields::text(line)?.trim_matches(is_space);
            Ok((!text.is_empty()).then(|| text.into()))
        })
    }

    /// Passes the next line to `parse`, which must use all of it. `what` names a missing line.
    pub fn line<T>(
        &mut self,
        what: impl Display,
        parse: impl FnOnce(&mut Line) -> Result<T>,
    ) -> Result<T> {
        self.parse_line(what, Titles::Data, parse)
    }

    /// [`line`](Self::line) for a first line that never [looks like a title](is_title).
    pub fn line_below_titles<T>(
        &mut self,
        what: impl Display,
        parse: impl FnOnce(&mut Line) -> Result<T>,
    ) -> Result<T> {
        self.parse_line(what, Titles::Skipped, parse)
    }

    /// The rest of the input for `input! { from reader.tokens(), .. }`. Tokens are as typed.
    ///
    /// If the input ends too soon or cannot be read, the program ends with exit code 2.
    pub fn tokens(&mut self) -> Tokens<'_> {
        self.may_be_interactive = true;
        Tokens(self)
    }

    fn parse_line<T>(
        &mut self,
        what: impl Display,
        titles: Titles,
        parse: impl FnOnce(&mut Line) -> Result<T>,
    ) -> Result<T> {
        let (mut line, number) = self.read(&|| what.to_string(), titles, |line, number| {
            let text = narrowed(fields::text(line)?);
            if split(&text).next().is_none() {
                Ok(None)
            } else if titles == Titles::Skipped && is_title(&text) {
                Err(Error::expected(&what, &text))
            } else {
                Ok(Some((Line { text: text.into(), taken: 0 }, number)))
            }
        })?;
        let value = parse(&mut line).map_err(|error| error.at(number))?;
        fields::end(line.next_token()).map_err(|error| error.at(number))?;
        Ok(value)
    }

    /// Reads lines until `parse` gives a value. For a blank line, `parse` gives `None`.
    pub(super) fn read<T>(
        &mut self,
        what: &dyn Fn() -> String,
        titles: Titles,
        mut parse: impl FnMut(&[u8], LineNumber) -> Result<Option<T>>,
    ) -> Result<T> {
        let skips_titles = self.begin()? && titles == Titles::Skipped;
        let mut skipped = Vec::new();
        let note = |skipped: &[String]| format!("{}: skipped as a title", skipped.join(", "));
        let mut blanks = 0;
        loop {
            let line = *self.last.insert(self.source.line);
            if !self.source.read_line(&mut self.bytes).map_err(|error| error.at(line))? {
                let error = Error::missing(what()).at(line);
                return Err(if skipped.is_empty() { error } else { error.noting(note(&skipped)) });
            }
            match parse(&self.bytes, line) {
                Ok(Some(value)) => {
                    if !skipped.is_empty() {
                        report(format_args!("note: {}", note(&skipped)));
                    }
                    return Ok(value);
                }
                Ok(None) => count_blanks(&mut blanks, &self.bytes).map_err(|e| e.at(line))?,
                Err(error) => match fields::title(&self.bytes).filter(|_| skips_titles) {
                    None => return Err(error.at(line)),
                    Some(title) if skipped.len() == MAX_TITLES => {
                        let what = format!("data after at most {MAX_TITLES} title lines");
                        return Err(Error::expected(what, &title).at(line));
                    }
                    Some(title) => skipped.push(format!("{line}: {}", quoted(&title))),
                },
            }
        }
    }

    /// Returns whether this is the first read. Before that, the reader does not touch stdin.
    fn begin(&mut self) -> Result<bool> {
        if self.last.is_none() {
            self.source.decode().map_err(|error| error.at(self.source.line))?;
        }
        Ok(self.last.is_none())
    }

    /// The line where unread input starts, if there is any besides a closing Markdown fence.
    pub(super) fn surplus(&mut self) -> Option<LineNumber> {
        if self.last.is_none() || self.source.is_taken() {
            return None;
        }
        let mut blanks = 0;
        // An interactor may send nothing more, so only a line that has begun is read.
        while !self.may_be_interactive || self.source.next.is_some() {
            let line = self.source.line;
            match self.source.read_line(&mut self.bytes) {
                Ok(false) => break,
                Ok(true) if is_filler(&self.bytes) => {
                    count_blanks(&mut blanks, &self.bytes).ok()?
                }
                _ => return Some(line),
            }
        }
        None
    }

    fn token(&mut self) -> Result<&str> {
        self.begin()?;
        let line = self.source.read_token(&mut self.bytes).map_err(|e| e.at(self.source.line))?;
        self.last = Some(line);
        fields::text(&self.bytes).map_err(|error| error.at(line))
    }
}

impl proconio::source::Source<io::Empty> for Tokens<'_> {
    fn next_token(&mut self) -> Option<&str> {
        Some(self.0.token().unwrap_or_else(|error| error.stop())).filter(|token| !token.is_empty())
    }

    fn next_token_unwrap(&mut self) -> &str {
        let line = self.0.source.line;
        self.next_token().unwrap_or_else(|| Error::missing("a token").at(line).stop())
    }

    fn is_empty(&mut self) -> bool {
        let has_more = self.0.begin().and_then(|_| self.0.source.skip_spaces());
        !has_more.unwrap_or_else(|error| error.at(self.0.source.line).stop())
    }
}
