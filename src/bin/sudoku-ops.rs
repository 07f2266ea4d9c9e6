//! Sudoku Operations: run Insert, Delete, Query, Merge and Print on a 9x9 board.
//!
//! Idea: simulate, and keep the board after every step, since Merge may name any of them. A digit
//! conflicts when it is in the bit set of its row, column or square.
//!
//! Example, on an empty board: `Insert 1 1 5` is OK, `Insert 1 9 5` is a row error, and
//! `Merge 0 1` takes no digit from step 0 and one from step 1, so it prints `0 1`.
//!
//! Why it is right: the sets are rebuilt from the board for each question, never updated by a
//! Delete. So on a starting board with two equal digits in a row, deleting one leaves the row
//! blocked by the other. Merge only adds digits, so there the sets can grow along with the board.
//!
//! Complexity: O(81 T) time. Each step saves a board of 81 bytes.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU8;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use grid_solvers::grid::{self, Cell, Error, Line, Number, Output, Reader, Result};
use itertools::Itertools;
use proconio::input;

const MAX_STEPS: StepNumber = 1_000_000;
const DIGITS: RangeInclusive<Digit> = Digit::MIN..=Digit::new(9).unwrap();
const NAMES: &str = "Insert, Delete, Query, Merge or Print";
const BORDER: &str = "+-+-+-+-+-+-+-+-+-+";
const OUTPUT_BUFFER: usize = 256 << 10;

type Digit = NonZeroU8;
type Board = [[Option<Digit>; 9]; 9];

/// The number of an operation, from 1. Step 0 is the starting board.
type StepNumber = usize;

/// Bit d stands for the digit d.
type DigitSet = u16;

#[derive(Clone, Copy)]
enum Operation {
    Insert(Cell, Digit),
    Delete(Cell),
    Query(Cell),
    Merge(StepNumber, StepNumber),
    Print,
}

enum Conflict {
    Row,
    Column,
    Square,
}

/// The digits that each row, column and square holds.
#[derive(Default)]
struct Taken {
    rows: [DigitSet; 9],
    columns: [DigitSet; 9],
    squares: [[DigitSet; 3]; 3],
}

fn main() -> ExitCode {
    grid::run(solve)
}

pub fn solve(reader: &mut Reader, output: &mut Output) -> Result<()> {
    let (mut board, operations) = parse(reader)?;
    let mut history = Vec::with_capacity(operations.len());
    let mut output = BufWriter::with_capacity(OUTPUT_BUFFER, output);
    for operation in operations {
        history.push(board);
        apply(operation, &mut board, &history, &mut output)?;
    }
    Ok(output.flush()?)
}

fn apply(
    operation: Operation,
    board: &mut Board,
    history: &[Board],
    output: &mut impl Write,
) -> io::Result<()> {
    use Operation::{Delete, Insert, Merge, Print, Query};
    match operation {
        Insert((x, y), _) | Query((x, y)) if board[x][y].is_some() => writeln!(output, "Error!"),
        Insert((x, y), digit) => match Taken::on(board).conflict((x, y), digit) {
            Some(Conflict::Row) => writeln!(output, "Error:row!"),
            Some(Conflict::Column) => writeln!(output, "Error:column!"),
            Some(Conflict::Square) => writeln!(output, "Error:square!"),
            None => {
                board[x][y] = Some(digit);
                writeln!(output, "OK!")
            }
        },
        Delete((x, y)) => match board[x][y].take() {
            Some(_) => writeln!(output, "OK!"),
            None => writeln!(output, "Error!"),
        },
        Query(cell) => {
            let taken = Taken::on(board);
            let fits = |&digit: &Digit| taken.conflict(cell, digit).is_none();
            let digits = (1..=9).filter_map(Digit::new).filter(fits).collect_vec();
            writeln!(output, "{}", digits.len())?;
            digits.iter().try_for_each(|d| writeln!(output, "{d}"))
        }
        Merge(i, j) => {
            let (merged, [from_i, from_j]) = merge([&history[i], &history[j]]);
            *board = merged;
            writeln!(output, "{from_i} {from_j}")
        }
        Print => print(board, output),
    }
}

/// The merged board, and how many digits each source gave.
fn merge(sources: [&Board; 2]) -> (Board, [usize; 2]) {
    let mut board = Board::default();
    let mut taken = Taken::default();
    let mut given = [0; 2];
    for (x, y) in cells() {
        for (source, given) in sources.iter().zip(&mut given) {
            if let Some(digit) = source[x][y]
                && taken.conflict((x, y), digit).is_none()
            {
                board[x][y] = Some(digit);
                taken.add((x, y), digit);
                *given += 1;
                break;
            }
        }
    }
    (board, given)
}

fn print(board: &Board, output: &mut impl Write) -> io::Result<()> {
    for row in board {
        let mut text = *b"|0|0|0|0|0|0|0|0|0|\n";
        for (y, digit) in row.iter().enumerate() {
            text[2 * y + 1] += digit.map_or(0, Digit::get);
        }
        writeln!(output, "{BORDER}")?;
        output.write_all(&text)?;
    }
    writeln!(output, "{BORDER}")
}

/// In row-major order.
fn cells() -> impl Iterator<Item = Cell> {
    (0..81).map(|at| (at / 9, at % 9))
}

impl Taken {
    fn on(board: &Board) -> Self {
        let mut taken = Self::default();
        for (x, y) in cells() {
            if let Some(digit) = board[x][y] {
                taken.add((x, y), digit);
            }
        }
        taken
    }

    fn add(&mut self, (x, y): Cell, digit: Digit) {
        let bit = 1 << digit.get();
        self.rows[x] |= bit;
        self.columns[y] |= bit;
        self.squares[x / 3][y / 3] |= bit;
    }

    /// The first conflict, in the statement's order.
    fn conflict(&self, (x, y): Cell, digit: Digit) -> Option<Conflict> {
        let holds = |set: DigitSet| set >> digit.get() & 1 == 1;
        if holds(self.rows[x]) {
            Some(Conflict::Row)
        } else if holds(self.columns[y]) {
            Some(Conflict::Column)
        } else {
            holds(self.squares[x / 3][y / 3]).then_some(Conflict::Square)
        }
    }
}

// The rest only reads and checks the input.

fn parse(reader: &mut Reader) -> Result<(Board, Vec<Operation>)> {
    let mut board = Board::default();
    reader.line_below_titles("a border", parse_border)?;
    for row in &mut board {
        *row = reader.line("a row of the board", parse_row)?;
        reader.line("a border", parse_border)?;
    }
    let steps = reader.number("T", 0..=MAX_STEPS)?;
    let operation = |step| {
        reader.line(format_args!("operation {step} of {steps}"), |line| parse_operation(line, step))
    };
    Ok((board, (1..=steps).map(operation).collect::<Result<_>>()?))
}

fn parse_border(line: &mut Line) -> Result<()> {
    match line.joined() {
        text if text == BORDER => Ok(()),
        text => Err(Error::expected(format_args!("the border {BORDER}"), &text)),
    }
}

fn parse_row(line: &mut Line) -> Result<[Option<Digit>; 9]> {
    let text = line.joined();
    let mut row = [None; 9];
    let mut rest = text.as_bytes();
    for cell in &mut row {
        let [b'|', digit @ b'0'..=b'9', after @ ..] = rest else { return Err(bad_row(&text)) };
        *cell = Digit::new(digit - b'0');
        rest = after;
    }
    if rest == b"|" { Ok(row) } else { Err(bad_row(&text)) }
}

fn bad_row(text: &str) -> Error {
    Error::expected("nine digits with | around each", text)
}

fn parse_operation(line: &mut Line, step: StepNumber) -> Result<Operation> {
    input! { from &mut *line, name: String }
    Ok(match name.to_ascii_lowercase().as_str() {
        "insert" => {
            let cell = parse_cell(line)?;
            input! { from line, digit: with Number("a digit", DIGITS) }
            Operation::Insert(cell, digit?)
        }
        "delete" => Operation::Delete(parse_cell(line)?),
        "query" => Operation::Query(parse_cell(line)?),
        "merge" => {
            let finished = || Number("a finished step", 0..=step - 1);
            input! { from line, i: with finished(), j: with finished() }
            Operation::Merge(i?, j?)
        }
        "print" => Operation::Print,
        _ => return Err(Error::expected(NAMES, &name)),
    })
}

fn parse_cell(line: &mut Line) -> Result<Cell> {
    input! { from line, x: with Number("a row", 1..=9), y: with Number("a column", 1..=9) }
    Ok((x? - 1, y? - 1))
}
