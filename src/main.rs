//! `cargo run < FILE`: recognises the problem from the first lines, and runs its solution. A sample
//! of one of the user's [`own_solutions`] goes to that solution instead.

mod own_solutions;
#[expect(dead_code, reason = "its `main` serves its own binary")]
#[path = "bin/rotated-blocks.rs"]
mod rotated_blocks;
#[expect(dead_code, reason = "its `main` serves its own binary")]
#[path = "bin/sudoku-ops.rs"]
mod sudoku_ops;
#[expect(dead_code, reason = "its `main` serves its own binary")]
#[path = "bin/table-recovery.rs"]
mod table_recovery;

use std::cell::RefCell;
use std::io::{self, Cursor, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::{env, iter};

use grid_solvers::grid::{self, Error, Line, Output, Reader, Result};
use itertools::Itertools;
use proconio::source::Source;

use own_solutions::OwnSolutions;

const HELP: &str = "\
Solves the problem on stdin, which it recognises from the first lines.
If FILE is in samples/NAME/, and NAME is your own solution, it runs NAME.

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

const BAD_INPUT: u8 = 2;

struct Problem {
    name: &'static str,
    solve: fn(&mut Reader, &mut Output) -> Result<()>,
}

const SUDOKU_OPS: Problem = Problem { name: "sudoku-ops", solve: sudoku_ops::solve };
const ROTATED_BLOCKS: Problem = Problem { name: "rotated-blocks", solve: rotated_blocks::solve };
const TABLE_RECOVERY: Problem = Problem { name: "table-recovery", solve: table_recovery::solve };
const PROBLEMS: [Problem; 3] = [SUDOKU_OPS, ROTATED_BLOCKS, TABLE_RECOVERY];

/// The part of the input that matches no problem, or matches two.
enum Unclear {
    Header,
    Rows,
}

/// How to tell the user which solution was chosen.
#[derive(Clone, Copy)]
enum Explain {
    InErrors,
    /// For a user who has solutions of their own, and may have meant one of those.
    InNote,
}

impl Explain {
    /// Adds a remark in parentheses, unless a note is used instead.
    fn remark(self, error: Error, remark: &str) -> Error {
        match self {
            Self::InErrors => error.noting(remark),
            Self::InNote => error,
        }
    }
}

/// Stdin, with a copy of each byte in `SEEN`.
struct Recorded;

thread_local!(static SEEN: RefCell<Vec<u8>> = RefCell::default());

/// These limits exceed the titles and the white space that a solution accepts.
const MAX_SEEN_LINES: usize = 14;
const MAX_SEEN_BYTES: u64 = 4 << 20;

impl Read for Recorded {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = io::stdin().read(bytes)?;
        SEEN.with_borrow_mut(|seen| seen.extend(&bytes[..count]));
        Ok(count)
    }
}

fn main() -> ExitCode {
    match env::args_os().nth(1) {
        None => run(),
        Some(flag) if flag == "--help" || flag == "-h" => match writeln!(io::stdout(), "{HELP}") {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => Error::from(error).exit(),
        },
        Some(argument) => Error::input(format_args!("unexpected argument {argument:?}"))
            .noting(format_args!("the input comes on stdin: {FROM_FILE}; see --help"))
            .exit(),
    }
}

fn run() -> ExitCode {
    if io::stdin().is_terminal() {
        grid::report(format_args!("Waiting for input: type or paste it, or use {FROM_FILE}."));
    }
    let Some(own) = OwnSolutions::find(&PROBLEMS.map(|problem| problem.name)) else {
        return grid::run(|reader, output| solve(reader, output, Explain::InErrors));
    };
    if let Some(code) = own.run_owner_of_stdin() {
        return code;
    }
    let code = grid::run(|reader, output| solve(reader, output, Explain::InNote));
    if code == ExitCode::from(BAD_INPUT) {
        let command = own.command_for_the_last_saved();
        grid::report(format_args!("help: to run the solution that you saved last, use: {command}"));
    }
    code
}

fn solve(reader: &mut Reader, output: &mut Output, explain: Explain) -> Result<()> {
    let problem = recognise(first_lines());
    // The solution reads the input from its start.
    *reader = Reader::new(Cursor::new(SEEN.take()).chain(io::stdin()));
    let Problem { name, solve } = match problem {
        Ok(problem) => problem,
        Err(unclear) => {
            return refuse(reader, unclear, explain)
                .map_err(|error| explain.remark(error, BY_NAME));
        }
    };
    if let Explain::InNote = explain {
        grid::report(format_args!("note: running {name}, chosen by the start of the input"));
    }
    solve(reader, output).map_err(|error| {
        let error = explain.remark(error, BY_NAME);
        explain.remark(error, &format!("read as input for {name}"))
    })
}

/// The fields of each line below the titles. A line is read only when it is asked for.
fn first_lines() -> impl Iterator<Item = Vec<String>> {
    // The chain stops the reader from waiting on a terminal again after the end of the input.
    let mut reader = Reader::new(Recorded.take(MAX_SEEN_BYTES).chain(io::empty()));
    let fields = |line: &mut Line| Ok(iter::from_fn(|| Some(line.next_token()?.into())).collect());
    (0..MAX_SEEN_LINES)
        .filter_map(move |_| reader.line("", fields).ok())
        .skip_while(|fields: &Vec<String>| grid::is_title(&fields.join(" ")))
}

/// Uses only the shape of the input, so that a mistake in it is reported by the right solution.
fn recognise(
    mut lines: impl Iterator<Item = Vec<String>>,
) -> std::result::Result<Problem, Unclear> {
    let header = lines.next().ok_or(Unclear::Header)?.join(" ");
    let digits = header.strip_prefix(['+', '-']).unwrap_or(&header);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return header.starts_with(['+', '|']).then_some(SUDOKU_OPS).ok_or(Unclear::Header);
    }
    let Ok(n @ 2..=4) = header.parse::<usize>() else { return Ok(TABLE_RECOVERY) };
    let row = lines.next().ok_or(Unclear::Header)?;
    let is_value = |field: &String| field.parse().is_ok_and(|value| (2..=2 * n).contains(&value));
    let is_table_row = |row: &[String]| row.len() == n && row.iter().all(is_value);
    // At these sizes a row of the table has n characters, and a row of the sudoku has n².
    let length = row.concat().chars().count();
    if length == n * n {
        // `02 03` can be both. After a second such row it could only be a guess.
        let fits_both = is_table_row(&row) && lines.next().is_some_and(|row| is_table_row(&row));
        return if fits_both { Err(Unclear::Rows) } else { Ok(ROTATED_BLOCKS) };
    }
    // A faulty row goes to the problem that it is closer to.
    let is_table = match row.len() {
        1 => length <= n,
        fields => fields == n || 2 * length <= n + n * n,
    };
    Ok(if is_table { TABLE_RECOVERY } else { ROTATED_BLOCKS })
}

/// Returns the error that names and quotes the unclear line.
fn refuse(reader: &mut Reader, unclear: Unclear, explain: Explain) -> Result<()> {
    let [a, b, c] = PROBLEMS.map(|problem| format!("`cargo run --bin {}`", problem.name));
    let known = format!("input for {a}, {b} or {c}");
    if let Unclear::Rows = unclear {
        reader.number("n", 2..=4)?;
    }
    reader.line_below_titles(&known, |line| {
        let found = iter::from_fn(|| line.next_token().map(String::from)).take(20).join(" ");
        Err(explain.remark(Error::expected(&known, &found), "cannot tell which problem it is for"))
    })
}
