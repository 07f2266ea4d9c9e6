//! Prints the answer in the simplest way that is certainly correct. It may be slow.

use proconio::input;

fn main() {
    input! { n: usize, a: [i64; n] }
    todo!("fill in the answer for {a:?}");
}
