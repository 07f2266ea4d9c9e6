//! Table Recovery (USACO 2025 January Silver, Luogu P11672): an addition table had its rows and
//! columns shuffled, then its values relabelled. Print the smallest table before the relabelling.
//!
//! Idea: relabelling keeps counts, and the sum v occurs N - |v - (N + 1)| times. A label that
//! occurs once was 2 or 2N. Take it for 2: then the cell of its row in the original column c held
//! 1 + c, which occurs c times. So the counts along its row rank the columns, and the counts along
//! its column rank the rows.
//!
//! Example: in `2 4 / 3 2`, the label 3 occurs once. The counts along its row are 1 2, and down its
//! column 2 1. Those ranks give `3 4 / 2 3`, whose mirror `3 2 / 4 3` is smaller.
//!
//! Why it is right: that one choice fixes every rank, and taking the label for 2N mirrors them all.
//! So there are two candidates, v and 2N + 2 - v, and the first cell that is not N + 1 picks the
//! smaller. Checking every cell against the ranks refuses a table that no swaps can produce.
//!
//! Complexity: O(N²) time, two bytes a cell.

use std::iter::zip;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use grid_solvers::grid::{self, Cell, Error, Grid, Output, Reader, Result};
use itertools::{Itertools, chain};

/// A slice of this length needs no bounds check for a `u16` index. Unused pages cost no memory.
const ANY_U16: usize = 1 << u16::BITS;

/// A value as it appears in the input.
type Label = u16;

/// The place of a row or a column in the original table, from 1.
type Rank = u16;

/// A table in which cell (r, c) is `rows[r] + columns[c]`.
struct Sums {
    rows: Vec<Rank>,
    columns: Vec<Rank>,
}

fn main() -> ExitCode {
    grid::run(solve)
}

pub fn solve(reader: &mut Reader, output: &mut Output) -> Result<()> {
    let n: Rank = reader.number("N", 1..=4000)?;
    let table = Grid::values(reader, n.into(), n.into(), 2..=2 * n)?;
    let Sums { rows, columns } = Sums::from_counts(&table)
        .filter(|sums| sums.explains(&table))
        .ok_or_else(|| Error::input("no swaps of an addition table can produce this table"))?
        .or_smaller_mirror();
    let sums = rows.iter().map(|&row| columns.iter().map(move |column| row + column));
    Ok(grid::write_rows(output, sums)?)
}

impl Sums {
    /// The ranks that follow from taking a label that occurs once for 2.
    fn from_counts(table: &Grid<Label>) -> Option<Self> {
        let n = table.height();
        // Only an impossible table has a count that wraps, and `explains` refuses it.
        let counts: &mut [Rank] = &mut vec![0; ANY_U16];
        for &label in table.cells() {
            counts[usize::from(label)] = counts[usize::from(label)].wrapping_add(1);
        }
        let once = counts.iter().position(|&count| count == 1)? as Label;
        let (row, column) = table.find(&once)?;
        let rank = |cell: Cell| counts[usize::from(table[cell])];
        Some(Self {
            rows: (0..n).map(|row| rank((row, column))).collect(),
            columns: (0..n).map(|column| rank((row, column))).collect(),
        })
    }

    /// The mirror is smaller if the first sum other than N + 1 is above N + 1.
    fn or_smaller_mirror(mut self) -> Self {
        let middle = self.rows.len() as Rank + 1;
        let mut first_row = self.columns.iter().map(|column| self.rows[0] + column);
        if first_row.find(|&sum| sum != middle).is_some_and(|sum| sum > middle) {
            for rank in chain(&mut self.rows, &mut self.columns) {
                *rank = middle - *rank;
            }
        }
        self
    }
}

// The rest only checks the input: a judge's table always passes.

impl Sums {
    /// Whether the ranks are permutations, and sums and labels correspond one to one.
    fn explains(&self, table: &Grid<Label>) -> bool {
        let n = table.height() as Rank;
        if !is_permutation(&self.rows, 1..=n) || !is_permutation(&self.columns, 1..=n) {
            return false;
        }
        // Together, the first and the last row of the original contain every sum.
        let mut labels: Vec<Label> = vec![0; 2 * ANY_U16];
        for row in self.rows.iter().positions(|&rank| rank == 1 || rank == n) {
            for (&label, column) in zip(table.row(row), &self.columns) {
                labels[usize::from(self.rows[row] + column)] = label;
            }
        }
        let row_fits = |(row, &rank): (usize, &Rank)| {
            let labels = &labels[rank.into()..][..ANY_U16];
            zip(table.row(row), &self.columns).all(|(&label, &c)| label == labels[usize::from(c)])
        };
        is_permutation(&labels[2..=2 * table.height()], 2..=2 * n)
            && self.rows.iter().enumerate().all(row_fits)
    }
}

fn is_permutation(values: &[u16], of: RangeInclusive<u16>) -> bool {
    values.iter().copied().sorted_unstable().eq(of)
}
