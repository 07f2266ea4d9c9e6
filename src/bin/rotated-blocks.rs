//! Rotated Blocks (Luogu P8549): blocks of a solved order-n sudoku were rotated. Restore it with
//! the fewest counter-clockwise quarter turns, or print -1.
//!
//! Idea: depth-first search over the 4^(n²) orientations, block by block in row-major order. A
//! branch ends as soon as a row or a column repeats a symbol, or it costs as much as the best plan.
//!
//! Example, n = 2: `01|31`, `23|20`, `10|32`, `32|10` has a 1 twice in its first row. The top right
//! block needs three turns to become `23/01`, so the answer is 3, then `1 2` three times.
//!
//! Why it is right: turning keeps a block's symbols, so each block must be a permutation to begin
//! with; then a grid with no repeat in a row or a column is a sudoku. Turn counts are tried in
//! ascending order and only a cheaper plan replaces the best, so ties go to the smallest vector.
//!
//! Complexity: for n = 4, successive blocks allow at most 4, 3, 2 and 1 orientations, both along a
//! band and down a stack. That bounds the search at 24,545 nodes. A node takes O(1).

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use grid_solvers::grid::{self, Cell, Grid, Output, Reader, Result, Symbol};
use itertools::{Itertools, iproduct, iterate};

const MAX_ORDER: usize = 4;

/// What a symbol stands for, from 0 to n² - 1.
type Value = u32;

/// Counter-clockwise quarter turns.
type Turns = usize;

/// For each of up to four parallel lines, a 16-bit set of the symbols on it.
type LineSets = u64;

/// What one orientation of a block puts on the rows and the columns that cross it.
#[derive(Clone, Copy, Default)]
struct Footprint {
    rows: LineSets,
    columns: LineSets,
}

/// A block's footprint after 0, 1, 2 and 3 turns.
type Orientations = [Footprint; 4];

/// The turns of each block so far, in row-major order, and their sum.
#[derive(Clone, Default)]
struct Plan {
    turns: Vec<Turns>,
    cost: Turns,
}

#[derive(Default)]
struct Search {
    order: usize,
    bands: [LineSets; MAX_ORDER],
    stacks: [LineSets; MAX_ORDER],
    plan: Plan,
    best: Option<Plan>,
}

fn main() -> ExitCode {
    grid::run(solve)
}

pub fn solve(reader: &mut Reader, output: &mut Output) -> Result<()> {
    let order = reader.number("n", 2..=MAX_ORDER)?;
    let sudoku = Grid::symbols(reader, order * order)?;
    note_foreign_symbol(&sudoku);
    let mut output = BufWriter::new(output);
    print(best_plan(&sudoku, order), order, &mut output)?;
    Ok(output.flush()?)
}

fn best_plan(sudoku: &Grid<Symbol>, order: usize) -> Option<Plan> {
    let corners = iproduct!(0..order, 0..order).map(|(x, y)| (x * order, y * order));
    let blocks = corners.map(|corner| block(sudoku, order, corner).map(orientations));
    let mut search = Search { order, ..Search::default() };
    search.place(&blocks.collect::<Option<Vec<_>>>()?);
    search.best
}

/// The block with this top left corner, if it contains each of the n² symbols once.
fn block(sudoku: &Grid<Symbol>, order: usize, (top, left): Cell) -> Option<Grid<Value>> {
    let mut block = Grid::filled(order, order, 0);
    for (row, column) in block.positions() {
        block[(row, column)] = value(sudoku, sudoku[(top + row, left + column)])?;
    }
    let seen = block.cells().iter().fold(0u16, |seen, value| seen | 1 << value);
    (seen.count_ones() as usize == order * order).then_some(block)
}

fn orientations(block: Grid<Value>) -> Orientations {
    let mut footprints = Orientations::default();
    for (footprint, block) in footprints.iter_mut().zip(iterate(block, Grid::turned_left)) {
        for (row, column) in block.positions() {
            let symbol: LineSets = 1 << block[(row, column)];
            footprint.rows |= symbol << (16 * row);
            footprint.columns |= symbol << (16 * column);
        }
    }
    footprints
}

fn value(sudoku: &Grid<Symbol>, symbol: Symbol) -> Option<Value> {
    symbol.char.to_digit(sudoku.width() as u32)
}

impl Search {
    /// Tries every orientation of the first of the remaining `blocks`.
    fn place(&mut self, blocks: &[Orientations]) {
        if self.best.as_ref().is_some_and(|best| best.cost <= self.plan.cost) {
            return;
        }
        let [footprints, rest @ ..] = blocks else {
            self.best = Some(self.plan.clone());
            return;
        };
        let placed = self.plan.turns.len();
        let (band, stack) = (placed / self.order, placed % self.order);
        let (rows, columns) = (self.bands[band], self.stacks[stack]);
        let cost = self.plan.cost;
        for (turns, footprint) in footprints.iter().enumerate() {
            if rows & footprint.rows == 0 && columns & footprint.columns == 0 {
                self.bands[band] = rows | footprint.rows;
                self.stacks[stack] = columns | footprint.columns;
                self.plan.cost = cost + turns;
                self.plan.turns.push(turns);
                self.place(rest);
                self.plan.turns.pop();
            }
        }
        (self.bands[band], self.stacks[stack]) = (rows, columns);
    }
}

fn print(best: Option<Plan>, order: usize, output: &mut impl Write) -> io::Result<()> {
    let Some(Plan { turns, cost }) = best else {
        return writeln!(output, "-1");
    };
    writeln!(output, "{cost}")?;
    for ((x, y), turns) in (1..=order).cartesian_product(1..=order).zip(turns) {
        for _ in 0..turns {
            writeln!(output, "{x} {y}")?;
        }
    }
    Ok(())
}

/// Only a check of the input. Such a grid has the answer -1, but it is more likely 1-based, or
/// typed with O for 0.
fn note_foreign_symbol(sudoku: &Grid<Symbol>) {
    let is_foreign = |&&symbol: &&Symbol| value(sudoku, symbol).is_none();
    if let Some(Symbol { char, line }) = sudoku.cells().iter().find(is_foreign) {
        let last = sudoku.width() - 1;
        grid::report(format_args!(
            "note: {line}: \"{char}\" is not a symbol from 0 to {last:X}, so the answer is -1"
        ));
    }
}
