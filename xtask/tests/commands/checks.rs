//! The cases that are judged by a checker or an interactor.

use crate::common::{PYTHON, Workspace, copy, fixture, has_tool};

#[test]
fn a_checker_gives_the_verdict_unless_it_fails() {
    let workspace = Workspace::with_behaviours("checkers");
    workspace.write("src/lib.rs", "pub const WORDS: &str = \"the sum is\";");
    copy(&fixture("checkers"), &workspace.root.join("samples/a"));
    workspace.add("samples/a/1", "say 3 4", "\u{FEFF}2 5");
    workspace.add("samples/a/2", "say 3 5", "2 5");
    let judge = |file: &str| {
        workspace.write("samples/a/problem.toml", format!("checker = {file:?}"));
        workspace.xtask("judge a")
    };
    for (file, tool) in [("sum.py", PYTHON), ("sum.cpp", "g++"), ("sum.rs", env!("CARGO"))] {
        if has_tool(tool) {
            assert_eq!(judge(file).exits(1).says("checker: the sum is 8").rows(), "1=AC 2=WA");
        }
    }
    workspace.xtask("bundle a").exits(1).says("checker: the sum is 8");

    let mut faults = vec![
        ("c.rs", "fn main() { panic!() }", "c.rs failed: exit code 101"),
        ("c.rs", "fn main() { loop { std::thread::park() } }", "did not finish"),
        ("c.rs", "fn main( {", "c.rs does not compile"),
    ];
    if has_tool(PYTHON) {
        faults.extend([
            ("c.py", "1 / 0", "ZeroDivisionError"),
            (
                "c.py",
                "from threading import *\nThread(target=lambda: 1 / 0).start()",
                "ZeroDivisionError",
            ),
            ("c.py", "if", "c.py does not compile"),
        ]);
    }
    for (file, source, cause) in faults {
        workspace.write(&format!("samples/a/{file}"), source);
        assert_eq!(judge(file).exits(2).says(cause).stdout, "");
    }
    workspace.xtask("bundle a").exits(2).says("does not compile");
    workspace.write("samples/a/crash.rs", "fn main() { panic!() }");
    judge("crash.rs").exits(2).says("input: say 3 4").says("output: 3 4");
    judge("gone.py").exits(2).says("gone.py does not exist");
}

pub fn add_guessing_game(workspace: &Workspace, name: &str) {
    let read = |file| fs_err::read(fixture(file)).unwrap();
    workspace.write(&format!("src/bin/{name}.rs"), read("interactive/guess.rs"));
    workspace.write(&format!("samples/{name}/interactor.rs"), read("interactive/interactor.rs"));
    let settings = "interactor = \"interactor.rs\"\ntime_limit_ms = 60000";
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
    let mut said = String::new();
    for (manner, verdict) in verdicts {
        workspace.write("data/1.in", format!("37 {manner}"));
        // Only a run that never ends gets a short limit.
        let limit = if verdict == "TLE" { "--time-limit 500" } else { "" };
        let run = workspace.xtask(&format!("judge a data {limit}"));
        assert_eq!(run.rows(), format!("1={verdict}"), "{manner}");
        said += &run.stdout;
    }
    for words in ["interactor: it was 37", "solution:   ! 1\n", "flush it"] {
        assert!(said.contains(words), "{said}");
    }

    for (fault, cause) in [("die", "exit code 101"), ("babble", "it wrote more than")] {
        workspace.write("samples/a/1.in", format!("37 {fault}"));
        workspace.xtask("judge a").exits(2).says(cause);
    }
    workspace.write("samples/a/1.in", "37 search");
    workspace.xtask("bundle a").succeeds().says("passed locally: 1");

    let generator = r#"fn main() { print!("{} search", std::env::args().nth(1).unwrap()) }"#;
    workspace.write("samples/a/generator.rs", generator);
    workspace.xtask("stress a --rounds 100").succeeds().says("100 distinct");
    workspace.xtask("stress a --rounds 101").exits(1).says("it was 101");
    assert!(workspace.has("samples/a/stress-101.in"));
}

#[test]
fn a_testlib_score_is_read_from_the_start_of_a_long_message() {
    let workspace = Workspace::with_behaviours("scores");
    workspace.add("samples/a/1", "say 1", "1");
    workspace.write("samples/a/problem.toml", "checker = \"c.cc\"");
    let source = r#"#include <cstdio>
        int main() { std::fprintf(stderr, "partially correct (0) %9999d", 1); }"#;
    workspace.write("samples/a/c.cc", source);
    if has_tool("g++") {
        assert_eq!(workspace.xtask("judge a").exits(1).says("score 0").rows(), "1=WA");
    }
}

#[test]
fn what_an_interactor_leaves_open_is_said() {
    let workspace = Workspace::new("open-ends");
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.add("samples/a/1", "", "5");
    let interactor =
        r#"fn main() { std::fs::write(std::env::args().nth(2).unwrap(), "4").unwrap() }"#;
    workspace.write("samples/a/i.rs", interactor);
    workspace.write("samples/a/problem.toml", "interactor = 'i.rs'");
    workspace.xtask("judge a").succeeds().says("warning: 1: the interactor wrote to its OUTPUT");

    workspace.write("samples/a/c.rs", "fn main() { std::process::exit(1) }");
    workspace.write("samples/a/problem.toml", "interactor = 'i.rs'\nchecker = 'c.rs'");
    workspace.xtask("judge a").exits(1).omits("no answer file").omits("warning");
    workspace.write("samples/a/2.in", "");
    workspace.xtask("judge a").exits(1).says("the case has no answer file");

    workspace.write("src/bin/a.rs", r#"fn main() { loop { println!("? 1") } }"#);
    let slow = r#"fn main() { for _ in std::io::stdin().lines() {
        std::thread::sleep(std::time::Duration::from_millis(50));
        println!("1");
    } }"#;
    workspace.write("samples/a/i.rs", slow);
    assert_eq!(workspace.xtask("judge a --time-limit 300").exits(1).rows(), "1=TLE 2=TLE");
}

#[test]
fn helpers_work_in_any_folder_and_are_built_again_after_an_edit() {
    if !has_tool("g++") || !has_tool(PYTHON) {
        return;
    }
    let workspace = Workspace::new("letters");
    let problem = workspace.root.join("samples/a/张三 的 代码");
    copy(&fixture("checkers"), &problem);
    workspace.write("src/bin/a.rs", r#"fn main() { print!("3 4") }"#);
    workspace.add("samples/a/样例", "", "2 5");
    let judge = |checker| {
        workspace.write("samples/a/problem.toml", format!("checker = '张三 的 代码/{checker}'"));
        workspace.xtask("judge a")
    };
    judge("sum.py").succeeds();
    judge("sum.cpp").succeeds();
    fs_err::write(problem.join("sum.cpp"), "int main() { return 1; }").unwrap();
    assert_eq!(judge("sum.cpp").rows(), "样例=WA");

    // A judge's input has no CR.
    let echo =
        r#"fn main() { print!("{:?}", std::io::read_to_string(std::io::stdin()).unwrap()) }"#;
    workspace.write("src/bin/a.rs", echo);
    workspace.write("samples/a/problem.toml", "");
    workspace.write("samples/a/generator.py", "print('题')");
    workspace.write("samples/a/brute.py", r#"print('"' + input() + '\\n"')"#);
    workspace.xtask("stress a --rounds 2").succeeds();
}
