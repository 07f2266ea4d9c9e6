//! Talks to the solution as the judge does, on stdin and stdout. It is run as `interactor INPUT
//! OUTPUT`. To accept the solution, return from `main`.

use std::{env, fs, io, process};

/// Gives the verdict WA.
fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(1)
}

/// The solution's next line.
fn hear() -> String {
    match io::stdin().lines().next() {
        Some(Ok(line)) => line,
        _ => reject("the solution sent no line"),
    }
}

fn main() {
    let input = fs::read_to_string(env::args_os().nth(1).unwrap()).unwrap();
    // Fill in: the problem's dialogue, instead of these lines. `println!` sends a line at once.
    println!("{}", input.lines().next().unwrap_or_default());
    let query = hear();
    reject(&format!("the interactor is not written yet; the solution said {query:?}"));
}
