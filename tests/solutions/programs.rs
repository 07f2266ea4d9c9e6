//! Small programs around `grid::run`, for what only a process shows.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Child, Command, ExitCode, Stdio};
use std::{env, thread};

use grid_solvers::grid::{self, Grid, Output, Reader, Result};
use proconio::input;
use proconio::source::Source;

use crate::common::{Run, finish};

/// The test harness prints lines of its own before this one.
const START: &str = "start of the program\n";

/// Starts the calling test again. In that second process, it runs `solve` and exits.
fn start(solve: fn(&mut Reader, &mut Output) -> Result<()>) -> Child {
    if env::var_os("INNER_TEST").is_some() {
        print!("{START}");
        let code = grid::run(solve);
        process::exit((0..=2).find(|&number| ExitCode::from(number) == code).unwrap().into());
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--nocapture", "--exact", thread::current().name().unwrap()]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env("INNER_TEST", "1").spawn().unwrap()
}

fn run(input: impl AsRef<[u8]>, solve: fn(&mut Reader, &mut Output) -> Result<()>) -> Run {
    let mut child = start(solve);
    // The write fails if the program ends before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let run = finish(child);
    Run { stdout: run.stdout.split_once(START).unwrap().1.into(), ..run }
}

fn negate(reader: &mut Reader, output: &mut Output) -> Result<()> {
    loop {
        input! { from reader.tokens(), k: i32 }
        writeln!(output, "{}", -k)?;
        if k == 0 {
            return Ok(());
        }
    }
}

#[test]
fn output_and_println_keep_their_order_in_any_thread() {
    let run = run("", |_, output| {
        write!(output, "a ")?;
        println!("b");
        writeln!(output, "c")?;
        thread::spawn(|| println!("d")).join().unwrap();
        Ok(write!(output, "e")?)
    });
    assert_eq!((run.answer(), &*run.stderr), ("a b\nc\nd\ne", ""));
}

#[test]
fn stdin_goes_on_where_the_reader_stopped() {
    for input in ["3\nab\n4\n", "3\r\nab\r\n4"] {
        let run = run(input, |reader, output| {
            let first = reader.number("n", 1..=9)?;
            let mut word = String::new();
            io::stdin().read_line(&mut word)?;
            Ok(write!(output, "{first} {} {}", word.trim(), reader.number("m", 1..=9)?)?)
        });
        assert_eq!((run.answer(), &*run.stderr), ("3 ab 4", ""));
    }
}

#[test]
fn plain_input_goes_on_where_the_reader_stopped() {
    let run = run("3\n4 5\n", |reader, output| {
        let n = reader.number("n", 1..=9)?;
        input! { a: u8, b: u8 }
        Ok(write!(output, "{n} {a} {b}")?)
    });
    assert_eq!((run.answer(), &*run.stderr), ("3 4 5", ""));
}

#[test]
fn the_reader_stops_after_plain_input() {
    let run = run("3\n4\n", |reader, _| {
        input! { _n: u8 }
        Reader::new(&b"5"[..]).number("another input", 1..=9).unwrap();
        reader.number("m", 1..=9).map(drop)
    });
    assert!(run.refusal().contains("`input! { from reader.tokens(), .. }`"));
}

#[test]
fn a_reader_that_was_never_used_warns_of_nothing() {
    let run = run("1\n2\n", |_, output| Ok(write!(output, "done")?));
    assert_eq!((run.answer(), &*run.stderr), ("done", ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_of_an_unended_line_is_an_error() {
    let run = run("", |_, output| {
        let full = std::fs::File::create("/dev/full")?;
        // SAFETY: the call takes no pointer.
        unsafe { libc::dup2(std::os::fd::AsRawFd::as_raw_fd(&full), libc::STDOUT_FILENO) };
        Ok(write!(output, "7")?)
    });
    assert_eq!(run.code, Some(1));
}

#[test]
fn a_bad_index_panics_at_the_callers_line() {
    let run = run("", |_, _| {
        Grid::filled(3, 4, 0)[(3, 0)] = 1;
        Ok(())
    });
    assert!(run.stderr.contains("programs.rs:"), "{run:?}");
    assert!(run.stderr.contains("cell (3, 0) is outside a grid of 3 x 4"), "{run:?}");
}

#[test]
fn bad_tokens_stop_the_program_at_their_line() {
    let inputs: [(&[u8], _); 4] = [
        (&[b' '; 3 << 20], "line 1: cannot read the input: over 2 MiB of consecutive white space"),
        (b"", "line 1: expected a token, found the end of the input"),
        (b"1\0\n\0", "line 1: the input contains NUL bytes, so it may be UTF-16 without a BOM"),
        (b"\n \xE9\n", "line 2: the input is not in UTF-8"),
    ];
    for (input, message) in inputs {
        let run = run(input, negate);
        assert!(run.refusal().starts_with(message), "{run:?}");
    }
}

#[test]
fn tokens_that_are_left_get_a_warning() {
    for (input, line) in [("0 5\n", 1), ("1 0 \n\n5\n", 3)] {
        assert!(run(input, negate).stderr.starts_with(&format!("warning: line {line}: ignored")));
    }
    assert_eq!(run("0\n\n```\n", negate).stderr, "");
}

#[test]
fn tokens_may_be_read_until_none_is_left() {
    let run = run("1 2\u{A0}\n\u{3000}3\n\n\x1A", |reader, output| {
        while !reader.tokens().is_empty() {
            input! { from reader.tokens(), k: u8 }
            write!(output, "{k}")?;
        }
        Ok(())
    });
    assert_eq!((run.answer(), &*run.stderr), ("123", ""));
}

/// The input stays open throughout, as an interactor's does.
#[test]
fn tokens_wait_for_nothing_past_their_line() {
    let mut child = start(negate);
    let mut questions = child.stdin.take().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(|line| line.unwrap());
    let mut replies = lines.skip_while(|line| !line.ends_with(START.trim_end())).skip(1);
    for (k, end) in [(5, "\n"), (-7, " \r\n"), (0, "\r\n")] {
        questions.write_all(format!("{k}{end}").as_bytes()).unwrap();
        assert_eq!(replies.next().unwrap(), (-k).to_string());
    }
    assert_eq!(finish(child).code, Some(0));
}

#[test]
fn a_failed_read_of_stdin_is_not_blamed_on_the_output() {
    let run = run(b"\xFF\n", |_, _| Ok(io::stdin().read_line(&mut String::new()).map(drop)?));
    assert!(run.refusal().starts_with("cannot read the input: "), "{run:?}");
}
