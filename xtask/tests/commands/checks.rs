//! The ways that problem.toml can have a case checked, in `judge` and `cargo test` alike.

use crate::common::{Workspace, copy, fixture, has_tool};

#[test]
fn tokens_are_compared_within_a_tolerance_and_in_any_case() {
    let workspace = Workspace::with_behaviours("tokens");
    let cases = [
        ("0.3333334|1000000.9", "0.333333 1000000"),
        ("1e-7 -0.000000", "0 0"),
        ("yes", "YES"),
        ("No 1.0000001", "NO 1"),
        ("0.33334", "0.333333"),
        ("NaN", "0.5"),
        ("inf", "1e308"),
        ("1", "1 2"),
    ];
    for (number, (output, answer)) in (1..).zip(cases) {
        workspace.add(&format!("samples/a/{number}"), &format!("say {output}"), answer);
    }
    let judge = |settings: &str| {
        workspace.write("samples/a/problem.toml", settings);
        workspace.xtask("judge a")
    };
    let accepted = |settings| {
        let rows = judge(settings).rows();
        String::from_iter(rows.split(' ').filter_map(|row| row.strip_suffix("=AC")))
    };
    assert_eq!(accepted("tolerance = 1e-6"), "12");
    assert_eq!(accepted("ignore_case = true"), "3");
    assert_eq!(accepted("tolerance = 1e-6\nignore_case = true\ncompare = true"), "1234");
    let plain = judge("");
    plain.says("hint: `tolerance = 1e-6` in").says("hint: `ignore_case = true` in");
    plain.says("`tolerance = 1e-6` and `ignore_case = true`").says("`tolerance = 1e-4`");
    assert_eq!(plain.stdout.matches("hint").count(), 5);

    for (settings, cause) in [
        ("tolerance = 1e-6\ncompare = false", "contradict"),
        ("ignore_case = true\nchecker = \"c.rs\"", "contradict"),
        ("compare = false\ninteractor = \"c.rs\"", "contradict"),
        ("tolerance = -1", "from 0 up"),
        ("checker = \"../c.rs\"", "not in the problem's folder"),
        ("checker = \"c.rs\"", "c.rs does not exist"),
        ("judge = \"other\"", "luogu"),
    ] {
        judge(settings).exits(2).says(cause);
    }
}

#[test]
fn a_checker_gives_the_verdict_unless_it_fails() {
    let workspace = Workspace::with_behaviours("checkers");
    copy(&fixture("checkers"), &workspace.root.join("samples/a"));
    workspace.add("samples/a/1", "say 3 4", "\u{FEFF}2 5");
    workspace.add("samples/a/2", "say 3 5", "2 5");
    let judge = |file: &str| {
        workspace.write("samples/a/problem.toml", format!("checker = {file:?}"));
        workspace.xtask("judge a")
    };
    for (file, tool) in [("sum.py", "python3"), ("sum.cpp", "g++"), ("sum.rs", env!("CARGO"))] {
        if has_tool(tool) {
            assert_eq!(judge(file).exits(1).says("checker: the sum is 8").rows(), "1=AC 2=WA");
        }
    }
    workspace.xtask("bundle a").exits(1).says("checker: the sum is 8");

    let mut faults = vec![
        ("c.rs", "fn main() { panic!() }", "c.rs failed: exit code 101"),
        ("c.rs", "fn main() { loop { std::thread::park() } }", "it hangs"),
        ("c.rs", "fn main( {", "c.rs does not build"),
    ];
    if has_tool("python3") {
        faults.extend([
            ("c.py", "1 / 0", "ZeroDivisionError"),
            (
                "c.py",
                "from threading import *\nThread(target=lambda: 1 / 0).start()",
                "ZeroDivisionError",
            ),
            ("c.py", "if", "c.py does not build"),
        ]);
    }
    for (file, source, cause) in faults {
        workspace.write(&format!("samples/a/{file}"), source);
        assert_eq!(judge(file).exits(2).says(cause).stdout, "");
    }
    workspace.xtask("bundle a").exits(2);
}

#[cfg(target_os = "linux")]
#[test]
fn cargo_test_agrees_with_judge() {
    let workspace = Workspace::with_behaviours("agreement");
    workspace.write("samples/a/problem.toml", "memory_limit_mib = 128");
    workspace.add("samples/a/deep", "descend 100000", "100000");
    workspace.add("samples/a/hoard", "hoard", "");
    workspace.add("samples/a/spaces", "say 1 |2", "1 \n2");
    assert_eq!(workspace.xtask("judge a").rows(), "deep=AC hoard=MLE spaces=AC");

    copy(&fixture("behaviours.rs"), &workspace.root.join("src/bin/checked.rs"));
    copy(&fixture("checkers"), &workspace.root.join("samples/checked"));
    workspace.write("samples/checked/problem.toml", "checker = \"sum.rs\"");
    workspace.add("samples/checked/1", "say 3 4", "2 5");
    workspace.add("samples/checked/2", "say 3 5", "2 5");
    add_guessing_game(&workspace, "guess");
    workspace.write("samples/guess/1.in", "37 search");
    workspace.write("samples/guess/2.in", "37 quit");

    let tests = workspace.cargo("test --test samples");
    tests.says("MLE on samples/a/hoard.in").says("the sum is 8").says("WA on samples/guess/2.in");
    tests.says("11 passed; 3 failed");
}

fn add_guessing_game(workspace: &Workspace, name: &str) {
    let read = |file| fs_err::read(fixture(file)).unwrap();
    workspace.write(&format!("src/bin/{name}.rs"), read("interactive/guess.rs"));
    workspace.write(&format!("samples/{name}/interactor.rs"), read("interactive/interactor.rs"));
    let settings = "interactor = \"interactor.rs\"\ntime_limit_ms = 1500";
    workspace.write(&format!("samples/{name}/problem.toml"), settings);
}

#[test]
fn an_interactor_is_heard_whichever_side_goes_wrong() {
    let workspace = Workspace::new("interactive");
    add_guessing_game(&workspace, "a");
    let verdicts = [
        ("crash", "RE"),
        ("crash-after", "RE"),
        ("flood", "WA"),
        ("listen", "TLE"),
        ("quit", "WA"),
        ("search", "AC"),
        ("unflushed", "TLE"),
        ("wrong-then-read", "WA"),
        ("wrong-then-spin", "WA"),
    ];
    for (manner, _) in verdicts {
        workspace.write(&format!("data/{manner}.in"), format!("37 {manner}"));
    }
    let run = workspace.xtask("judge a data");
    assert_eq!(
        run.rows(),
        verdicts.map(|(manner, verdict)| format!("{manner}={verdict}")).join(" ")
    );
    run.says("interactor: it was 37").says("solution:   ! 1\n").says("flushed");

    for (fault, cause) in [("die", "exit code 101"), ("babble", "it floods")] {
        workspace.write("samples/a/1.in", format!("37 {fault}"));
        workspace.xtask("judge a --time-limit 20000").exits(2).says(cause);
    }
    workspace.write("samples/a/1.in", "37 search");
    workspace.xtask("bundle a").succeeds().says("passed locally: 1");

    let generator = r#"fn main() { print!("{} search", std::env::args().nth(1).unwrap()) }"#;
    workspace.write("samples/a/generator.rs", generator);
    workspace.xtask("stress a --rounds 100").succeeds().says("100 distinct");
    workspace.xtask("stress a --rounds 101").exits(1).says("it was 101");
    assert!(workspace.has("samples/a/stress-101.in"));
}
