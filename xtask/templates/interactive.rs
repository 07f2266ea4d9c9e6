use std::io::{self, Write};

use proconio::input;

/// The judge sees a line only once it is flushed.
fn say(line: &str) {
    println!("{line}");
    io::stdout().flush().unwrap();
}

fn main() {
    input! { n: usize }
    say(&format!("? {n}"));
    input! { reply: String }
    say(&format!("! {reply}"));
}
