//! The input a line at a time.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::Source;

use super::fields::{self, normalise};
use super::lines::{Lines, RawLine};
use super::titles::starts_as_data;
use super::{Error, Line, LineNumber, Result};

const MAX_BLANK_LINES: usize = 1_000_000;

/// Hands out the lines of the data, and puts their numbers on errors.
///
/// Blank lines are skipped. So are [titles](Self::skip_titles) above the data, with a note.
pub struct Reader {
    pub(super) lines: Lines,
    /// The last line that was read. Titles can only come before the first.
    pub(super) last: Option<LineNumber>,
    /// Whether more input may come only in reply to output.
    pub(super) may_be_interactive: bool,
    /// What `peek` lends out.
    peeked: Option<String>,
}

impl Reader {
    /// A reader of `source`, which may be UTF-8, or UTF-16 with a BOM.
    pub fn new(source: impl Read + 'static) -> Result<Self> {
        let lines = Lines::new(source)?;
        Ok(Self { lines, last: None, may_be_interactive: false, peeked: None })
    }

    /// Reads a line that holds one number within `range`.
    pub fn number<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display + Copy,
    {
        self.numbers([name], range).map(|[number]| number)
    }

    /// Reads a line that holds a number for each of `names`, all within `range`.
    pub fn numbers<T, const N: usize>(
        &mut self,
        names: [&str; N],
        range: RangeInclusive<T>,
    ) -> Result<[T; N]>
    where
        T: FromStr + PartialOrd + Display + Copy,
    {
        if let Some(line) = self.lines.current()?
            && let Some(numbers) = fields::tidy_numbers(line.saved, &range)
        {
            self.last = Some(line.number);
            self.lines.advance();
            return Ok(numbers);
        }
        let what = || names.join(" and ");
        let is_number = |field: &str| field.parse::<T>().is_ok();
        self.skip_titles_unless(&|text| text.split_whitespace().all(is_number), &what)?;
        self.read(what, |line| {
            let Some((_, text)) = numbered_fields(line)? else { return Ok(None) };
            let mut fields = text.split_ascii_whitespace();
            let mut numbers = [*range.start(); N];
            for (number, name) in numbers.iter_mut().zip(names) {
                *number = fields::number(name, &range, fields.next().unwrap_or(""))?;
            }
            fields::end(fields.next()).map(|()| Some(numbers))
        })
    }

    /// Reads a line as it was typed, without the white space around it. It is never a title.
    pub fn text(&mut self, what: impl Display) -> Result<String> {
        let text = |line: &RawLine| match line.text()?.trim() {
            "" => Ok(None),
            text if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(Error::expected(format_args!("{what} in UTF-8"), text))
            }
            text => Ok(Some(text.into())),
        };
        self.read(|| what.to_string(), text)
    }

    /// Gives the next line to `parse`, which must use all of it. `what` names a missing line.
    ///
    /// As the first read, it takes a line that begins like a number or a border. For input that
    /// begins with a word, use [`tokens`](Self::tokens).
    pub fn line<T>(
        &mut self,
        what: impl Display,
        parse: impl FnOnce(&mut Line) -> Result<T>,
    ) -> Result<T> {
        let what = || what.to_string();
        self.skip_titles_unless(&starts_as_data, &what)?;
        let (number, text) = self.read(what, numbered_fields)?;
        let mut line = Line { text, taken: 0 };
        let value = parse(&mut line).map_err(|error| error.at(number))?;
        fields::end(line.next_token()).map_err(|error| error.at(number))?;
        Ok(value)
    }

    /// The text that a coming [`line`](Self::line) would get (0 is the next one). No later read is
    /// changed by it.
    pub fn peek(&mut self, index: usize) -> Result<Option<&str>> {
        let start = self.lines.cursor;
        self.lines.is_looking_ahead = true;
        let found = self.pass_titles(&starts_as_data).and_then(|_| self.look(index));
        self.lines.is_looking_ahead = false;
        self.lines.cursor = start;
        self.peeked = found?.map(|(_, text)| text);
        Ok(self.peeked.as_deref())
    }

    /// Reads the next line in which `parse` finds something. `what` names a missing line.
    pub(super) fn read<T>(
        &mut self,
        what: impl Fn() -> String,
        mut parse: impl FnMut(&RawLine) -> Result<Option<T>>,
    ) -> Result<T> {
        let found = self.find(|line| Ok(parse(line).transpose()))?;
        let number = self.lines.cursor.number;
        self.last = Some(number);
        self.lines.advance();
        found.unwrap_or_else(|| Err(Error::missing(&what()))).map_err(|error| error.at(number))
    }

    /// Moves to the next line in which `parse` finds something, and leaves that line unread.
    #[inline]
    pub(super) fn find<T>(
        &mut self,
        mut parse: impl FnMut(&RawLine) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for _ in 0..=MAX_BLANK_LINES {
            let Some(line) = self.lines.current()? else { return Ok(None) };
            if let Some(found) = parse(&line).map_err(|error| error.at(line.number))? {
                return Ok(Some(found));
            }
            self.lines.advance();
        }
        let message = format!("more than {MAX_BLANK_LINES} blank lines in a row");
        Err(Error::input(message).at(self.lines.cursor.number))
    }

    /// Moves past `count` lines that hold fields, and gives the next such line, still unread.
    pub(super) fn look(&mut self, count: usize) -> Result<Option<(LineNumber, String)>> {
        for _ in 0..count {
            if self.find(numbered_fields)?.is_none() {
                break;
            }
            self.lines.advance();
        }
        self.find(numbered_fields)
    }

    /// Where unread input starts, if there is any besides a closing Markdown fence.
    pub(super) fn surplus(&mut self) -> Option<LineNumber> {
        if self.may_be_interactive {
            self.lines.source = Box::new(io::empty());
        }
        let mut next = self.look(0);
        if matches!(&next, Ok(Some((_, text))) if text.trim_matches(['`', '~']).is_empty()) {
            next = self.look(1);
        }
        (!matches!(next, Ok(None))).then_some(self.lines.cursor.number)
    }
}

fn numbered_fields(line: &RawLine) -> Result<Option<(LineNumber, String)>> {
    let text = normalise(line)?;
    Ok((!text.is_empty()).then_some((line.number, text)))
}
