//! A grid type, with checked and fast input and output around it.
//!
//! `source` splits bytes into lines or tokens, and the [`Reader`] parses them as `fields` or as the
//! `rows` of a grid. Bad input becomes an [`Error`] that names its line.

#![warn(missing_docs)]

mod error;
mod fields;
mod print;
mod reader;
mod rows;
mod run;
mod scan;
mod source;

use std::any::TypeId;
use std::fmt::{self, Debug, Display};
use std::ops::{Index, IndexMut};

pub use error::{Error, LineNumber, Result};
pub use fields::{Line, Number, is_title};
pub use print::write_rows;
pub use reader::{Reader, Tokens};
pub use rows::Symbol;
pub use run::{Output, report, run};

/// A row and a column, from zero.
pub type Cell = (usize, usize);

/// A move by so many rows down and columns to the right.
pub type Step = (isize, isize);

const SIDES: &[Step] = &[(-1, 0), (0, -1), (0, 1), (1, 0)];
const AROUND: &[Step] = &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// A rectangle of cells. An index outside it panics, at the caller's line.
#[derive(Clone, PartialEq, Eq)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value(cell)` in each cell. The calls come in row-major order.
    pub fn from_fn(height: usize, width: usize, value: impl FnMut(Cell) -> T) -> Self {
        Self { height, width, cells: positions(height, width).map(value).collect() }
    }

    /// The grid of rows that plain `input!` read. They must have one length.
    pub fn from_rows(rows: Vec<Vec<T>>) -> Result<Self> {
        let (height, width) = (rows.len(), rows.first().map_or(0, Vec::len));
        if let Some((row, number)) = rows.iter().zip(1..).find(|(row, _)| row.len() != width) {
            return Err(Error::row_length(width, row.len()).noting(format_args!("row {number}")));
        }
        Ok(Self { height, width, cells: rows.into_iter().flatten().collect() })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Every value, in row-major order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The values of one row. It panics if there is no such row.
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        let Self { height, width, cells } = self;
        assert!(row < *height, "row {row} is outside a grid of {height} x {width}");
        &cells[row * width..][..*width]
    }

    /// What a cell contains, if it is inside the grid.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.step(cell, (0, 0)).map(|cell| &self[cell])
    }

    /// Every cell, in row-major order.
    pub fn positions(&self) -> impl Iterator<Item = Cell> + use<T> {
        positions(self.height, self.width)
    }

    /// The cell that a move leads to, if it is inside the grid.
    pub fn step(&self, cell: Cell, by: Step) -> Option<Cell> {
        step(self.height, self.width, cell, by)
    }

    /// The cells above, left of, right of and below a cell, as far as the grid has them.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<T> {
        let Self { height, width, .. } = *self;
        SIDES.iter().filter_map(move |&by| step(height, width, cell, by))
    }

    /// The cells that touch a cell at a side or a corner, in row-major order. There are up to
    /// eight.
    pub fn neighbours8(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<T> {
        let Self { height, width, .. } = *self;
        AROUND.iter().filter_map(move |&by| step(height, width, cell, by))
    }

    /// A grid of the same shape, with `change(value)` for each value.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        let cells = self.cells.iter().map(change).collect();
        Grid { height: self.height, width: self.width, cells }
    }

    /// Where a cell is in `cells`.
    #[track_caller]
    fn offset(&self, (row, column): Cell) -> usize {
        if row >= self.height || column >= self.width {
            outside(row, column, self.height, self.width);
        }
        row * self.width + column
    }
}

impl<T: Clone> Grid<T> {
    /// A grid with `value` in every cell. Like `vec!`, it panics if no memory could hold it.
    pub fn filled(height: usize, width: usize, value: T) -> Self {
        Self { height, width, cells: vec![value; height.saturating_mul(width)] }
    }

    /// The grid with its rows as columns.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.width, self.height, |(row, column)| self[(column, row)].clone())
    }

    /// The grid after a quarter turn counter-clockwise: the last column becomes the first row.
    pub fn turned_left(&self) -> Self {
        let source = |(row, column)| (column, self.width - 1 - row);
        Self::from_fn(self.width, self.height, |cell| self[source(cell)].clone())
    }
}

impl<T: PartialEq> Grid<T> {
    /// The first cell that contains `value`, in row-major order. It takes O(height x width).
    pub fn find(&self, value: &T) -> Option<Cell> {
        let row = (0..self.height).find(|&row| self.row(row).contains(value))?;
        Some((row, self.row(row).iter().position(|cell| cell == value)?))
    }
}

fn positions(height: usize, width: usize) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |row| (0..width).map(move |column| (row, column)))
}

/// A move past the top or the left edge wraps around to a number that is too large.
fn step(height: usize, width: usize, (row, column): Cell, (down, right): Step) -> Option<Cell> {
    let cell = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
    (cell.0 < height && cell.1 < width).then_some(cell)
}

/// This is a separate function so that the message takes no space in the caller's stack frame.
#[cold]
#[track_caller]
fn outside(row: usize, column: usize, height: usize, width: usize) -> ! {
    panic!("cell ({row}, {column}) is outside a grid of {height} x {width}")
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.cells[self.offset(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let offset = self.offset(cell);
        &mut self.cells[offset]
    }
}

/// Prints one row per line, with no newline after the last. Characters are joined, and other values
/// are separated by spaces. A width or a precision applies to each cell.
impl<T: Display + 'static> Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let gap = if TypeId::of::<T>() == TypeId::of::<char>() { "" } else { " " };
        for (at, cell) in self.cells.iter().enumerate() {
            if at > 0 {
                f.write_str(if at % self.width == 0 { "\n" } else { gap })?;
            }
            cell.fmt(f)?;
        }
        Ok(())
    }
}

/// Prints one row per line.
impl<T: Debug> Debug for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Grid of {} x {}:", self.height, self.width)?;
        (0..self.height).try_for_each(|row| write!(f, "\n{:?}", self.row(row)))
    }
}
