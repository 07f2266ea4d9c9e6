//! Prints 10,000 grids of 2 x 2 with `Display`, a hundred times over.

use std::io::{self, BufWriter, Write};

use grid_solvers::grid::Grid;

fn main() -> io::Result<()> {
    proconio::input! { value: u16 }
    let grid = Grid::filled(2, 2, value);
    let mut output = BufWriter::new(io::stdout().lock());
    for _ in 0..10_000 * 100 {
        let grid = std::hint::black_box(&grid);
        writeln!(output, "{grid}")?;
    }
    output.flush()
}
