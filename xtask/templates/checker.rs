//! Says whether an output is right. It is run as `checker INPUT OUTPUT ANSWER`.
//! To accept, return from `main`.

use std::{env, fs, process};

/// Gives the verdict WA.
fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(1)
}

/// The words of the file that an argument names.
fn words(argument: usize) -> Vec<String> {
    let bytes = fs::read(env::args_os().nth(argument).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect()
}

fn main() {
    let [input, output, answer] = [1, 2, 3].map(words);
    if output.len() != answer.len() {
        reject(&format!("expected {} words, found {}", answer.len(), output.len()));
    }
    // Fill in: the problem's rules, in place of this line.
    reject(&format!("the checker is not written yet; the input has {} words", input.len()));
}
