//! The sum of many pairs' differences, read by plain `input!`.

fn main() {
    proconio::input! { n: usize, pairs: [(i64, i64); n] }
    println!("{}", pairs.iter().map(|(a, b)| a - b).sum::<i64>());
}
