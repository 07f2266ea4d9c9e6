//! table-recovery as most would write it: plain `input!` and `join`, and no check of the input.

use std::io::{BufWriter, Write, stdout};

use itertools::{Itertools, iproduct};
use proconio::input;

fn main() {
    input! { n: usize, table: [[usize; n]; n] }
    let mut counts = vec![0; 2 * n + 1];
    for &label in table.iter().flatten() {
        counts[label] += 1;
    }
    let count = |r: usize, c: usize| counts[table[r][c]];
    let (row, column) = iproduct!(0..n, 0..n).find(|&(r, c)| count(r, c) == 1).unwrap();
    let rows = (0..n).map(|r| count(r, column)).collect_vec();
    let columns = (0..n).map(|c| count(row, c)).collect_vec();
    let first = columns.iter().map(|c| rows[0] + c).find(|&sum| sum != n + 1);
    let smaller = |sum| if first > Some(n + 1) { 2 * n + 2 - sum } else { sum };
    let mut output = BufWriter::new(stdout().lock());
    for r in rows {
        writeln!(output, "{}", columns.iter().map(|c| smaller(r + c)).join(" ")).unwrap();
    }
}
