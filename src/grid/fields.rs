//! The fields of one line, however it was typed, as a source for proconio's `input!`.

use std::fmt::Display;
use std::io::{self, BufRead};
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::{RuntimeReadable, Source};

use super::lines::RawLine;
use super::{Error, Result, scan};

/// A space for every separator, and ASCII for its full-width form and for the minus sign.
pub fn plain(char: char) -> char {
    match char {
        '\u{FF01}'..='\u{FF5E}' => plain(char::from((char as u32 - 0xFEE0) as u8)),
        '\u{2212}' => '-',
        ',' | ';' => ' ',
        _ if is_space(char) => ' ',
        _ => char,
    }
}

/// White space, and the two characters of no width that pages and editors leave in a text.
pub fn is_space(char: char) -> bool {
    char.is_whitespace() || matches!(char, '\u{200B}' | '\u{FEFF}')
}

/// The line's fields with spaces between them. It is empty for a blank line.
pub fn normalise(line: &RawLine) -> Result<String> {
    let mut fields = String::with_capacity(line.saved.len());
    fields.extend(line.text()?.chars().map(plain).skip_while(|&char| char == ' '));
    fields.truncate(fields.trim_ascii_end().len());
    Ok(fields)
}

/// The fields of one line; there is at least one.
///
/// Read numbers `with` [`Number`]: proconio's plain types panic on bad input.
pub struct Line {
    pub(super) text: String,
    pub(super) taken: usize,
}

impl Source<io::Empty> for Line {
    fn next_token(&mut self) -> Option<&str> {
        let rest = self.text[self.taken..].trim_ascii_start();
        let token = rest.split_ascii_whitespace().next()?;
        self.taken = self.text.len() - rest.len() + token.len();
        Some(token)
    }

    fn is_empty(&mut self) -> bool {
        self.taken == self.text.len()
    }
}

/// What a number is called and where it must lie, for `input!`.
///
/// `row: with Number("a row", 1..=9)` makes `row` a [`Result`].
pub struct Number<T>(pub &'static str, pub RangeInclusive<T>);

impl<T: FromStr + PartialOrd + Display> RuntimeReadable for Number<T> {
    type Output = Result<T>;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Result<T> {
        number(self.0, &self.1, source.next_token().unwrap_or(""))
    }
}

pub fn number<T>(name: &str, range: &RangeInclusive<T>, token: &str) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    let (low, high) = (range.start(), range.end());
    let number = token.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| Error::expected(format_args!("{name} from {low} to {high}"), token))
}

/// The numbers of a line that holds just these, within `range` and with one space between them.
#[inline]
pub fn tidy_numbers<T, const N: usize>(mut text: &str, range: &RangeInclusive<T>) -> Option<[T; N]>
where
    T: FromStr + PartialOrd + Copy,
{
    let mut numbers = [*range.start(); N];
    for number in &mut numbers {
        let (field, rest) = text.split_at_checked(scan::length_above(b' ', text.as_bytes()))?;
        *number =
            field.parse().ok().filter(|number| !field.is_empty() && range.contains(number))?;
        text = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
    }
    (N > 0 && text.is_empty()).then_some(numbers)
}

/// Refuses a field that stands where the line should end.
pub fn end(extra: Option<&str>) -> Result<()> {
    extra.map_or(Ok(()), |extra| Err(Error::expected("the end of the line", extra)))
}
