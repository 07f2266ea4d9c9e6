//! The input a line at a time, and the titles above the data.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::Read;
use std::mem;
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::Source;

use super::decode::MAX_INPUT_MIB;
use super::lines::{Lines, RawLine};
use super::tokens::{self, normalise};
use super::{Error, Line, LineNumber, Result};

const MAX_TITLES: usize = 10;

/// Hands out the lines of the data, and puts their numbers on errors. Blank lines are skipped.
pub struct Reader {
    pub(super) lines: Lines,
    /// Lines that were looked at but are still unread, each with its tokens.
    ahead: VecDeque<(RawLine, String)>,
    /// How many titles were skipped; `None` once the data has begun.
    titles: Option<usize>,
}

impl Reader {
    /// A reader of `source`, which may be UTF-8, or UTF-16 with a BOM.
    pub fn new(source: impl Read + 'static) -> Result<Self> {
        let (lines, ahead, titles) = (Lines::new(source)?, VecDeque::new(), Some(0));
        Ok(Self { lines, ahead, titles })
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
        let what = names.join(" and ");
        self.skip_titles(&what)?;
        self.line(what, |line| {
            let mut numbers = [*range.start(); N];
            for (number, name) in numbers.iter_mut().zip(names) {
                *number = tokens::number(name, &range, line.next_token().unwrap_or(""))?;
            }
            Ok(numbers)
        })
    }

    /// Reads a line as it was typed, without the white space around it. It is never a title.
    pub fn text(&mut self, what: impl Display) -> Result<String> {
        self.lines.max_mib = MAX_INPUT_MIB;
        loop {
            let line = self.next_raw(&what)?;
            let (number, text) = (line.number, line.text());
            match text.map_err(|error| error.at(number))?.trim() {
                "" => {}
                text if text.contains(char::REPLACEMENT_CHARACTER) => {
                    return Err(Error::expected(format_args!("{what} in UTF-8"), text).at(number));
                }
                text => return Ok(text.into()),
            }
        }
    }

    /// Gives the next line to `parse`, which must use all of it. `what` names a missing line.
    ///
    /// The data starts at the first line that begins with a digit, `+`, `-` or `|`.
    pub fn line<T>(
        &mut self,
        what: impl Display,
        parse: impl FnOnce(&mut Line) -> Result<T>,
    ) -> Result<T> {
        self.peek(0)?;
        let text = self.ahead.front_mut().map(|(_, text)| mem::take(text)).unwrap_or_default();
        let (mut line, number) = (Line { text, taken: 0 }, self.next_raw(what)?.number);
        let value = parse(&mut line).and_then(|value| match line.next_token() {
            Some(extra) => Err(Error::expected("the end of the line", extra)),
            None => Ok(value),
        });
        value.map_err(|error| error.at(number))
    }

    /// The text that a coming [`line`](Self::line) will get (0 is the next one). It stays unread.
    pub fn peek(&mut self, index: usize) -> Result<Option<&str>> {
        self.skip(starts_as_title)?;
        Ok(self.look(index)?.map(|(_, text)| text))
    }

    /// Skips what may stand above a number or a border, `1. Sample` and `-----` included.
    /// Reads of those do this themselves. `what` names the data, if only titles come.
    pub fn skip_titles(&mut self, what: impl Display) -> Result<()> {
        match self.skip(is_title)? {
            Some((line, title)) if self.ahead.is_empty() => Err(Error::expected(what, &title)
                .noting("every line was taken for a title")
                .at(line.number)),
            _ => Ok(()),
        }
    }

    /// Drops the titles, unless the data has begun, and gives the first of them.
    fn skip(&mut self, is_title: fn(&str) -> bool) -> Result<Option<(RawLine, String)>> {
        let mut first = None;
        while let Some(titles) = self.titles
            && let Some((number, text)) = self.look(0)?.filter(|(_, text)| is_title(text))
        {
            if titles == MAX_TITLES {
                let what = format!("data after at most {MAX_TITLES} title lines");
                return Err(Error::expected(what, text).at(number));
            }
            self.titles = Some(titles + 1);
            first = first.or(self.ahead.pop_front());
        }
        Ok(first)
    }

    /// The next line, even if it has only separators. `what` names a missing one.
    pub(super) fn next_raw(&mut self, what: impl Display) -> Result<RawLine> {
        self.titles = None;
        let line = match self.ahead.pop_front() {
            Some((line, _)) => Some(line),
            None => self.lines.read()?,
        };
        line.ok_or_else(|| {
            let message = format!("expected {what}, found the end of the input");
            Error::input(message).at(self.lines.number)
        })
    }

    /// Where unread input starts, if there is any besides a closing Markdown fence.
    pub(super) fn surplus(&mut self) -> Option<LineNumber> {
        let mut start = || -> Result<_> {
            let is_fence = |text: &str| text.bytes().all(|b| b == b'`' || b == b'~');
            let fences = usize::from(self.peek(0)?.is_some_and(is_fence));
            Ok(self.look(fences)?.map(|(number, _)| number))
        };
        start().unwrap_or(Some(self.lines.number))
    }

    /// The number and the tokens of a coming line that has any, read ahead if need be.
    fn look(&mut self, index: usize) -> Result<Option<(LineNumber, &str)>> {
        while self.ahead.len() <= index
            && let Some(line) = self.lines.read()?
        {
            let text = normalise(&line.text().map_err(|error| error.at(line.number))?);
            self.ahead.extend((!text.is_empty()).then_some((line, text)));
        }
        Ok(self.ahead.get(index).map(|(line, text)| (line.number, &**text)))
    }
}

fn starts_as_title(text: &str) -> bool {
    !matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'|', ..])
}

/// A word has two letters or more, or is not in ASCII. So `1e5` and `3 x` are mistakes, not titles.
fn is_title(text: &str) -> bool {
    let is_word =
        |run: &str| !run.is_ascii() || run.len() > 1 && run.chars().all(char::is_alphabetic);
    match text.as_bytes() {
        [b'0'..=b'9', ..] => text.split(|c: char| !c.is_alphanumeric()).any(is_word),
        [b'-', b'-', ..] => text.bytes().all(|byte| byte == b'-'),
        _ => starts_as_title(text),
    }
}
