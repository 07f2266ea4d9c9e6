use std::collections::HashSet;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::Case;
use crate::common::shuffled;

type Table = Vec<Vec<usize>>;

fn sums(rows: &[usize], columns: &[usize]) -> Table {
    let row = |r| columns.iter().map(|c| r + c).collect();
    rows.iter().map(row).collect()
}

fn map(table: &Table, f: impl Fn(usize) -> usize) -> Table {
    let row = |row: &Vec<usize>| row.iter().map(|&value| f(value)).collect();
    table.iter().map(row).collect()
}

fn text(table: &Table) -> String {
    table.iter().map(|row| row.iter().join(" ") + "\n").collect()
}

fn case(table: &Table, answer: Option<Table>) -> Case {
    Case { input: format!("{}\n{}", table.len(), text(table)), answer: answer.as_ref().map(text) }
}

/// A table before and after its values were exchanged.
fn scrambled(rng: &mut Rng, n: usize) -> (Table, Table) {
    let original = sums(&shuffled(rng, 1..=n), &shuffled(rng, 1..=n));
    let labels = shuffled(rng, 2..=2 * n);
    let table = map(&original, |sum| labels[sum - 2]);
    (original, table)
}

/// Tries every order of the rows and of the columns.
fn brute_force(table: &Table) -> Option<Table> {
    let (n, labels) = (table.len(), table.concat());
    let is_relabelling = |candidate: &Table| {
        let pairs: HashSet<_> = candidate.concat().into_iter().zip(&labels).collect();
        pairs.len() == 2 * n - 1 && pairs.iter().map(|pair| pair.1).all_unique()
    };
    iproduct!((1..=n).permutations(n), (1..=n).permutations(n))
        .map(|(rows, columns)| sums(&rows, &columns))
        .filter(is_relabelling)
        .min()
}

/// Real tables, and ones damaged by exchanged cells (which keeps the counts) or a changed cell.
pub fn small_case(rng: &mut Rng) -> Case {
    let n = rng.usize(1..=4);
    let mut cells = scrambled(rng, n).1.concat();
    for _ in 0..rng.usize(0..3) {
        cells.swap(rng.usize(0..n * n), rng.usize(0..n * n));
    }
    if rng.u8(0..5) == 0 {
        cells[rng.usize(0..n * n)] = rng.usize(2..=2 * n);
    }
    let table = cells.chunks(n).map(<[_]>::to_vec).collect();
    case(&table, brute_force(&table))
}

fn planted((original, table): &(Table, Table)) -> Case {
    let mirror = map(original, |sum| 2 * table.len() + 2 - sum);
    case(table, Some(original.clone().min(mirror)))
}

pub fn planted_case(rng: &mut Rng) -> Case {
    let n = rng.usize(1..=90);
    planted(&scrambled(rng, n))
}

/// A real table, and the same with two labels exchanged that have the same low byte.
pub fn large_cases(rng: &mut Rng, n: usize) -> [Case; 2] {
    let tables = scrambled(rng, n);
    let mut table = tables.1.clone();
    let row = &mut table[n / 2];
    let mut pairs = (0..n).tuple_combinations();
    let (a, b) = pairs.find(|&(a, b)| row[a] % 256 == row[b] % 256).unwrap();
    row.swap(a, b);
    [planted(&tables), case(&table, None)]
}
