//! One line of input, as a source for proconio's `input!`.

use std::fmt::{self, Display};
use std::io::{self, BufRead};
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::{RuntimeReadable, Source};

use super::{Error, Result};

/// A line's place in the user's file, counted from 1. Displays as `line 21`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber(pub(super) usize);

impl Display for LineNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}", self.0)
    }
}

/// The tokens of one line; there is at least one.
///
/// Read numbers `with` [`Number`]: proconio's plain types panic on bad input.
pub struct Line {
    pub(super) number: LineNumber,
    text: String,
    taken: usize,
}

impl Line {
    pub(super) fn new(number: LineNumber, text: String) -> Self {
        Self {
            number,
            text,
            taken: 0,
        }
    }

    /// What is still unread.
    pub(super) fn rest(&self) -> &str {
        self.text[self.taken..].trim_ascii()
    }

    /// Reads all that is left.
    pub(super) fn take_rest(&mut self) -> &str {
        let start = std::mem::replace(&mut self.taken, self.text.len());
        self.text[start..].trim_ascii()
    }
}

impl Source<io::Empty> for Line {
    fn next_token(&mut self) -> Option<&str> {
        let rest = self.text[self.taken..].trim_ascii_start();
        let token = rest.split_ascii_whitespace().next()?;
        self.taken = self.text.len() - rest.len() + token.len();
        Some(token)
    }

    fn is_empty(&mut self) -> bool {
        self.rest().is_empty()
    }
}

/// What a number is called and where it must lie, for `input!`.
///
/// `row: with Number("a row", 1..=9)` makes `row` a [`Result`].
pub struct Number<T>(pub &'static str, pub RangeInclusive<T>);

impl<T: FromStr + PartialOrd + Display> Number<T> {
    pub(super) fn parse(&self, token: &str) -> Result<T> {
        let Self(name, range) = self;
        let (low, high) = (range.start(), range.end());
        let number = token.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| Error::expected(format_args!("{name} from {low} to {high}"), token))
    }
}

impl<T: FromStr + PartialOrd + Display> RuntimeReadable for Number<T> {
    type Output = Result<T>;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Result<T> {
        self.parse(source.next_token().unwrap_or(""))
    }
}
