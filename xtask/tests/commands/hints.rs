//! What Rust knows of a solution, beside its verdict.

use crate::common::Workspace;

const SUM: &str = "fn total(a: &[i32]) -> i32 {
    a[0] + a[1..].iter().sum::<i32>()
}
fn main() {
    proconio::input! { a: [i32] }
    println!(\"{}\", total(&a));
}";

#[test]
fn an_overflow_gets_a_warning_and_changes_no_verdict() {
    let workspace = Workspace::new("overflow");
    workspace.write("src/bin/a.rs", SUM);
    workspace.add("samples/a/1", "2 1 2", "3");
    workspace.add(
        "samples/a/large",
        &format!("2 2147483647 1{}", " ".repeat(99_999)),
        "-2147483648",
    );
    workspace.xtask("judge a").succeeds().omits("warning");

    workspace.add("samples/a/2", "2 2147483647 1", "-2147483648");
    let warning = "warning: src/bin/a.rs:2:5: attempt to add with overflow, on case 2";
    workspace.xtask("judge a").succeeds().says(warning);
    workspace.xtask("bundle a").succeeds().says(warning);

    // The rest needs a backtrace, which is empty under Wine.
    if cfg!(windows) {
        return;
    }
    workspace.add("samples/a/2", "3 0 2147483647 1", "-2147483648");
    workspace.xtask("judge a").succeeds().says("warning: src/bin/a.rs:2:26: attempt to add");
    let debugged = workspace.xtask("judge a samples/a/2.in --debug");
    debugged
        .exits(1)
        .says("total at src/bin/a.rs:2")
        .says("main at src/bin/a.rs:6")
        .omits("rust_begin_unwind");
}

#[test]
fn the_compilers_warnings_are_shown_briefly() {
    let workspace = Workspace::new("warnings");
    workspace.add("samples/a/1", "", "");
    let habits: String = (0..9).map(|n| format!("fn idle{n}() {{}} ")).collect();
    workspace
        .write("src/bin/a.rs", habits + "\nfn main() { [1].iter().map(|x| print!(\"{x}\")); }");
    // The second run reuses the build.
    for _ in 0..2 {
        let run = workspace.xtask("judge a");
        run.succeeds().says("warning: src/bin/a.rs:2: unused `Map`").says("more");
        assert!(run.stderr.lines().filter(|line| line.starts_with("warning")).count() == 6);
    }
    workspace.write("src/bin/a.rs", "use std::fmt;\nfn main() { let _: u8 = \"\"; }");
    workspace.xtask("judge a").exits(1).says("CE").says("a.rs:1: unused import");
}

#[test]
fn bundle_warns_of_a_dbg_that_is_compiled_and_of_a_case_without_an_answer() {
    let workspace = Workspace::new("dbg");
    workspace.add("samples/a/1", "", "");
    for (source, is_compiled) in [
        ("fn main() { dbg!(1 + 1); }", true),
        ("macro_rules! show { ($x:expr) => { std::dbg!($x) } } fn main() { show!(1); }", true),
        ("fn main() { #[cfg(debug_assertions)] dbg!(1); /* dbg!(2) */ }", false),
        ("macro_rules! dbg { ($x:expr) => {} } fn main() { dbg!(1); }", false),
    ] {
        workspace.write("src/bin/a.rs", source);
        assert_eq!(
            workspace.xtask("bundle a").succeeds().stderr.contains("`dbg!`"),
            is_compiled,
            "{source}"
        );
    }
    workspace.write("samples/a/2.in", "");
    workspace.xtask("bundle a").succeeds().says("2.in has no answer").says("passed locally: 1");
}

#[test]
fn a_missing_helper_is_started_from_a_template_that_accepts_nothing() {
    let workspace = Workspace::with_behaviours("templates");
    workspace.add("samples/a/1", "say 1|\n", "1");
    for role in ["checker", "interactor"] {
        workspace.write("samples/a/problem.toml", format!("{role} = '{role}.rs'"));
        workspace
            .xtask("judge a")
            .exits(2)
            .says("templates were written")
            .says(&format!("{role}.rs must"));
        workspace.xtask("judge a").exits(1).says(&format!("the {role} is not written yet"));
    }
}
