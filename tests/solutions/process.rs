//! The binaries among pipes, terminals, endless input and failing output.

use std::io::{Read, Write};

use crate::common::{DEFAULT, PROBLEMS, Run, finish, piped, sample};

/// Feeds `start`, then `unit` without end. Also gives the MiB that the program took.
fn endless(start: &str, unit: &str) -> (Run, usize) {
    let mut child = piped("table-recovery").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(start.as_bytes()).unwrap();
    let mib = unit.repeat((1 << 20) / unit.len());
    let taken = (0..300).take_while(|_| stdin.write_all(mib.as_bytes()).is_ok()).count();
    (finish(child), taken)
}

#[test]
fn endless_input_is_refused_within_a_limit() {
    let inputs = [
        ("2\n", "2 ", "line 2: cannot read the input: the line is over 100 MiB", 101),
        ("", "y\n", r#"line 11: expected data after at most 10 title lines, found "y""#, 1),
    ];
    for (start, unit, message, most_mib) in inputs {
        let (run, mib) = endless(start, unit);
        assert_eq!(run.refusal(), message);
        assert!(mib <= most_mib, "{mib}");
    }
}

#[test]
fn the_answer_comes_before_the_input_is_closed() {
    for problem in PROBLEMS {
        let (input, answer) = sample(problem);
        let mut child = piped(DEFAULT).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        let mut start = [0];
        child.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
        stdin.write_all(b"more").unwrap();
        drop(stdin);
        let run = finish(child);
        assert_eq!([&start, run.answer().as_bytes()].concat(), answer.as_bytes());
        assert!(run.stderr.contains("ignored the rest"), "{run:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for name in ["table-recovery", DEFAULT] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = piped(name).stdout(writer).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"1\n2\n").unwrap();
        let run = finish(child);
        assert_eq!((run.code, &*run.stderr), (Some(0), ""));
    }
}

#[test]
fn help_is_the_only_argument() {
    let with = |argument| finish(piped(DEFAULT).arg(argument).spawn().unwrap());
    assert!(with("--help").answer().contains("cargo run < FILE"));
    assert_eq!(with("-h"), with("--help"));
    assert!(with("1.in").refusal().starts_with("unexpected argument \"1.in\""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let mut child = piped("table-recovery").stdout(full).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"1\n2\n").unwrap();
    let run = finish(child);
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.starts_with("error: cannot write the answer: "));
}

#[cfg(unix)]
#[test]
fn a_terminal_needs_no_ctrl_d() {
    use std::fs::File;
    use std::os::fd::FromRawFd;
    use std::ptr::null_mut;

    for problem in PROBLEMS {
        let (input, answer) = sample(problem);
        let mut ends = [0; 2];
        let [keyboard, terminal] = &mut ends;
        // SAFETY: both pointers are to live values, and each new descriptor gets one owner.
        let [mut keyboard, terminal] = unsafe {
            assert_eq!(libc::openpty(keyboard, terminal, null_mut(), null_mut(), null_mut()), 0);
            ends.map(|end| File::from_raw_fd(end))
        };
        let child = piped(DEFAULT).stdin(terminal).spawn().unwrap();
        keyboard.write_all(input.as_bytes()).unwrap();
        let run = finish(child);
        assert_eq!(run.answer(), answer);
        assert!(run.stderr.starts_with("Waiting for input"));
    }
}
