//! Prints one small random input. The same seed must give the same input.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() {
    let mut state = DefaultHasher::new();
    std::env::args().nth(1).expect("a seed").hash(&mut state);
    // A number from `low` to `high`, both included.
    let mut random = |low: i64, high: i64| {
        state.write_u8(0);
        low + (state.finish() % (high.abs_diff(low) + 1)) as i64
    };

    // Fill in: the problem's input format.
    let n = random(1, 8);
    let a: Vec<String> = (0..n).map(|_| random(1, 20).to_string()).collect();
    println!("{n}\n{}", a.join(" "));
}
