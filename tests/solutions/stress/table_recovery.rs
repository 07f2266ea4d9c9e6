use std::collections::HashSet;

use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Case, shuffled};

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
fn scrambled(n: usize) -> impl Strategy<Value = (Table, Table)> {
    (shuffled(1..=n), shuffled(1..=n), shuffled(2..=2 * n)).prop_map(|(rows, columns, labels)| {
        let table = sums(&rows, &columns);
        (table.clone(), map(&table, |sum| labels[sum - 2]))
    })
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
pub fn small_case() -> impl Strategy<Value = Case> {
    let tables = (1..=4usize).prop_flat_map(|n| {
        let changed = proptest::option::weighted(0.2, (0..n * n, 2..=2 * n));
        (scrambled(n), vec((0..n * n, 0..n * n), 0..3), changed)
    });
    tables.prop_map(|((_, table), swaps, changed)| {
        let mut cells = table.concat();
        for (a, b) in swaps {
            cells.swap(a, b);
        }
        if let Some((cell, value)) = changed {
            cells[cell] = value;
        }
        let table = cells.chunks(table.len()).map(<[_]>::to_vec).collect();
        case(&table, brute_force(&table))
    })
}

fn planted((original, table): &(Table, Table)) -> Case {
    let mirror = map(original, |sum| 2 * table.len() + 2 - sum);
    case(table, Some(original.clone().min(mirror)))
}

pub fn planted_case() -> impl Strategy<Value = Case> {
    (1..=90usize).prop_flat_map(scrambled).prop_map(|tables| planted(&tables))
}

/// A real table, and the same with two labels exchanged that have the same low byte.
pub fn large_cases(n: usize) -> impl Strategy<Value = (Case, Case)> {
    scrambled(n).prop_map(move |tables| {
        let mut table = tables.1.clone();
        let row = &mut table[n / 2];
        let mut pairs = (0..n).tuple_combinations();
        let (a, b) = pairs.find(|&(a, b)| row[a] % 256 == row[b] % 256).unwrap();
        row.swap(a, b);
        (planted(&tables), case(&table, None))
    })
}
