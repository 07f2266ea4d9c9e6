//! The check with the line ends that a judge may send.

use crate::common::Workspace;
use crate::gate::is_held;

const HELP: &str = "or with two characters, CR and LF; both are white space";
const BLAMED: &str = "a fails if the input has CRLF line ends";
const BLAMED_FINAL: &str = "a fails if the input has a final line end";

/// This leaves the CR in `s`.
const CR_BUG: &str = r"let s = line.trim_end_matches('\n');";

/// `code` gets the first line of the input, with its line end, as `line`.
fn solve(workspace: &Workspace, code: &str) {
    let read = "let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();";
    workspace.write("src/bin/a.rs", format!("fn main() {{ {read} {code} }}"));
}

/// Code that sets `run` to the number of earlier runs, and logs `line` in `data/log`.
fn count_runs(workspace: &Workspace) -> String {
    workspace.write("data/log", "");
    let log = workspace.root.join("data/log");
    format!(
        r#"let log = std::fs::read_to_string({log:?}).unwrap();
        std::fs::write({log:?}, format!("{{log}}{{line:?}}\n")).unwrap();
        let run = log.lines().count();"#
    )
}

#[test]
fn every_small_sample_is_checked_where_the_judge_has_crlf() {
    let workspace = Workspace::new("crlf-samples");
    let palindrome = r#"print!("{}", if s.chars().rev().eq(s.chars()) { "YES" } else { "NO" })"#;
    solve(&workspace, &format!("{CR_BUG} {palindrome}"));
    workspace.add("samples/a/1", "abc\n", "NO");
    workspace.add("samples/a/2", &format!("{}\n", "a".repeat(64 << 10)), "YES");
    workspace.xtask("bundle a").succeeds();

    workspace.add("samples/a/3", "aba\n", "YES");
    for judge in ["--judge luogu", "--judge codeforces"] {
        is_held(&workspace, judge, HELP, BLAMED);
    }
    workspace.xtask("bundle a").says("WA on samples/a/3.in with CRLF line ends");
    workspace.xtask("bundle a --judge atcoder").succeeds();

    workspace.write("data/1.in", "4\r\n5\r6");
    workspace.xtask("judge a data/1.in").says("input (with CRLF line ends):\n      4\n      5\\r6");
}

#[test]
fn it_makes_no_difference_how_the_sample_was_saved_or_checked() {
    let workspace = Workspace::new("crlf-saved");
    for (input, settings, details) in [
        ("abc", "", "WA on samples/a/1.in with CRLF"),
        ("abc\n", "\n# interactor = \"interactor.rs\"\n", "WA on samples/a/1.in with CRLF"),
        ("abc", "compare = false", ">  1  3         4"),
        ("abc\n", "compare = false", "the output on samples/a/1.in changes with CRLF"),
        ("abc\r\n", "compare = false", ">  1  3         4"),
        ("\u{FEFF}abc\r\nd", "compare = false", ">  1  3         4"),
    ] {
        workspace.add("samples/a/1", input, "3");
        workspace.write("samples/a/problem.toml", settings);
        solve(&workspace, &format!("{CR_BUG} print!(\"{{}}\", s.len())"));
        is_held(&workspace, "", details, BLAMED);
        // An echo of the line end changes no token.
        solve(&workspace, r#"print!("{}{}", line.trim_end().len(), &line[3..])"#);
        workspace.xtask("bundle a").succeeds();
    }

    // Only the start of a long output is kept for the screen.
    solve(&workspace, &format!(r#"{CR_BUG} print!("{{}}{{}}", "1 ".repeat(1 << 20), s.len())"#));
    is_held(&workspace, "", "changes with CRLF", BLAMED);
}

#[test]
fn a_reader_of_single_bytes_gets_help_that_fits() {
    let workspace = Workspace::new("crlf-bytes");
    let source = r#"use std::io::{Read, stdin};
        fn main() {
            stdin().bytes().flatten().find(u8::is_ascii_whitespace);
            print!("{}", stdin().lines().next().unwrap().unwrap().trim_end());
        }"#;
    workspace.write("src/bin/a.rs", source);
    workspace.add("samples/a/1", "3\nabc\n", "abc");
    workspace.xtask("bundle a").exits(1).says(BLAMED).says(HELP).omits("trim_end");
}

#[test]
fn a_crash_or_an_endless_run_is_blamed_but_a_slower_run_is_not() {
    let workspace = Workspace::new("crlf-limits");
    workspace.add("samples/a/1", "4\n", "4");
    // The output differs on each run, which must not hide the crash.
    workspace.write("samples/a/problem.toml", "compare = false");
    let parse = r#"print!("{}", s.parse::<usize>().unwrap() + run)"#;
    solve(&workspace, &format!("{} {CR_BUG} {parse}", count_runs(&workspace)));
    let run = workspace.xtask("bundle a");
    run.exits(1).says("RE on samples/a/1.in with CRLF line ends").omits("--debug");

    workspace.write("samples/a/problem.toml", "time_limit_ms = 1000");
    let with_cr = |code: &str| {
        let count = count_runs(&workspace);
        solve(&workspace, &format!(r#"{count} if line.contains('\r') {{ {code} }} print!("4")"#));
        workspace.xtask("bundle a")
    };
    with_cr("loop { std::thread::park() }").exits(1).says("TLE on samples/a/1.in with CRLF");
    assert_eq!(workspace.read("data/log").matches(r"\r").count(), 2, "a TLE is repeated once");
    with_cr("std::thread::sleep(std::time::Duration::from_millis(1100))").succeeds();
}

#[test]
fn a_program_whose_output_varies_is_not_blamed() {
    let workspace = Workspace::new("crlf-varying");
    workspace.add("samples/a/1", "1 2\n", "1");
    // Run 0 is the ordinary one, run 1 looks for an overflow, and run 2 is the first with CRLF.
    for is_wrong in
        ["run == 2", "run >= 2", "run > 0 && run % 2 == 0", r"run < 6 && line.len() > 4"]
    {
        for settings in ["", "compare = false"] {
            workspace.write("samples/a/problem.toml", settings);
            let print = format!(r#"print!("{{}}", 1 + u8::from({is_wrong}))"#);
            solve(&workspace, &format!("{} {print}", count_runs(&workspace)));
            workspace.xtask("bundle a").succeeds().omits("CRLF");
            assert!(workspace.read("data/log").lines().count() > 3, "{is_wrong}: no repeat");
        }
    }
}

#[test]
fn a_final_line_end_is_named_if_it_is_the_cause() {
    let workspace = Workspace::new("crlf-final");
    workspace.add("samples/a/1", "abc", "true");
    solve(&workspace, r#"print!("{}", line == "abc")"#);
    for settings in ["", "compare = false"] {
        workspace.write("samples/a/problem.toml", settings);
        is_held(&workspace, "", "with a final line end", BLAMED_FINAL);
        workspace.xtask("bundle a").omits("CRLF");
    }

    // As Notepad saves it: with CRLF, and without a final line end.
    workspace.add("samples/a/1", "1\r\nabc", "one of several answers");
    let last = r#"print!("{}", std::io::read_to_string(std::io::stdin()).unwrap() == "abc")"#;
    solve(&workspace, last);
    for judge in ["--judge luogu", "--judge atcoder"] {
        is_held(&workspace, judge, "changes with a final line end", BLAMED_FINAL);
    }
    let second = "line.clear(); std::io::stdin().read_line(&mut line).unwrap();";
    solve(&workspace, &format!(r#"{second} print!("{{}}", line.len())"#));
    is_held(&workspace, "--judge atcoder", ">  1  3         4", BLAMED_FINAL);

    // CRLF adds two bytes, so only the run with LF shows this fault.
    workspace.write("samples/a/problem.toml", "");
    workspace.add("samples/a/1", "abcd", "true");
    solve(&workspace, r#"print!("{}", line.len() % 2 == 0)"#);
    for (judge, help) in [("luogu", HELP), ("atcoder", "expect a single LF")] {
        is_held(&workspace, &format!("--judge {judge}"), help, BLAMED_FINAL);
    }
}

#[test]
fn a_sample_that_was_saved_with_crlf_must_pass_with_lf() {
    let workspace = Workspace::new("line-ends-lf");
    workspace.add("samples/a/1", "abc\r\n", "3");
    solve(&workspace, r#"print!("{}", line.len() - 2)"#);
    for judge in ["--judge luogu", "--judge atcoder"] {
        let details = "WA on samples/a/1.in with LF line ends";
        is_held(&workspace, judge, details, "a fails if the input has LF line ends");
    }
    workspace.write("samples/a/problem.toml", "compare = false");
    is_held(&workspace, "", ">  1  2         3", BLAMED);
}

#[test]
fn a_solution_for_atcoder_may_rely_on_lf() {
    let workspace = Workspace::new("line-ends-atcoder");
    solve(&workspace, r#"line.pop(); print!("{}", line.len())"#);
    for (input, answer, settings) in [
        ("abc\n", "3", ""),
        ("abc", "3", "compare = false"),
        ("abc\r\n", "x", "compare = false"),
        ("abc\r\nd", "x", "compare = false"),
    ] {
        workspace.add("samples/a/1", input, answer);
        workspace.write("samples/a/problem.toml", settings);
        workspace.xtask("bundle a --judge atcoder").succeeds();
    }
}

#[test]
fn a_slow_solution_gets_all_eight_rounds() {
    let workspace = Workspace::new("line-ends-rounds");
    workspace.add("samples/a/1", "1\n", "1");
    workspace.write("samples/a/problem.toml", "compare = false");
    let slow = "std::thread::sleep(std::time::Duration::from_millis(200));";
    // Run 2 is the first with CRLF, and the eighth round has runs 17 and 18.
    for (first_equal_run, code) in [(17, 0), (18, 1)] {
        let print = format!(r#"print!("{{}}", line.len() > 2 && run < {first_equal_run})"#);
        solve(&workspace, &format!("{} {slow} {print}", count_runs(&workspace)));
        workspace.xtask("bundle a").exits(code);
    }
}

#[test]
fn a_file_that_passes_runs_once_on_each_other_form_of_a_sample() {
    let workspace = Workspace::new("crlf-cost");
    let saved = ["a\n", "b", "c\r\n", "d\re\n"];
    for (case, input) in saved.iter().enumerate() {
        workspace.add(&format!("samples/a/{case}"), input, "");
    }
    // This checker fails if it gets a changed input.
    let checker = r#"fn main() {
        let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        assert!(["a\n", "b", "c\r\n", "d\re\n"].contains(&&*input));
    }"#;
    workspace.write("samples/a/c.rs", checker);
    for settings in ["", "compare = false", "checker = 'c.rs'"] {
        workspace.write("samples/a/problem.toml", settings);
        for (judge, others) in [
            ("luogu", &["a\r\n", "b\n", "b\r\n", "c\n", "d\re\r\n"][..]),
            ("atcoder", &["b\n", "c\n"]),
        ] {
            solve(&workspace, &count_runs(&workspace));
            workspace.xtask(&format!("bundle a --judge {judge}")).succeeds();
            // The second run on each saved sample looks for an overflow.
            let inputs = [&saved, &saved, others].concat();
            let expected = String::from_iter(inputs.iter().map(|line| format!("{line:?}\n")));
            assert_eq!(workspace.read("data/log"), expected);
        }
    }
}
