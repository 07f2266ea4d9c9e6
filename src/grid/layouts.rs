//! The three ways a grid is written: numbers, symbols, and digits in drawn boxes.

use std::ops::RangeInclusive;

use super::{Error, Grid, Line, LineNumber, Number, Reader, Result, scan};

/// A one-character cell, and where it stood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// An ASCII letter or digit.
    pub char: char,
    /// Its line in the user's file.
    pub line: LineNumber,
}

impl Grid<u16> {
    /// Reads `side` rows of `side` separated numbers, each within `range`.
    pub fn numbers(reader: &mut Reader, side: usize, range: RangeInclusive<u16>) -> Result<Self> {
        let value = Number("a value", range.clone());
        let mut grid = Self::with_side(side);
        for _ in 0..side {
            let fast = |line: &[u8]| scan::numbers(line, &range).filter(|row| row.len() == side);
            match reader.shortcut(fast)? {
                Some(row) => grid.cells.extend(row),
                None => grid.read_row(reader, |line| {
                    let tokens = line.take_rest().split_ascii_whitespace();
                    tokens.map(|token| value.parse(token)).collect()
                })?,
            }
        }
        Ok(grid)
    }
}

impl Grid<Symbol> {
    /// Reads `side` rows of `side` ASCII letters and digits, with or without spaces between.
    pub fn symbols(reader: &mut Reader, side: usize) -> Result<Self> {
        let mut grid = Self::with_side(side);
        for _ in 0..side {
            grid.read_row(reader, |row| {
                let line = row.number;
                let symbol = |char: char| match char.is_ascii_alphanumeric() {
                    true => Ok(Symbol { char, line }),
                    false => Err(Error::expected("a digit or a letter", &char.to_string())),
                };
                unspaced(row).chars().map(symbol).collect()
            })?;
        }
        Ok(grid)
    }
}

impl Grid<u8> {
    /// Reads `side` rows of digits such as `|5|7|0|`, each between two `+-+-+-+` borders.
    pub fn boxed(reader: &mut Reader, side: usize) -> Result<Self> {
        let border = "+-".repeat(side) + "+";
        let what = format!("the border {border}");
        let read_border = |reader: &mut Reader| {
            reader.line(&what, |line| match unspaced(line) {
                text if text == border => Ok(()),
                text => Err(Error::expected(&what, &text)),
            })
        };
        let digit = |cell: &str| match cell.as_bytes() {
            [digit @ b'0'..=b'9'] => Ok(digit - b'0'),
            _ => Err(Error::expected("one digit", &format!("|{cell}|"))),
        };
        let mut grid = Self::with_side(side);
        read_border(reader)?;
        for _ in 0..side {
            grid.read_row(reader, |line| {
                let text = unspaced(line);
                match text.strip_prefix('|').and_then(|t| t.strip_suffix('|')) {
                    Some(cells) => cells.split('|').map(digit).collect(),
                    None => Err(Error::expected("a row with | at both ends", &text)),
                }
            })?;
            read_border(reader)?;
        }
        Ok(grid)
    }
}

impl<T> Grid<T> {
    fn with_side(side: usize) -> Self {
        let cells = Vec::with_capacity(side * side);
        Self { side, cells }
    }

    fn read_row(
        &mut self,
        reader: &mut Reader,
        parse: impl FnOnce(&mut Line) -> Result<Vec<T>>,
    ) -> Result<()> {
        let (side, row) = (self.side, self.cells.len() / self.side + 1);
        reader.line(format_args!("row {row} of {side}"), |line| {
            let mut cells = parse(line)?;
            if cells.len() != side {
                let message = format!("expected a row of length {side}, found {}", cells.len());
                return Err(Error::input(message));
            }
            self.cells.append(&mut cells);
            Ok(())
        })
    }
}

fn unspaced(line: &mut Line) -> String {
    line.take_rest().replace(' ', "")
}
