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
