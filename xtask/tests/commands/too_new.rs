//! The three ways to check a file for the judge's rustc. None of them reaches a network.

use crate::common::{RUSTUP_HOME, Run, Workspace, judges_rustc, run, runs_if};
use crate::install::{install_by_hand, toolchain};

const WINDOWS: &str = "for [a, b] in [1, 2].array_windows() { let _ = a + b; }";

/// The user's rustc must know the newest form that is tried here.
fn is_new_enough() -> bool {
    runs_if(rustc_version::version().unwrap().minor >= 95, "rustc is older than 1.95")
}

fn with_stand_ins(name: &str, tools: &[&str]) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.add("samples/a/1", "", "");
    workspace.add_fake_tools(tools);
    workspace
}

fn xtask(workspace: &Workspace, arguments: &str, variables: &[(&str, &str)]) -> Run {
    run(workspace.xtask_with_fakes(arguments).envs(variables.iter().copied()))
}

fn solve(workspace: &Workspace, line: &str) {
    workspace.write("src/bin/a.rs", format!("#![allow(clippy::all)]\nfn main() {{\n{line}\n}}"));
}

#[test]
fn clippy_stands_in_for_the_judges_rustc() {
    if !is_new_enough() {
        return;
    }
    let workspace = with_stand_ins("too-new", &[]);
    let xtask = |arguments| xtask(&workspace, arguments, &[]);
    let library = format!(
        "pub fn old() {{}}
        pub fn new() {{ {WINDOWS} }}
        #[macro_export] macro_rules! pop {{ ($queue:expr) => {{ $queue.pop_front_if(|_| true) }} }}"
    );
    workspace.write("src/lib.rs", library);
    workspace.write("samples/a/generator.rs", "fn main() {}");
    workspace.write("samples/a/brute.rs", "fn main() {}");
    for (line, cause) in [
        (WINDOWS, "src/bin/a.rs:3: `array_windows` needs Rust 1.94.0, and Luogu has 1.88.0"),
        ("let _: [u8; _] = [1];", "src/bin/a.rs:3: `[T; _]` needs Rust 1.89.0"),
        ("match 1 { a if let 1 = a => {} _ => {} }", "src/bin/a.rs:3: `if let .. =>` needs"),
        ("grid_solvers::new()", "src/lib.rs:2: `array_windows` needs"),
    ] {
        solve(&workspace, line);
        xtask("judge a").exits(1).says("CE  ").says(cause).omits("AC");
        xtask("run a").exits(1).says("CE  ").says(cause);
        xtask("stress a").exits(1).says("CE  ").says(cause);
        xtask("bundle a").exits(1).says("CE  ").says(cause).says("`--force`");
        assert!(!workspace.has("target/submit/a.rs"));
    }
    xtask("bundle a --force").succeeds().says("forced: it is too new");

    // This first line is not valid as Rust tokens.
    let shebang = r#"#!/usr/bin/env -S sh -c 'rustc "$0" && ./a'"#;
    workspace.write("src/bin/a.rs", format!("{shebang}\nfn main() {{ let _: [u8; _] = [1]; }}"));
    xtask("judge a").exits(1).says("src/bin/a.rs:2: `[T; _]` needs");

    solve(&workspace, "grid_solvers::pop!(std::collections::VecDeque::from([1]));");
    xtask("bundle a").exits(1).says("src/lib.rs:3: `pop_front_if` needs");

    solve(&workspace, "let _: [u8; _] = [1]; grid_solvers::old()");
    xtask("judge a --judge codeforces").succeeds();
    xtask("bundle a --judge codeforces")
        .succeeds()
        .says("Clippy, not by Codeforces")
        .omits("warning");
}

#[test]
fn the_judges_own_rustc_is_used_if_it_is_named_or_installed() {
    let Some(rustc) = judges_rustc().filter(|_| is_new_enough()) else { return };
    let workspace = with_stand_ins("judges-rustc", &["rustup"]);
    workspace.write("src/lib.rs", format!("pub fn old() {{}}\npub fn new() {{ {WINDOWS} }}"));
    for named in [&*rustc, ""] {
        if named.is_empty() {
            install_by_hand(&workspace, RUSTUP_HOME, "1.88.0", &rustc);
        }
        let xtask = |arguments| xtask(&workspace, arguments, &[("JUDGE_RUSTC", named)]);
        solve(&workspace, "grid_solvers::old()");
        xtask("judge a").succeeds();
        xtask("bundle a").succeeds().says("checked by rustc 1.88.0; samples passed");
        solve(&workspace, "grid_solvers::new()");
        xtask("bundle a --force").exits(1).says("CE  ").says("lib.rs:2:");
    }
    workspace.write("src/lib.rs", "");
    solve(&workspace, WINDOWS);
    workspace.xtask("judge a").exits(1).says("CE  ").says("a.rs:3:");
    workspace
        .xtask("bundle a --force")
        .exits(1)
        .says("does not compile with rustc 1.88.0")
        .says("a.rs:3:");
}

#[test]
fn with_neither_check_the_file_is_held_back() {
    if !is_new_enough() {
        return;
    }
    let workspace = with_stand_ins("no-clippy", &["clippy-driver"]);
    let xtask = |arguments| xtask(&workspace, arguments, &[("RUSTC", "rustc")]);
    solve(&workspace, "");
    xtask("judge a").succeeds();
    let help = format!("`rustup toolchain install {} --profile minimal`", toolchain());
    xtask("bundle a").exits(1).says(&help);
    xtask("bundle a --force").succeeds().omits("Clippy");
}
