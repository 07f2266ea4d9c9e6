//! What Rust knows of a solution, next to its verdict.

use crate::common::{Workspace, run_on};
use crate::watch::Watch;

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
    workspace.write("samples/a/problem.toml", "time_limit_ms = 2000000");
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
fn an_overflow_is_named_if_it_causes_a_tle() {
    let workspace = Workspace::new("overflow-endless");
    let search = "fn main() {
        let (mut l, mut r) = std::hint::black_box((0, 2_100_000_000));
        while l < r {
            let m: i32 = (l + r) / 2;
            if std::hint::black_box(m) < 2_000_000_000 { l = m + 1 } else { r = m }
        }
    }";
    workspace.write("src/bin/a.rs", search);
    workspace.add("samples/a/1", "", "");
    workspace.write("samples/a/problem.toml", "time_limit_ms = 200");
    let place = "src/bin/a.rs:4:26: attempt to add with overflow, on case 1";
    for command in ["judge a", "bundle a"] {
        workspace.xtask(command).exits(1).says("1 TLE").says(place);
    }
    let mut watch = Watch::with_keyboard(workspace.xtask_command("watch --port 0"));
    assert!(watch.types("a").contains(place));
    drop(watch);

    workspace.write("src/bin/a.rs", "fn main() { loop {} }");
    for command in ["judge a", "bundle a"] {
        workspace.xtask(command).exits(1).says("1 TLE").omits("overflow");
    }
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
        run.succeeds().says("warning: src/bin/a.rs:2: unused `Map`").says("more warnings");
        assert!(run.stderr.lines().filter(|line| line.starts_with("warning")).count() == 6);
    }
    workspace.write("src/bin/a.rs", "use std::fmt;\nfn main() { let _: u8 = \"\"; }");
    workspace.xtask("judge a").exits(1).says("CE").says("a.rs:1: unused import").omits("emitted");
}

#[test]
fn debug_prints_are_evaluated_and_silent_in_the_bundle() {
    let workspace = Workspace::new("dbg");
    workspace.write("src/lib.rs", "pub fn one() -> u8 { std::eprintln!(\"library\"); 1 }");
    let source = r#"//! A title.
        #![allow(unused)]
        mod inner { pub fn two() -> u8 { dbg!(1 + grid_solvers::one()) } }
        fn main() {
            let mut n = inner::two();
            eprintln!("{n} {}", { n += 1; 0 });
            ::std::eprint!("{:?}", dbg!());
            eprintln!();
            let (a, b) = dbg!(n, line!() > 0,);
            print!("{a} {b}");
        }"#;
    workspace.write("src/bin/a.rs", source);
    workspace.add("samples/a/1", "", "3 true");
    workspace.xtask("judge a --verbose").succeeds().says("library").says("n = 3");
    workspace.xtask("bundle a").succeeds().omits("warning");
    let run = run_on(&workspace.compile_bundle("a"), &workspace.root.join("samples/a/1.in"));
    assert_eq!((&*run.stdout, &*run.stderr), ("3 true", ""));

    let own = "macro_rules! dbg { ($x:expr) => { std::dbg!($x) + 1 } }";
    workspace
        .write("src/bin/a.rs", format!("{own} fn main() {{ print!(\"{{}} true\", dbg!(2)) }}"));
    workspace.xtask("bundle a --stdout").succeeds().omits("eprint");
    workspace.write("samples/a/2.in", "");
    workspace.xtask("bundle a").succeeds().says("2.in has no answer").says("passed locally: 1");
}

#[test]
fn silencing_debug_prints_breaks_no_solution() {
    let workspace = Workspace::new("dbg-names");
    workspace.write("src/lib.rs", "#[macro_export] macro_rules! dbg { ($x:expr) => { $x + 1 } }");
    workspace.add("samples/a/1", "", "2");
    let add_one = "($x:expr) => { { eprintln!(); $x + 1 } }";
    for (items, argument) in [
        ("static mut x: [usize; 100] = [0; 100];", 2),
        ("mod m { use std::*; pub fn f() { eprintln!(); } }", 2),
        ("fn f() { use std::*; eprintln!(); }", 2),
        ("use std::{dbg, eprint}; fn f(dbg: bool) { eprint!(\"{dbg}\"); }", 2),
        ("macro_rules! format_args { () => {} } fn f() { eprintln!(\"\"); }", 2),
        ("use grid_solvers::dbg;", 1),
        ("#[macro_use] extern crate grid_solvers;", 1),
        (
            &format!(
                "mod debug {{ macro_rules! my_dbg {{ {add_one} }} pub(crate) use my_dbg as dbg; }}
                use debug::dbg;"
            ),
            1,
        ),
    ] {
        let source = format!("{items}\nfn main() {{ print!(\"{{}}\", dbg!({argument})) }}");
        workspace.write("src/bin/a.rs", source);
        workspace.xtask("judge a --bundle --verbose").succeeds().omits("stderr");
    }
}

#[test]
fn a_missing_helper_is_started_from_a_template_that_accepts_nothing() {
    let workspace = Workspace::with_behaviours("templates");
    workspace.add("samples/a/1", "say 1|\n", "1");
    for (role, code, cause) in
        [("checker", 1, "the checker is not written yet"), ("interactor", 2, "still its template")]
    {
        workspace.write("samples/a/problem.toml", format!("{role} = '{role}.rs'"));
        workspace.xtask("judge a").exits(2).says("from templates").says(&format!("{role}.rs must"));
        workspace.xtask("judge a").exits(code).says(cause);
    }
}

#[test]
fn a_long_stderr_is_cut_in_its_middle_unless_all_is_asked_for() {
    let workspace = Workspace::new("stderr");
    let source =
        "fn main() { proconio::input! { n: u32 } for i in 1..=n { eprintln!(\"<{i}>\") } }";
    workspace.write("src/bin/a.rs", source);
    let judge = |lines: u32, options: &str| {
        workspace.add("samples/a/1", &lines.to_string(), "1");
        let run = workspace.xtask(&format!("judge a {options}"));
        run.exits(1).says("<1>").says(&format!("<{lines}>"));
        (run.stdout.matches('<').count(), run.stdout.contains('…'))
    };
    assert_eq!(judge(40, ""), (40, false));
    assert_eq!(judge(5000, ""), (40, true));
    assert_eq!(judge(100_000, ""), (40, true));
    assert_eq!(judge(5000, "--verbose"), (5000, false));
}

#[test]
fn the_commented_keys_and_the_checker_template_work_as_they_stand() {
    let workspace = Workspace::new("starting-points");
    workspace.xtask("new a").succeeds();
    let settings = workspace.read("samples/a/problem.toml");
    let judge = |key: &str, output: &str, answer: &str| {
        workspace.write(
            "samples/a/problem.toml",
            settings.replace(&format!("# {key} ="), &format!("{key} =")),
        );
        workspace.write("src/bin/a.rs", format!("fn main() {{ print!({output:?}) }}"));
        workspace.add("samples/a/1", "5", answer);
        workspace.xtask("judge a")
    };
    judge("tolerance", "0.5000001", "0.5").succeeds();
    judge("ignore_case", "yes", "YES").succeeds();
    judge("checker", "1", "2").exits(2).says("from templates");
    judge("checker", "1", "2").exits(1).says("it read 5, 2 and 1");
    judge("checker", "", "2").exits(1).says("cannot read the output");
    judge("checker", "1 1", "2").exits(1).says("not written yet");
    let filled_in = workspace.read("samples/a/checker.rs").replace("(false,", "(found == best,");
    workspace.write("samples/a/checker.rs", filled_in);
    judge("checker", "2", "2").succeeds();
    judge("checker", "2 2", "2").exits(1).says("the output is too long");
}

#[test]
fn a_debug_print_is_silent_under_another_name_and_with_spaces_in_its_path() {
    let workspace = Workspace::new("renamed-prints");
    workspace.write("src/lib.rs", "pub use ::std::{cmp::max, eprint as log};");
    let source = r#"use std::eprintln as debug;
        use grid_solvers::{log, max};
        mod inner {
            use {dbg as show, std::io::{self, *}};
            pub fn one() -> u8 { io::stdout().flush().unwrap(); show!(1) }
            pub mod other { use std::print as debug; pub fn f() { debug!("!") } }
        }
        fn main() {
            debug!("x");
            log!("x");
            std:: eprintln!("x");
            ::std::/* why */dbg!(1);
            print!("{}", max(0, inner::one()));
            inner::other::f();
        }"#;
    workspace.write("src/bin/a.rs", source);
    workspace.add("samples/a/1", "", "1!");
    workspace.xtask("bundle a").succeeds().omits("warning");
    let run = run_on(&workspace.compile_bundle("a"), &workspace.root.join("samples/a/1.in"));
    assert_eq!([&run.stdout, &run.stderr], ["1!", ""]);
}
