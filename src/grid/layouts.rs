//! The ways a grid is written. Each turns one line into cells, and `Grid::read` does the rest.

use std::array;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::decode::MAX_INPUT_MIB;
use super::fields::{self, normalise, plain};
use super::lines::RawLine;
use super::{Error, Grid, LineNumber, Reader, Result, scan};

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
            if !scan::integers(line.saved.as_bytes(), &range, cells) {
                for field in normalise(line)?.split_ascii_whitespace() {
                    cells.push(fields::number("a value", &range, field)?);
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
        let is_letter: [bool; 256] =
            array::from_fn(|byte| byte < 0x80 && alphabet.contains(byte as u8 as char));
        Self::reserve(reader, height, width)?.read(reader, height, |line, cells| {
            if scan::all(line.saved.as_bytes(), |byte| is_letter[usize::from(byte)]) {
                cells.extend(line.saved.bytes().map(char::from));
                return Ok(());
            }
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
    pub fn symbols(reader: &mut Reader, side: usize) -> Result<Self> {
        let is_row = |text: &str| {
            let row = text.replace(' ', "");
            row.len() == side && row.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        reader.skip_titles_unless(&is_row, &|| "a row of symbols".into())?;
        Self::reserve(reader, side, side)?.read(reader, side, |raw, cells| {
            for char in unspaced(raw)?.chars() {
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

impl Display for Grid<Symbol> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Grid::from_fn(self.height, self.width, |cell| self[cell].char).fmt(f)
    }
}

impl Grid<u8> {
    /// Reads `side` rows of digits such as `|5|7|0|`, each between two `+-+-+-+` borders.
    pub fn boxed(reader: &mut Reader, side: usize) -> Result<Self> {
        let mut grid = Self::reserve(reader, side, side)?;
        let border = "+-".repeat(side) + "+";
        let what = format!("the border {border}");
        let read_border = |reader: &mut Reader| {
            let parse = |line: &RawLine| match unspaced(line)? {
                text if text.is_empty() => Ok(None),
                text if text == border => Ok(Some(())),
                text => Err(Error::expected(&what, &text)),
            };
            reader.read(|| what.clone(), parse)
        };
        reader.skip_titles(&what)?;
        read_border(reader)?;
        for _ in 0..side {
            grid = grid.read(reader, 1, |line, cells| boxed_row(&unspaced(line)?, cells))?;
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

fn unspaced(line: &RawLine) -> Result<String> {
    Ok(normalise(line)?.replace(' ', ""))
}

impl<T> Grid<T> {
    /// A grid with room for its cells. No input could fill one with more cells than it has bytes.
    fn reserve(reader: &Reader, height: usize, width: usize) -> Result<Self> {
        let mut cells = Vec::new();
        let count = height.saturating_mul(width);
        if count.max(height).max(width) > MAX_INPUT_MIB << 20
            || cells.try_reserve_exact(count).is_err()
        {
            let message = format!("a grid of {height} x {width} is too large to hold");
            return Err(Error::input(message).at(reader.last.unwrap_or(reader.lines.cursor.number)));
        }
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
            let what = || format!("row {row} of {}", self.height);
            reader.read(what, |line| {
                parse(line, &mut self.cells)?;
                match self.cells.len() - start {
                    0 => Ok(None),
                    length if length == self.width => Ok(Some(())),
                    length => Err(Error::row_length(self.width, length)),
                }
            })?;
        }
        Ok(self)
    }
}
