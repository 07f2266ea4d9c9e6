//! The walls of a maze, read by `Grid::chars`.

use std::io::Write;

use grid_solvers::grid::{self, Grid};

fn main() -> std::process::ExitCode {
    grid::run(|reader, output| {
        let [height, width] = reader.numbers(["H", "W"], 1..=2000)?;
        let maze = Grid::chars(reader, height, width, "#.")?;
        Ok(writeln!(output, "{}", maze.cells().iter().filter(|&&cell| cell == '#').count())?)
    })
}
