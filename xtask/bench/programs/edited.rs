//! A short solution, as the commands meet one in a contest.

use itertools::Itertools;

fn main() {
    proconio::input! { n: usize, a: [i64; n] }
    println!("{}", a.iter().sorted().join(" "));
}
