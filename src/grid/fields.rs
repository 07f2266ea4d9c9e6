//! Splits a line into fields, accepting the separators and characters that people type.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead};
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::{RuntimeReadable, Source};

use super::{Error, Result};

/// Only this many bytes of a line are used to decide whether it is a title.
const TITLE_BYTES: usize = 1000;

/// The fields of one line, as a source for `input!`. There is at least one.
///
/// Read numbers `with` [`Number`]: proconio's plain types panic on bad input.
pub struct Line {
    pub(super) text: String,
    pub(super) taken: usize,
}

/// What a number is called and where it must be, for `input!`.
///
/// `row: with Number("a row", 1..=9)` makes `row` a [`Result`].
pub struct Number<T>(pub &'static str, pub RangeInclusive<T>);

impl Line {
    /// Takes the remaining fields, with nothing between them.
    pub fn joined(&mut self) -> String {
        let start = std::mem::replace(&mut self.taken, self.text.len());
        split(&self.text[start..]).collect()
    }
}

impl Source<io::Empty> for Line {
    fn next_token(&mut self) -> Option<&str> {
        let rest = self.text[self.taken..].trim_start_matches(is_separator);
        let field = split(rest).next()?;
        self.taken = self.text.len() - rest.len() + field.len();
        Some(field)
    }

    fn is_empty(&mut self) -> bool {
        split(&self.text[self.taken..]).next().is_none()
    }
}

impl<T: FromStr + PartialOrd + Display> RuntimeReadable for Number<T> {
    type Output = Result<T>;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Result<T> {
        number(self.0, &self.1, source.next_token().unwrap_or(""))
    }
}

pub fn number<T>(name: &str, range: &RangeInclusive<T>, field: &str) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    let (low, high) = (range.start(), range.end());
    let number = field.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| Error::expected(format_args!("{name} from {low} to {high}"), field))
}

/// A number for each of `names`, or `None` if there is no field at all.
pub fn numbers<'a, T, const N: usize>(
    names: [&str; N],
    range: &RangeInclusive<T>,
    fields: impl Iterator<Item = &'a str>,
) -> Result<Option<[T; N]>>
where
    T: FromStr + PartialOrd + Display + Copy,
{
    let mut fields = fields.peekable();
    if fields.peek().is_none() {
        return Ok(None);
    }
    let mut numbers = [*range.start(); N];
    for (value, name) in numbers.iter_mut().zip(names) {
        *value = number(name, range, fields.next().unwrap_or(""))?;
    }
    end(fields.next()).map(|()| Some(numbers))
}

/// Returns an error if there is an extra field at the end of the line.
pub fn end(extra: Option<&str>) -> Result<()> {
    extra.map_or(Ok(()), |extra| Err(Error::expected("the end of the line", extra)))
}

/// Whether a line contains a word, or begins like neither a number nor a border.
///
/// A word has at least two letters, or is not ASCII. So `1e5` and `3 x` are not titles.
pub fn is_title(line: &str) -> bool {
    let line = line.trim_start_matches(is_separator);
    let is_word =
        |run: &str| !run.is_ascii() || run.len() > 1 && run.chars().all(char::is_alphabetic);
    let is_number = line.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit());
    line.split(|c: char| !c.is_alphanumeric()).any(is_word)
        || !is_number && !line.starts_with(['+', '|'])
}

/// The start of a line, if it is a title. A title may be in any encoding but UTF-16.
pub fn title(line: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&line[..line.len().min(TITLE_BYTES)]);
    (is_title(&narrowed(&start)) && !line.contains(&0)).then(|| start.trim_matches(is_space).into())
}

/// Whether a line is blank or a closing Markdown fence.
pub fn is_filler(line: &[u8]) -> bool {
    let is_filling = |char| matches!(char, '`' | '~') || is_separator(narrow(char));
    text(line).is_ok_and(|text| text.chars().all(is_filling))
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|field| !field.is_empty())
}

pub fn is_separator(char: char) -> bool {
    matches!(char, ',' | ';') || is_space(char)
}

/// White space, Ctrl-Z, and the two zero-width characters that web pages and editors leave in a
/// text.
pub fn is_space(char: char) -> bool {
    char.is_whitespace() || matches!(char, '\x1A' | '\u{200B}' | '\u{FEFF}')
}

/// Converts a full-width character or the minus sign to ASCII.
pub fn narrow(char: char) -> char {
    match char {
        '\u{FF01}'..='\u{FF5E}' => char::from((char as u32 - 0xFEE0) as u8),
        '\u{2212}' => '-',
        _ => char,
    }
}

pub fn narrowed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() }
}

/// A line or a token as text.
#[inline]
pub fn text(bytes: &[u8]) -> Result<&str> {
    let fault = match str::from_utf8(bytes) {
        _ if bytes.contains(&0) => "contains NUL bytes, so it may be UTF-16 without a BOM",
        Err(_) => "is not in UTF-8",
        Ok(text) => return Ok(text),
    };
    Err(Error::input(format_args!("the input {fault} (save it as UTF-8)")))
}
