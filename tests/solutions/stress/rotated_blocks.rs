use fastrand::Rng;
use itertools::{Itertools, iproduct, repeat_n};

use super::Case;
use crate::common::shuffled;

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
fn lines(rng: &mut Rng, n: usize) -> Vec<usize> {
    let bands = shuffled(rng, 0..n).into_iter();
    bands.flat_map(|band| shuffled(rng, band * n..(band + 1) * n)).collect()
}

/// Scrambled sudokus. Some are near misses, with one cell changed or two of a block exchanged.
pub fn case(rng: &mut Rng) -> Case {
    let n = rng.choice([2, 2, 2, 2, 3, 3, 3, 3, 4]).unwrap();
    let side = n * n;
    let symbols = shuffled(rng, 0..side);
    let columns = lines(rng, n);
    let cell = |r: usize, c: usize| symbols[(r % n * n + r / n + c) % side];
    let row = |r| columns.iter().map(|&c| cell(r, c)).collect_vec();
    let solved = lines(rng, n).into_iter().map(row).collect_vec();
    let mut sudoku = solved;
    let (r, c) = (rng.usize(0..side), rng.usize(0..side));
    let in_block = |rng: &mut Rng, line: usize| line / n * n + rng.usize(0..n);
    match rng.u8(0..6) {
        // Only two columns clash.
        0 => sudoku[r].swap(c, in_block(rng, c)),
        // Only two rows clash.
        1 => {
            let other = in_block(rng, r);
            (sudoku[r][c], sudoku[other][c]) = (sudoku[other][c], sudoku[r][c]);
        }
        2 => sudoku[r][c] = r,
        _ => {}
    }
    let sudoku = turned(&sudoku, n, &(0..side).map(|_| rng.usize(0..4)).collect_vec());
    let hex = |row: &Vec<usize>| row.iter().map(|value| format!("{value:X}")).join("");
    Case {
        input: format!("{n}\n{}\n", sudoku.iter().map(hex).join("\n")),
        answer: Some(enumerate(&sudoku, n)),
    }
}
