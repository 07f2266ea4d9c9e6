//! The sum of many pairs' differences, read by `reader.tokens()`.

use std::io::Write;

fn main() -> std::process::ExitCode {
    grid_solvers::grid::run(|reader, output| {
        proconio::input! { from reader.tokens(), n: usize, pairs: [(i64, i64); n] }
        Ok(writeln!(output, "{}", pairs.iter().map(|(a, b)| a - b).sum::<i64>())?)
    })
}
