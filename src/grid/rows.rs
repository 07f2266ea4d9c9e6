//! The text formats of a grid. Each parses one line into cells, and `Grid::read` does the rest.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::fields::{self, is_separator, narrow, narrowed, split};
use super::reader::Titles;
use super::{Error, Grid, LineNumber, Reader, Result, scan};

/// A larger grid is refused before any of it is read.
const MAX_CELLS: usize = 1 << 28;

/// The bytes of the longest `i64` and a few spaces. A longer line is not scanned as a whole.
const MAX_CELL_BYTES: usize = 24;

/// A one-character cell, with its line number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// An ASCII letter or digit.
    pub char: char,
    /// Its line in the user's file.
    pub line: LineNumber,
}

impl<T: TryFrom<i64> + FromStr + PartialOrd + Display + Copy> Grid<T> {
    /// Reads `height` rows of `width` separated integers, each within `range`.
    pub fn values(
        reader: &mut Reader,
        height: usize,
        width: usize,
        range: RangeInclusive<T>,
    ) -> Result<Self> {
        Self::read(reader, height, width, Titles::Skipped, |line, _, cells| {
            if line.len() / MAX_CELL_BYTES > width || !scan::integers(line, &range, cells) {
                for field in split(&narrowed(fields::text(line)?)).take(width + 1) {
                    cells.push(fields::number("a value", &range, field)?);
                }
            }
            Ok(())
        })
    }
}

impl Grid<char> {
    /// Reads `height` rows of `width` characters from `alphabet`. Separators that are not in it may
    /// appear between them. No row is skipped as a title.
    pub fn chars(reader: &mut Reader, height: usize, width: usize, alphabet: &str) -> Result<Self> {
        let mut is_letter = [false; 256];
        for byte in alphabet.bytes().filter(u8::is_ascii) {
            is_letter[usize::from(byte)] = true;
        }
        let cell = |typed: char| match [typed, narrow(typed)] {
            [char, _] | [_, char] if alphabet.contains(char) => Some(Ok(char)),
            [_, char] if is_separator(char) => None,
            _ => Some(Err(Error::expected(format!("one of {alphabet:?}"), &typed.to_string()))),
        };
        Self::read(reader, height, width, Titles::Data, |line, _, cells| {
            if line.len() == width && scan::all(line, |byte| is_letter[usize::from(byte)]) {
                cells.extend(line.iter().copied().map(char::from));
                return Ok(());
            }
            for cell in fields::text(line)?.chars().filter_map(cell).take(width + 1) {
                cells.push(cell?);
            }
            Ok(())
        })
    }
}

impl Grid<Symbol> {
    /// Reads `side` rows of `side` ASCII letters and digits, with or without spaces between.
    pub fn symbols(reader: &mut Reader, side: usize) -> Result<Self> {
        Self::read(reader, side, side, Titles::Skipped, |bytes, line, cells| {
            let chars = fields::text(bytes)?.chars().map(narrow);
            for char in chars.filter(|&char| !is_separator(char)).take(side + 1) {
                if !char.is_ascii_alphanumeric() {
                    return Err(Error::expected("a digit or a letter", &char.to_string()));
                }
                cells.push(Symbol { char, line });
            }
            Ok(())
        })
    }
}

impl Display for Grid<Symbol> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.map(|symbol| symbol.char).fmt(f)
    }
}

impl<T> Grid<T> {
    /// Reads the rows. `parse` adds a line's cells, and adds none for a blank line.
    fn read(
        reader: &mut Reader,
        height: usize,
        width: usize,
        titles: Titles,
        mut parse: impl FnMut(&[u8], LineNumber, &mut Vec<T>) -> Result<()>,
    ) -> Result<Self> {
        let count = height.saturating_mul(width);
        let mut cells = Vec::new();
        if count.max(height).max(width) > MAX_CELLS || cells.try_reserve_exact(count).is_err() {
            let error = Error::input(format!("a grid of {height} x {width} is too large"));
            return Err(error.at(reader.last.unwrap_or(LineNumber(1))));
        }
        while cells.len() < count {
            let start = cells.len();
            let what = || format!("row {} of {height}", start / width + 1);
            reader.read(&what, titles, |line, number| {
                // Remove any cells that were parsed from a title.
                cells.truncate(start);
                parse(line, number, &mut cells)?;
                match cells.len() - start {
                    0 => Ok(None),
                    length if length < width => Err(Error::row_length(width, length)),
                    length if length > width => Err(Error::row_length(width, "a longer one")),
                    _ => Ok(Some(())),
                }
            })?;
        }
        Ok(Self { height, width, cells })
    }
}
