//! The ways a grid is written. Each turns one line into cells, and `Grid::read` does the rest.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::decode::MAX_INPUT_MIB;
use super::lines::RawLine;
use super::tokens::{self, normalise, plain};
use super::{Error, Grid, LineNumber, Reader, Result, scan};

/// The bytes that a row may take for each cell, where that is more than the usual line limit.
const MAX_CELL: usize = 64;

/// A one-character cell, and where it stood.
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
        let grid = Self::reserve(reader, height, width)?;
        reader.skip_titles("a row of numbers")?;
        grid.read(reader, height, |line, cells| {
            if !scan::integers(&line.bytes, &range, cells) {
                for token in normalise(&line.text()?).split_ascii_whitespace() {
                    cells.push(tokens::number("a value", &range, token)?);
                }
            }
            Ok(())
        })
    }
}

impl Grid<u16> {
    /// [`Grid::values`] for a square.
    pub fn numbers(reader: &mut Reader, side: usize, range: RangeInclusive<u16>) -> Result<Self> {
        Self::values(reader, side, side, range)
    }
}

impl Grid<char> {
    /// Reads `height` rows of `width` characters from `alphabet`. Separators that are not in it
    /// may stand between them. No row is taken for a title.
    pub fn chars(reader: &mut Reader, height: usize, width: usize, alphabet: &str) -> Result<Self> {
        let what = format!("one of {alphabet:?}");
        Self::reserve(reader, height, width)?.read(reader, height, |line, cells| {
            for typed in line.text()?.chars() {
                match (typed, plain(typed)) {
                    (char, _) | (_, char) if alphabet.contains(char) => cells.push(char),
                    (_, ' ') => {}
                    _ => return Err(Error::expected(&what, &typed.to_string())),
                }
            }
            Ok(())
        })
    }
}

impl Grid<Symbol> {
    /// Reads `side` rows of `side` ASCII letters and digits, with or without spaces between.
    /// Titles are skipped as by [`Reader::line`].
    pub fn symbols(reader: &mut Reader, side: usize) -> Result<Self> {
        reader.peek(0)?;
        Self::reserve(reader, side, side)?.read(reader, side, |raw, cells| {
            for char in unspaced(&raw.text()?).chars() {
                if !char.is_ascii_alphanumeric() {
                    return Err(Error::expected("a digit or a letter", &char.to_string()));
                }
                let line = raw.number;
                cells.push(Symbol { char, line });
            }
            Ok(())
        })
    }
}

impl Grid<u8> {
    /// Reads `side` rows of digits such as `|5|7|0|`, each between two `+-+-+-+` borders.
    pub fn boxed(reader: &mut Reader, side: usize) -> Result<Self> {
        let mut grid = Self::reserve(reader, side, side)?;
        let border = "+-".repeat(side) + "+";
        let what = format!("the border {border}");
        let read_border = |reader: &mut Reader| {
            reader.line(&what, |line| match unspaced(&std::mem::take(&mut line.text)) {
                text if text == border => Ok(()),
                text => Err(Error::expected(&what, &text)),
            })
        };
        reader.skip_titles(&what)?;
        read_border(reader)?;
        for _ in 0..side {
            grid =
                grid.read(reader, 1, |line, cells| boxed_row(&unspaced(&line.text()?), cells))?;
            read_border(reader)?;
        }
        Ok(grid)
    }
}

fn boxed_row(text: &str, cells: &mut Vec<u8>) -> Result<()> {
    let inside = match text.strip_prefix('|').and_then(|t| t.strip_suffix('|')) {
        Some(inside) => inside,
        None if text.is_empty() => return Ok(()),
        None => return Err(Error::expected("a row with | at both ends", text)),
    };
    for cell in inside.split('|') {
        match cell.as_bytes() {
            [digit @ b'0'..=b'9'] => cells.push(digit - b'0'),
            _ => return Err(Error::expected("one digit", &format!("|{cell}|"))),
        }
    }
    Ok(())
}

fn unspaced(text: &str) -> String {
    normalise(text).replace(' ', "")
}

impl<T> Grid<T> {
    /// A grid with room for its cells. No input could fill one with more cells than it has bytes.
    fn reserve(reader: &mut Reader, height: usize, width: usize) -> Result<Self> {
        let (mut cells, count) = (Vec::new(), height.saturating_mul(width));
        if count.max(height).max(width) > MAX_INPUT_MIB << 20
            || cells.try_reserve_exact(count).is_err()
        {
            let message = format!("a grid of {height} x {width} is too large to hold");
            return Err(Error::input(message).at(reader.lines.number));
        }
        reader.lines.max_mib = 1 + width / ((1 << 20) / MAX_CELL);
        Ok(Self { height, width, cells })
    }

    /// Reads the next `rows` rows. `parse` adds a line's cells, and adds none for a blank line.
    fn read(
        mut self,
        reader: &mut Reader,
        rows: usize,
        mut parse: impl FnMut(&RawLine, &mut Vec<T>) -> Result<()>,
    ) -> Result<Self> {
        let end = self.cells.len() + rows * self.width;
        while self.cells.len() < end {
            let start = self.cells.len();
            let row = start / self.width + 1;
            let line = reader.next_raw(format_args!("row {row} of {}", self.height))?;
            parse(&line, &mut self.cells).map_err(|error| error.at(line.number))?;
            let length = self.cells.len() - start;
            if length != 0 && length != self.width {
                return Err(Error::row_length(self.width, length).at(line.number));
            }
        }
        Ok(self)
    }
}
