//! A bare `cargo run < FILE`: tells the problem from the first lines, then runs its solution.

#[expect(dead_code, reason = "its `main` serves its own binary")]
#[path = "bin/rotated-blocks.rs"]
mod rotated_blocks;
#[expect(dead_code, reason = "its `main` serves its own binary")]
#[path = "bin/sudoku-ops.rs"]
mod sudoku_ops;
#[expect(dead_code, reason = "its `main` serves its own binary")]
#[path = "bin/table-recovery.rs"]
mod table_recovery;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use grid_solvers::grid::{self, Error, Output, Reader, Result};

const HELP: &str = "\
Solves the problem on stdin, which it recognises from the first lines.

Usage: cargo run < FILE
       cargo run --bin NAME < FILE
       cmd /c \"cargo run < FILE\"      (in PowerShell)

NAME            Input
sudoku-ops      a 9x9 board drawn with +-+ and |, T, then T operations
rotated-blocks  n from 2 to 4, then n^2 rows of n^2 hexadecimal digits
table-recovery  N, then N rows of N numbers

Exit code: 0 for an answer, 2 for bad input, 1 for a failed write.";

/// PowerShell has no `<`.
const FROM_FILE: &str =
    if cfg!(windows) { r#"`cmd /c "cargo run < FILE"`"# } else { "`cargo run < FILE`" };

const BY_NAME: &str = "for another solution, use `cargo run --bin NAME`";

struct Problem {
    name: &'static str,
    solve: fn(&mut Reader, &mut Output) -> Result<()>,
}

const SUDOKU_OPS: Problem = Problem { name: "sudoku-ops", solve: sudoku_ops::solve };
const ROTATED_BLOCKS: Problem = Problem { name: "rotated-blocks", solve: rotated_blocks::solve };
const TABLE_RECOVERY: Problem = Problem { name: "table-recovery", solve: table_recovery::solve };

fn main() -> ExitCode {
    match env::args_os().nth(1) {
        None => {
            if io::stdin().is_terminal() {
                grid::report(format_args!(
                    "Waiting for input: type or paste it, or use {FROM_FILE}."
                ));
            }
            grid::run(solve)
        }
        Some(flag) if flag == "--help" || flag == "-h" => match writeln!(io::stdout(), "{HELP}") {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => Error::from(error).exit(),
        },
        Some(argument) => Error::input(format_args!("unexpected argument {argument:?}"))
            .noting(format_args!("the input comes on stdin: {FROM_FILE}; see --help"))
            .exit(),
    }
}

fn solve(reader: &mut Reader, output: &mut Output) -> Result<()> {
    let problem = reader.skip_titles(known_input()).and_then(|()| recognise(reader));
    let Problem { name, solve } = problem.map_err(|error| error.noting(BY_NAME))?;
    solve(reader, output)
        .and_then(|()| Ok(output.flush()?))
        .map_err(|error| error.noting(BY_NAME).noting(format_args!("input taken for {name}")))
}

/// Goes by shape alone, so that a mistake in the input gets its own problem's message.
fn recognise(reader: &mut Reader) -> Result<Problem> {
    let header = reader.peek(0)?.unwrap_or("");
    let digits = header.strip_prefix(['+', '-']).unwrap_or(header);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return match header.starts_with(['+', '|']) {
            true => Ok(SUDOKU_OPS),
            false => cannot_tell(reader),
        };
    }
    let Ok(n @ 2..=4) = header.parse::<usize>() else {
        return Ok(TABLE_RECOVERY);
    };
    let Some(row) = reader.peek(1)? else {
        return cannot_tell(reader);
    };
    let is_table_row = |row: &str| {
        let is_value = |token: &str| token.parse().is_ok_and(|v| (2..=2 * n).contains(&v));
        row.split_whitespace().count() == n && row.split_whitespace().all(is_value)
    };
    // At these sizes a row of the table has n characters, and a row of the sudoku has n².
    let tokens = row.split_whitespace().count();
    let length = row.chars().filter(|&char| char != ' ').count();
    Ok(match (is_table_row(row), length == n * n) {
        // `02 03` can be both. After a second such row it could only be a guess.
        (true, true) if reader.peek(2)?.is_some_and(is_table_row) => {
            reader.number("n", n..=n)?;
            return cannot_tell(reader);
        }
        (_, true) => ROTATED_BLOCKS,
        // A faulty row goes to the problem that it is closer to.
        _ if tokens == 1 && length > n => ROTATED_BLOCKS,
        _ if tokens == n || 2 * length <= n + n * n => TABLE_RECOVERY,
        _ => ROTATED_BLOCKS,
    })
}

/// The error that names and quotes the next line.
fn cannot_tell(reader: &mut Reader) -> Result<Problem> {
    let found = reader.peek(0)?.unwrap_or("").to_owned();
    reader.line(known_input(), |_| {
        Err(Error::expected(known_input(), &found).noting("cannot tell which problem it is for"))
    })
}

fn known_input() -> String {
    let [a, b, c] = [SUDOKU_OPS, ROTATED_BLOCKS, TABLE_RECOVERY]
        .map(|problem| format!("`cargo run --bin {}`", problem.name));
    format!("input for {a}, {b} or {c}")
}
