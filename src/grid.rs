//! Grids, and the checked input they are read from.
//!
//! Data goes one way: bytes, UTF-8 (`decode`), numbered lines (`lines`), then a line's `tokens` or
//! a grid's rows (`layouts`). Every mistake in the input becomes an [`Error`] that names its line.
//!
//! ```
//! use grid_solvers::grid::{Grid, Reader};
//!
//! let mut reader = Reader::new("Sample 1\r\n2 3\r\n1, 2, 3\r\n4, -5, 6".as_bytes())?;
//! let [height, width] = reader.numbers(["H", "W"], 1..=9)?;
//! let grid = Grid::values(&mut reader, height, width, -9..=9)?;
//! assert_eq!(grid.find(&-5), Some((1, 1)));
//! # Ok::<(), grid_solvers::grid::Error>(())
//! ```

mod decode;
mod error;
mod layouts;
mod lines;
mod print;
mod reader;
mod run;
mod scan;
mod tokens;

use std::ops::{Index, IndexMut};

pub use error::{Error, Result};
pub use layouts::Symbol;
pub use lines::LineNumber;
pub use print::write_rows;
pub use reader::Reader;
pub use run::{Output, report, run};
pub use tokens::{Line, Number};

/// A row and a column, from zero.
type Cell = (usize, usize);

/// A rectangle of cells, indexed by `(row, column)` from zero. An index outside it panics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell. Like `vec!`, it panics if no memory could hold it.
    pub fn filled(height: usize, width: usize, value: T) -> Self
    where
        T: Clone,
    {
        let cells = vec![value; height.saturating_mul(width)];
        Self { height, width, cells }
    }

    /// The grid of rows that plain `input!` read. They must have one length.
    pub fn from_rows(rows: Vec<Vec<T>>) -> Result<Self> {
        let (height, width) = (rows.len(), rows.first().map_or(0, Vec::len));
        if let Some((row, number)) = rows.iter().zip(1..).find(|(row, _)| row.len() != width) {
            return Err(Error::row_length(width, row.len()).noting(format_args!("row {number}")));
        }
        let cells = rows.into_iter().flatten().collect();
        Ok(Self { height, width, cells })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height, for a grid that is square.
    pub fn side(&self) -> usize {
        self.height
    }

    /// Every cell, in row-major order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The cells of one row.
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row.saturating_mul(self.width)..][..self.width]
    }

    /// The first cell that holds `value`, in row-major order.
    pub fn find(&self, value: &T) -> Option<Cell>
    where
        T: PartialEq,
    {
        let row = (0..self.height).find(|&row| self.row(row).contains(value))?;
        Some((row, self.row(row).iter().position(|cell| cell == value)?))
    }

    /// The cells above, left of, right of and below a cell, as far as the grid has them.
    pub fn neighbours(&self, (row, column): Cell) -> impl Iterator<Item = Cell> + use<T> {
        let (height, width) = (self.height, self.width);
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let sides = [(up, column), (row, left), (row, column + 1), (row + 1, column)];
        sides.into_iter().filter(move |&(r, c)| r < height && c < width)
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, (row, column): Cell) -> &T {
        &self.row(row)[column]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, (row, column): Cell) -> &mut T {
        &mut self.cells[row.saturating_mul(self.width)..][..self.width][column]
    }
}
