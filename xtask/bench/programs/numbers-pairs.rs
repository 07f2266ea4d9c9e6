//! The sum of many pairs' differences, read by `reader.numbers`.

use std::io::Write;

fn main() -> std::process::ExitCode {
    grid_solvers::grid::run(|reader, output| {
        let n = reader.number("n", 1..=500_000)?;
        let pairs = (0..n).map(|_| reader.numbers(["a", "b"], 1..=1_000_000_000i64));
        let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
        Ok(writeln!(output, "{}", pairs.iter().map(|[a, b]| a - b).sum::<i64>())?)
    })
}
