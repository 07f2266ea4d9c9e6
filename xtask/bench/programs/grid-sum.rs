//! The sum of a grid, read by `Grid::values`.

use std::io::Write;

use grid_solvers::grid::{self, Grid};

fn main() -> std::process::ExitCode {
    grid::run(|reader, output| {
        let [height, width] = reader.numbers(["H", "W"], 1..=1000)?;
        let grid = Grid::values(reader, height, width, -999_999_999..=999_999_999)?;
        Ok(writeln!(output, "{}", grid.cells().iter().sum::<i64>())?)
    })
}
