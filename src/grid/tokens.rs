//! The tokens of one line, however it was typed, as a source for proconio's `input!`.

use std::fmt::Display;
use std::io::{self, BufRead};
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::{RuntimeReadable, Source};

use super::{Error, Result};

/// A space for every separator, and ASCII for its full-width form.
pub fn plain(char: char) -> char {
    match char {
        '\u{FF01}'..='\u{FF5E}' => plain(char::from((char as u32 - 0xFEE0) as u8)),
        ',' | ';' | '\u{200B}' | '\u{FEFF}' => ' ',
        _ if char.is_whitespace() => ' ',
        _ => char,
    }
}

/// `text` as tokens with spaces between them.
pub fn normalise(text: &str) -> String {
    let mut tokens = String::with_capacity(text.len());
    tokens.extend(text.chars().map(plain).skip_while(|&char| char == ' '));
    tokens.truncate(tokens.trim_ascii_end().len());
    tokens
}

/// The tokens of one line; there is at least one.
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
