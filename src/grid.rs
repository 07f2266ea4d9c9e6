//! Square grids, and the checked input they are read from.
//!
//! Data goes one way: bytes, UTF-8 (`decode`), plain lines (`lines`), tokens ([`Line`]), values.
//! Every mistake in the input becomes an [`Error`] that names its line.
//!
//! ```
//! use grid_solvers::grid::{Grid, Number, Reader};
//! use proconio::input;
//!
//! let mut reader = Reader::new("Sample 1\r\n2\r\n1, 2\r\n3, 4".as_bytes())?;
//! let side = reader.line("the side", |line| {
//!     input! { from line, side: with Number("a side", 1..=9) }
//!     side
//! })?;
//! let grid = Grid::numbers(&mut reader, side, 1..=4)?;
//! assert_eq!(grid[(1, 0)], 3);
//! # Ok::<(), grid_solvers::grid::Error>(())
//! ```

mod decode;
mod error;
mod layouts;
mod line;
mod lines;
mod reader;
mod run;
mod scan;

use std::ops::Index;

pub use error::{Error, Result};
pub use layouts::Symbol;
pub use line::{Line, LineNumber, Number};
pub use reader::Reader;
pub use run::{Output, report, run};

/// A square of cells, indexed by `(row, column)` from zero.
#[derive(Debug, PartialEq, Eq)]
pub struct Grid<T> {
    side: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// The number of rows, and of columns.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Every cell, in row-major order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The cells of one row. Panics if there is no such row.
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row * self.side..][..self.side]
    }
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.row(row)[column]
    }
}
