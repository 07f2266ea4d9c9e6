//! Each line on the screen is true, and its advice works.

use crate::common::Workspace;
use crate::new::problem;
use crate::watch::Watch;

#[test]
fn a_program_is_stopped_only_after_all_of_its_time() {
    let workspace = Workspace::new("screen-clock");
    workspace.write("src/bin/a.rs", "fn main() { loop {} }");
    (0..100).for_each(|case| workspace.add(&format!("samples/a/{case}"), "", ""));
    let run = workspace.xtask("judge a --time-limit 20");
    let rows = run.says("100 TLE").stdout.lines().filter(|line| line.contains("  TLE  "));
    let times = rows.map(|row| row.split_whitespace().nth(2).unwrap().parse::<u32>().unwrap());
    assert!(times.min().unwrap() >= 20, "{}", run.stdout);
}

#[test]
fn a_failed_case_gets_only_the_advice_that_helps() {
    let workspace = Workspace::new("screen-advice");
    workspace.add("samples/a/1", "", "YES 0.333333");
    workspace.write("src/bin/a.rs", "fn main() { panic!() }");
    for command in ["judge a", "judge a --verbose", "bundle a"] {
        workspace
            .xtask(command)
            .exits(1)
            .says("`cargo xtask judge a --debug`")
            .omits("RUST_BACKTRACE");
    }
    workspace.xtask("judge a --debug").says("backtrace:").omits("--debug").omits("RUST_BACKTRACE");

    for (output, advice) in [
        ("yes 0.333333", "`ignore_case"),
        ("YES 0.3333334", "`tolerance"),
        ("YES  0.333333", "`tokens"),
    ] {
        workspace.write("src/bin/a.rs", format!("fn main() {{ print!({output:?}) }}"));
        for command in ["judge a", "bundle a"] {
            workspace.xtask(command).exits(1).says(advice).omits("several answers");
        }
    }
    workspace.add("samples/a/2", "", "NO");
    workspace.xtask("judge a").exits(1).says("several answers");
}

#[test]
fn watch_says_what_it_knows_and_what_can_be_typed() {
    let workspace = Workspace::new("screen-watch");
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.add("samples/a/1", "", "");
    workspace.write("samples/a/2.in", "");
    workspace.write("src/bin/cf12a.rs", "fn main() {}");
    workspace.write("samples/cf12a/problem.toml", "judge = 'codeforces'\ntolerence = 1e-6");
    let mut watch = Watch::with_keyboard(workspace.xtask_command("watch --port 0"));
    for word in ["help", "hlep"] {
        watch.type_line(word);
        let text = watch.until("show this list");
        assert!(
            text.contains("  any  ") && text.contains("no solution") == (word == "hlep"),
            "{text}"
        );
    }
    assert!(watch.types("cf12a").contains("Not copied: cf12a could not be judged."));
    assert!(watch.types("a").contains(": 1 AC locally, and 1 case has no answer"));
}

#[test]
fn an_imported_interactive_problem_asks_for_an_interactor() {
    let workspace = Workspace::new("screen-interactive");
    let mut problem = problem();
    problem["interactive"] = true.into();
    let help = "set `interactor = \"interactor.rs\"` in problem.toml";
    for (name, samples) in [("a", problem["tests"].take()), ("b", serde_json::json!([]))] {
        problem["tests"] = samples;
        workspace.write("data/problem.json", problem.to_string());
        workspace.xtask(&format!("new {name} --from data/problem.json")).succeeds();
        workspace.xtask(&format!("judge {name}")).exits(2).says(help).omits("answer");
    }
    // A comment does not make a problem interactive.
    workspace.xtask("new c").succeeds();
    workspace.write("samples/c/problem.toml", workspace.read("samples/a/problem.toml"));
    workspace.xtask("judge c").exits(2).omits("interactor");
    workspace
        .xtask("bundle a --copy")
        .exits(1)
        .says(help)
        .says("has no interactor")
        .omits("answer");
    let mut watch = Watch::with_keyboard(workspace.xtask_command("watch --port 0"));
    assert!(watch.types("a").contains(help));

    let settings = workspace.read("samples/a/problem.toml");
    workspace.write("samples/a/problem.toml", settings.replace("# interactor", "interactor"));
    assert!(watch.screen().contains("interactor.rs must talk to the solution"));

    let help = "samples/a/interactor.rs is still its template; complete it";
    workspace.write("samples/a/1.in", "5\n");
    watch.until(help);
    drop(watch);
    // An editor may change the line ends of the file.
    let template = workspace.read("samples/a/interactor.rs");
    workspace.write("samples/a/interactor.rs", template.replace('\n', "\r\n"));
    workspace.write("samples/a/generator.rs", "fn main() {}");
    for command in ["judge a", "bundle a", "bundle a --copy", "stress a"] {
        assert_eq!(workspace.xtask(command).exits(2).says(help).stdout, "");
    }
    workspace.write("samples/a/interactor.rs", template.replace("is not written yet", "is mine"));
    assert_eq!(workspace.xtask("judge a").says("is mine").rows(), "1=WA");
}

#[test]
fn a_typed_word_changes_nothing_once_the_solution_is_archived() {
    let workspace = Workspace::new("screen-archived");
    workspace.xtask("new p1").succeeds();
    let mut watch = Watch::with_keyboard(workspace.xtask_command("watch --port 0"));
    watch.types("p1");
    workspace.xtask("archive p1").succeeds();
    for word in ["any", "copy", ""] {
        watch.type_line(word);
        watch.until("error: p1 was archived or removed");
    }
    assert!(!workspace.has("samples/p1"));
    workspace.xtask("restore p1").succeeds();
}

#[test]
fn a_stack_overflow_names_the_stack_that_was_too_small() {
    let workspace = Workspace::new("screen-stack");
    workspace.add("samples/a/1", "", "");
    workspace.write("samples/a/problem.toml", "judge = 'codeforces'\nmemory_limit_mib = 1024");
    let judge = |call: &str| {
        let descend = "fn descend() { let frame = [1u8; 999]; descend(); black_box(&frame); }";
        let source = format!("use std::{{hint::*, thread::*}}; {descend} fn main() {{ {call}; }}");
        workspace.write("src/bin/a.rs", source);
        workspace.xtask("judge a --time-limit 60000")
    };
    for options in ["stack_size(1 << 20)", "stack_size(200 << 20)"] {
        let run = judge(&format!("Builder::new().{options}.spawn(descend).unwrap().join()"));
        run.says("a thread that the solution started").says("`stack_size`").omits("a stack of");
    }
    let after_a_panic = "std::panic::catch_unwind(|| panic!()); spawn(descend).join()";
    judge(after_a_panic).says("a thread that the solution started");
    for call in ["descend()", "black_box(&[0u8; 1 << 30].map(black_box))"] {
        judge(call).says("it overflowed a stack of").omits("`stack_size`");
    }

    // As on macOS under `cargo test`, the real stack is much smaller than the wanted one.
    if cfg!(target_os = "linux") {
        let with_small_stack = r#"if std::env::args().len() > 1 { descend() }
            let mut shell = std::process::Command::new("/bin/sh");
            shell.args(["-c", "ulimit -s 8192; exec \"$0\" again"]).arg(std::env::current_exe().unwrap());
            assert!(shell.status().unwrap().success())"#;
        judge(with_small_stack).says("it overflowed a stack of").omits("`stack_size`");
    }
}

#[test]
fn the_last_line_is_green_only_if_every_case_has_an_answer() {
    let workspace = Workspace::new("screen-colour");
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.add("samples/a/1", "", "");
    workspace.add("samples/a/2", "", "");
    for (colour, words) in [("\x1B[32m", "2 AC locally"), ("\x1B[33m", "1 case has no answer")] {
        let mut command = workspace.xtask_command("watch --port 0");
        command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        let screen = Watch::with_keyboard(command).types("a");
        let last = screen.lines().last().unwrap();
        assert!(last.contains(colour) && last.contains(words), "{last:?}");
        workspace.write("samples/a/3.in", "");
    }
}
