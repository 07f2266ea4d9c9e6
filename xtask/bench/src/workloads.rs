//! Seeded inputs whose answers are known from the way they are made.

use fastrand::Rng;
use itertools::Itertools;

pub struct Workload {
    pub input: String,
    /// The whole answer is this, `repeats` times over.
    pub answer: String,
    pub repeats: usize,
}

const SEED: u64 = 1;

/// A sudoku-ops script gives the same output again after this many operations.
const PERIOD: usize = 100;

impl Workload {
    pub fn new(input: impl Into<String>, answer: impl Into<String>) -> Self {
        Self { input: input.into(), answer: answer.into(), repeats: 1 }
    }
}

pub fn table(n: usize) -> Workload {
    let mut rng = Rng::with_seed(SEED);
    let mut shuffled = |mut values: Vec<usize>| {
        rng.shuffle(&mut values);
        values
    };
    let (rows, columns) = (shuffled((1..=n).collect()), shuffled((1..=n).collect()));
    let labels = shuffled((2..=2 * n).collect());
    let text = |value: &dyn Fn(usize) -> usize| -> String {
        let row = |row| columns.iter().map(|column| value(row + column)).join(" ") + "\n";
        rows.iter().map(row).collect()
    };
    let mirror = |sum| 2 * n + 2 - sum;
    let first_row = columns.iter().map(|column| rows[0] + column);
    let is_smallest = first_row.clone().le(first_row.map(mirror));
    Workload::new(
        format!("{n}\n{}", text(&|sum| labels[sum - 2])),
        text(&|sum| if is_smallest { sum } else { mirror(sum) }),
    )
}

/// Signed nine-digit numbers, and their sum.
pub fn signed_grid(side: usize) -> Workload {
    let mut rng = Rng::with_seed(SEED);
    let number = |_| rng.i64(100_000_000..=999_999_999) * if rng.bool() { 1 } else { -1 };
    let cells = (0..side * side).map(number).collect_vec();
    let rows = cells.chunks(side).map(|row| row.iter().join(" ")).join("\n");
    Workload::new(format!("{side} {side}\n{rows}\n"), cells.iter().sum::<i64>().to_string())
}

/// A maze, and the number of its walls.
pub fn maze(side: usize) -> Workload {
    let mut rng = Rng::with_seed(SEED);
    let row = |_| (0..side).map(|_| if rng.bool() { '#' } else { '.' }).collect::<String>();
    let rows = (0..side).map(row).join("\n");
    Workload::new(format!("{side} {side}\n{rows}\n"), rows.matches('#').count().to_string())
}

/// Lines of two numbers from 1 to `most`, and the sum of their differences.
pub fn pairs(count: usize, most: i64) -> Workload {
    let mut rng = Rng::with_seed(SEED);
    let pairs = (0..count).map(|_| (rng.i64(1..=most), rng.i64(1..=most))).collect_vec();
    let lines = pairs.iter().map(|(a, b)| format!("{a} {b}\n")).join("");
    Workload::new(
        format!("{count}\n{lines}"),
        pairs.iter().map(|(a, b)| a - b).sum::<i64>().to_string(),
    )
}

/// The value in each cell, and the grids of 2 x 2 that hold it.
pub fn small_grids(value: u16) -> Workload {
    let answer = format!("{value} {value}\n").repeat(2 * 10_000);
    Workload { input: value.to_string(), answer, repeats: 100 }
}

/// The deepest search that is known: 781 nodes.
pub fn rotated_blocks() -> Workload {
    Workload::new(include_str!("../programs/deep-search.in"), "-1\n")
}

/// All five operations on a solved board, in rounds of ten that each restore it.
pub fn sudoku_mixed(steps: usize) -> Workload {
    let (mut script, mut answer) = (String::new(), String::new());
    for step in (0..steps).step_by(10) {
        let (x, y) = (step % PERIOD / 10 % 9, step % PERIOD * 7 % 9);
        let (at, digit) = (format!("{} {}", x + 1, y + 1), digit(x, y));
        let round = [
            (format!("Delete {at}"), "OK!\n".into()),
            (format!("Query {at}"), format!("1\n{digit}\n")),
            (format!("Merge {} 0", step + 1), "80 1\n".into()),
            (format!("Query {at}"), "Error!\n".into()),
            (format!("Delete {at}"), "OK!\n".into()),
            (format!("Delete {at}"), "Error!\n".into()),
            (format!("Insert {at} {}", digit % 9 + 1), "Error:row!\n".into()),
            (format!("Insert {at} {digit}"), "OK!\n".into()),
            (format!("Merge {step} {}", step / 2), "81 0\n".into()),
            ("Print".into(), board()),
        ];
        for (operation, output) in round {
            script += &(operation + "\n");
            if step < PERIOD {
                answer += &output;
            }
        }
    }
    Workload { input: format!("{}{steps}\n{script}", board()), answer, repeats: steps / PERIOD }
}

pub fn sudoku_prints(steps: usize) -> Workload {
    Workload {
        input: format!("{}{steps}\n{}", board(), "Print\n".repeat(steps)),
        answer: board().repeat(PERIOD),
        repeats: steps / PERIOD,
    }
}

fn digit(x: usize, y: usize) -> usize {
    (x % 3 * 3 + x / 3 + y) % 9 + 1
}

fn board() -> String {
    let border = "+-".repeat(9) + "+\n";
    let row = |x| format!("|{}|\n{border}", (0..9).map(|y| digit(x, y)).join("|"));
    format!("{border}{}", (0..9).map(row).join(""))
}
