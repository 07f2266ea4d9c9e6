//! Grids, and the checked input they are read from.
//!
//! Data goes one way: bytes, UTF-8 (`decode`), numbered lines (`lines`), then a line's `fields`,
//! a grid's rows (`layouts`) or `tokens`. A mistake becomes an [`Error`] that names its line.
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

#![warn(missing_docs)]

mod decode;
mod error;
mod fields;
mod layouts;
mod lines;
mod print;
mod reader;
mod run;
mod scan;
mod titles;
mod tokens;

use std::any::TypeId;
use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

pub use error::{Error, Result};
pub use fields::{Line, Number};
pub use layouts::Symbol;
pub use lines::LineNumber;
pub use print::write_rows;
pub use reader::Reader;
pub use run::{Output, report, run};
pub use tokens::Tokens;

/// A row and a column, from zero.
pub type Cell = (usize, usize);

/// A rectangle of cells, indexed by `(row, column)` from zero.
///
/// An index outside it panics, at the caller's line. [`get`](Self::get) does not.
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

    /// The height, whether or not the grid is square.
    #[deprecated = "use `height` or `width`"]
    pub fn side(&self) -> usize {
        self.height
    }

    /// Every cell, in row-major order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The cells of one row. It panics if there is no such row.
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        let Self { height, width, cells } = self;
        assert!(row < *height, "row {row} is outside a grid of {height} x {width}");
        &cells[row * width..][..*width]
    }

    /// What a cell holds, if it is inside the grid.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        (cell.0 < self.height && cell.1 < self.width).then(|| &self[cell])
    }

    /// The first cell that holds `value`, in row-major order. It takes O(height x width).
    pub fn find(&self, value: &T) -> Option<Cell>
    where
        T: PartialEq,
    {
        let row = (0..self.height).find(|&row| self.row(row).contains(value))?;
        Some((row, self.row(row).iter().position(|cell| cell == value)?))
    }

    /// The cells above, left of, right of and below a cell, as far as the grid has them.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<T> {
        self.around(cell, [(-1, 0), (0, -1), (0, 1), (1, 0)])
    }

    /// The up to eight cells that touch a cell at a side or a corner, in row-major order.
    pub fn neighbours8(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<T> {
        self.around(cell, [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])
    }

    /// The grid with its rows as columns.
    pub fn transposed(&self) -> Self
    where
        T: Clone,
    {
        Self::from_fn(self.width, self.height, |(row, column)| self[(column, row)].clone())
    }

    /// The grid after a quarter turn counter-clockwise: the last column becomes the first row.
    pub fn turned_left(&self) -> Self
    where
        T: Clone,
    {
        let source = |(row, column)| (column, self.width - 1 - row);
        Self::from_fn(self.width, self.height, |cell| self[source(cell)].clone())
    }

    fn from_fn(height: usize, width: usize, value: impl Fn(Cell) -> T) -> Self {
        let cells = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        Self { height, width, cells: cells.map(value).collect() }
    }

    fn around<const N: usize>(
        &self,
        (row, column): Cell,
        steps: [(isize, isize); N],
    ) -> impl Iterator<Item = Cell> + use<T, N> {
        let (height, width) = (self.height, self.width);
        let step =
            |(down, right)| (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        steps.map(step).into_iter().filter(move |&(row, column)| row < height && column < width)
    }

    /// Where a cell lies in `cells`.
    #[track_caller]
    fn offset(&self, (row, column): Cell) -> usize {
        let (height, width) = (self.height, self.width);
        if row >= height || column >= width {
            outside((row, column), height, width);
        }
        row * width + column
    }
}

#[cold]
#[track_caller]
fn outside(cell: Cell, height: usize, width: usize) -> ! {
    panic!("cell {cell:?} is outside a grid of {height} x {width}")
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, cell: Cell) -> &T {
        &self.cells[self.offset(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let offset = self.offset(cell);
        &mut self.cells[offset]
    }
}

/// One row a line, with no line end after the last. Characters are joined, and anything else has
/// spaces between. A width or a precision applies to each cell.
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
