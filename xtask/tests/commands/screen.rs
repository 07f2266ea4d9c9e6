//! Each line on the screen is true, and its advice works.

use crate::common::Workspace;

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
        workspace.xtask(command).exits(1).says("judge --debug`").omits("RUST_BACKTRACE");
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
