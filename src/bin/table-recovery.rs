//! Table Recovery (USACO 2025 January Silver, Luogu P11672): an addition table had its rows and
//! columns shuffled, then its values relabelled. Print the smallest table before the relabelling.
//!
//! Idea: relabelling keeps counts, and the sum v occurs N - |v - (N + 1)| times. A label that
//! occurs once was 2 or 2N. Take it for 2: then the cell of its row in the original column c held
//! 1 + c, which occurs c times. So the counts along its row rank the columns, and the counts along
//! its column rank the rows.
//!
//! Why it is right: that one choice fixes every rank, and taking the label for 2N mirrors them all.
//! So there are two candidates, v and 2N + 2 - v, and the first cell that is not N + 1 picks the
//! smaller. Checking every cell against the ranks refuses a table that no swaps can produce.
//!
//! Complexity: O(N²) time, two bytes a cell.

use std::io::{self, Write};
use std::iter::zip;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use grid_solvers::grid::{self, Error, Grid, Number, Output, Reader, Result};
use itertools::{Itertools, chain};
use proconio::input;

const MAX_SIDE: u16 = 4000;

/// A look-up table this long needs no bounds check for a `u16`. Pages left untouched cost nothing.
const ANY_U16: usize = 1 << 16;

/// A value as it stands in the input.
type Label = u16;

/// The place of a row or a column in the original table, from 1.
type Rank = u16;

/// Digits and a space in the low bytes, and the number of those bytes in the top three bits.
type Numeral = u64;

/// A table in which cell (r, c) is `rows[r] + columns[c]`.
struct Sums {
    rows: Vec<Rank>,
    columns: Vec<Rank>,
}

fn main() -> ExitCode {
    grid::run(solve)
}

pub fn solve(reader: &mut Reader, output: &mut Output) -> Result<()> {
    let table = parse(reader)?;
    let sums = Sums::from_counts(&table)
        .filter(|sums| sums.explains(&table))
        .ok_or_else(|| Error::input("no swaps of an addition table can produce this table"))?;
    Ok(sums.or_smaller_mirror().print(output)?)
}

fn parse(reader: &mut Reader) -> Result<Grid<Label>> {
    let n = reader.line("N", |line| {
        input! { from line, n: with Number("N", 1..=MAX_SIDE) }
        n
    })?;
    Grid::numbers(reader, n.into(), 2..=2 * n)
}

impl Sums {
    /// The ranks that follow from taking a label that occurs once for 2.
    fn from_counts(table: &Grid<Label>) -> Option<Self> {
        let n = table.side();
        let counts: &mut [Rank] = &mut vec![0; ANY_U16][..ANY_U16];
        for &label in table.cells() {
            // Only an impossible table wraps, and `explains` refuses it.
            counts[label as usize] = counts[label as usize].wrapping_add(1);
        }
        let once = counts.iter().position(|&count| count == 1)? as Label;
        let row = (0..n).find(|&row| table.row(row).contains(&once))?;
        let column = table.row(row).iter().position(|&label| label == once)?;
        let rank = |cell| counts[table[cell] as usize];
        Some(Self {
            rows: (0..n).map(|row| rank((row, column))).collect(),
            columns: (0..n).map(|column| rank((row, column))).collect(),
        })
    }

    /// Whether the ranks are permutations, and sums and labels correspond one to one.
    fn explains(&self, table: &Grid<Label>) -> bool {
        let n = table.side() as Rank;
        if !is_permutation(&self.rows, 1..=n) || !is_permutation(&self.columns, 1..=n) {
            return false;
        }
        // The first and the last row of the original hold every sum between them.
        let mut labels: Vec<Label> = vec![0; 2 * ANY_U16];
        for row in self.rows.iter().positions(|&rank| rank == 1 || rank == n) {
            for (&label, column) in zip(table.row(row), &self.columns) {
                labels[(self.rows[row] + column) as usize] = label;
            }
        }
        let row_fits = |(row, &rank): (usize, &Rank)| {
            let labels = &labels[rank as usize..][..ANY_U16];
            zip(table.row(row), &self.columns)
                .map(|(label, &column)| label ^ labels[column as usize])
                .fold(0, |differences, bits| differences | bits)
                == 0
        };
        is_permutation(&labels[2..=2 * n as usize], 2..=2 * n)
            && self.rows.iter().enumerate().all(row_fits)
    }

    fn or_smaller_mirror(mut self) -> Self {
        let middle = self.rows.len() as Rank + 1;
        let mut first_row = self.columns.iter().map(|column| self.rows[0] + column);
        if first_row.find(|&sum| sum != middle) > Some(middle) {
            for rank in chain(&mut self.rows, &mut self.columns) {
                *rank = middle - *rank;
            }
        }
        self
    }

    /// Renders each sum once, so that printing a cell is one fixed-size copy.
    fn print(&self, output: &mut Output) -> io::Result<()> {
        let n = self.rows.len();
        let numerals = (0..=2 * n).map(numeral).collect_vec();
        let (fours, rest) = self.columns.as_chunks::<4>();
        let mut line = vec![0; n * size_of::<Numeral>()];
        for &row in &self.rows {
            let (numerals, mut end) = (&numerals[row as usize..], 0);
            let cell = |column: Rank| numerals[column as usize];
            for four in fours {
                end += put(&mut line[end..], four.map(cell));
            }
            for &column in rest {
                end += put(&mut line[end..], [cell(column)]);
            }
            line[end - 1] = b'\n';
            output.write_all(&line[..end])?;
        }
        Ok(())
    }
}

fn is_permutation(values: &[u16], of: RangeInclusive<u16>) -> bool {
    values.iter().copied().sorted_unstable().eq(of)
}

fn numeral(sum: usize) -> Numeral {
    let text = format!("{sum} ");
    let bytes = text.bytes().rev().map(Numeral::from);
    bytes.fold(0, |word, byte| word << 8 | byte) | (text.len() as Numeral) << 61
}

/// Copies `numerals` to the start of `line`, under one bounds check, and gives their length.
fn put<const K: usize>(line: &mut [u8], numerals: [Numeral; K]) -> usize {
    let line = &mut line[..size_of_val(&numerals)];
    numerals.iter().fold(0, |end, numeral| {
        line[end..][..size_of::<Numeral>()].copy_from_slice(&numeral.to_le_bytes());
        end + (numeral >> 61) as usize
    })
}
