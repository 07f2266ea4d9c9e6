use itertools::{Itertools, iproduct, repeat_n};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Case, shuffled};

type Sudoku = Vec<Vec<usize>>;

/// Turns the blocks from the top left on, one count for each.
fn turned(sudoku: &[Vec<usize>], n: usize, turns: &[usize]) -> Sudoku {
    let mut sudoku = sudoku.to_vec();
    for (block, &count) in turns.iter().enumerate() {
        let (top, left) = (block / n * n, block % n * n);
        for _ in 0..count {
            let old = sudoku.clone();
            for (r, c) in iproduct!(0..n, 0..n) {
                sudoku[top + r][left + c] = old[top + c][left + n - 1 - r];
            }
        }
    }
    sudoku
}

fn is_full(values: impl Iterator<Item = usize>, n: usize) -> bool {
    values.sorted().eq(0..n * n)
}

fn is_solved(sudoku: &Sudoku, n: usize) -> bool {
    (0..n * n).all(|i| {
        let block = (0..n * n).map(|j| sudoku[i / n * n + j / n][i % n * n + j % n]);
        is_full(block, n)
            && is_full(sudoku[i].iter().copied(), n)
            && is_full(sudoku.iter().map(|row| row[i]), n)
    })
}

/// Tries all 4^n orientations of each band, then every combination of those with full rows.
fn enumerate(sudoku: &Sudoku, n: usize) -> String {
    let band_plans = |band| {
        let rows_are_full = |turns: &Vec<usize>| {
            let mut rows = turned(band, n, turns).into_iter();
            rows.all(|row| is_full(row.into_iter(), n))
        };
        let plans = repeat_n(0..4, n).multi_cartesian_product();
        plans.filter(rows_are_full).collect_vec()
    };
    let best = (sudoku.chunks(n).map(band_plans))
        .multi_cartesian_product()
        .map(|bands| (bands.concat().iter().sum::<usize>(), bands.concat()))
        .sorted()
        .find(|(_, turns)| is_solved(&turned(sudoku, n, turns), n));
    let Some((cost, turns)) = best else {
        return "-1\n".into();
    };
    let steps = |(i, &count)| format!("{} {}\n", i / n + 1, i % n + 1).repeat(count);
    format!("{cost}\n{}", turns.iter().enumerate().map(steps).join(""))
}

/// An order of the lines that keeps each band together.
fn lines(n: usize) -> impl Strategy<Value = Vec<usize>> {
    let inner = (0..n).map(|_| shuffled(0..n)).collect_vec();
    (shuffled(0..n), inner).prop_map(move |(bands, inner)| {
        let line = |i: usize| bands[i / n] * n + inner[i / n][i % n];
        (0..n * n).map(line).collect()
    })
}

/// Scrambled sudokus, some of them damaged by exchanging two cells of a block or changing one.
pub fn case() -> impl Strategy<Value = Case> {
    prop_oneof![4 => Just(2), 4 => Just(3), 1 => Just(4)].prop_flat_map(|n| {
        let side = n * n;
        let damage = proptest::option::weighted(0.3, (0..side, 0..side, any::<bool>()));
        let parts = (lines(n), lines(n), shuffled(0..side), vec(0..4usize, side), damage);
        parts.prop_map(move |(rows, columns, symbols, turns, damage)| {
            let cell = |r: usize, c: usize| symbols[(r % n * n + r / n + c) % side];
            let row = |&r| columns.iter().map(|&c| cell(r, c)).collect_vec();
            let mut sudoku = turned(&rows.iter().map(row).collect_vec(), n, &turns);
            match damage {
                Some((r, c, true)) => sudoku[r].swap(c, c / n * n),
                Some((r, c, false)) => sudoku[r][c] = r,
                None => {}
            }
            let hex = |row: &Vec<usize>| row.iter().map(|value| format!("{value:X}")).join("");
            Case {
                input: format!("{n}\n{}\n", sudoku.iter().map(hex).join("\n")),
                answer: Some(enumerate(&sudoku, n)),
            }
        })
    })
}
