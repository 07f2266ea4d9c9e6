//! Decides whether an output is correct. It is run as `checker INPUT OUTPUT ANSWER`. To accept the
//! output, return from `main`.

use std::io::Cursor;
use std::{env, fs, panic, process};

use proconio::input;
use proconio::source::{Source, once::OnceSource};

/// Gives the verdict WA.
fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(1)
}

fn require(condition: bool, reason: &str) {
    if !condition {
        reject(reason);
    }
}

/// The file that an argument names, for `input!` to read.
fn open(argument: usize) -> OnceSource<Cursor<String>> {
    let bytes = fs::read(env::args_os().nth(argument).unwrap()).unwrap();
    OnceSource::new(Cursor::new(String::from_utf8_lossy(&bytes).into()))
}

fn main() {
    let [mut input, mut output, mut answer] = [1, 2, 3].map(open);
    // Fill in: what each file contains.
    input! { from &mut input, n: String }
    input! { from &mut answer, best: String }

    // If the output cannot be read, that is a WA and not a failure of the checker.
    panic::set_hook(Box::new(|cause| reject(&format!("cannot read the output: {cause}"))));
    input! { from &mut output, found: String }
    drop(panic::take_hook());

    // Fill in: the problem's rules, instead of this line.
    require(false, &format!("the checker is not written yet; it read {n}, {best} and {found}"));
    require(output.is_empty(), "the output is too long");
}
