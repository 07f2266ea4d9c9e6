//! The reader of `plain.rs`, the template for Luogu's contests.

use crate::common::Workspace;

/// The solution `a` is the template, and runs `code` after it has read and written `n`.
fn with_template(name: &str, code: &str) -> Workspace {
    let workspace = Workspace::new(name);
    let plain = workspace.read("xtask/templates/plain.rs");
    let source = plain.replace("output.flush()", &format!("{code} output.flush()"));
    workspace.write("src/bin/a.rs", source);
    workspace
}

#[test]
fn it_reads_any_type_between_any_line_ends() {
    let code = r#"let all: (i64, f64, char, String) =
        (input.read(), input.read(), input.read(), input.read());
        write!(output, "{all:?}")?;"#;
    let workspace = with_template("plain-types", code);
    let answer = "1\n(-5, 0.5, '题', \"word\")";
    workspace.add("samples/a/lf", "1 -5 .5\n题 word\n", answer);
    workspace.add("samples/a/untidy", "\r\n 1\t-5 \r\n\r\n\n.5\r\n题  word", answer);
    workspace.xtask("bundle a").succeeds().says("passed locally: 2").omits("warning");

    workspace.add("data/short", "1 -5 .5 题\n\n", answer);
    workspace.add("data/wrong", "1 five", answer);
    let run = workspace.xtask("judge a data");
    run.says("the input ended too early").says("cannot parse \"five\"");
    assert_eq!(run.rows(), "short=RE wrong=RE");
}

#[test]
fn its_memory_does_not_grow_with_the_input() {
    let sum = r#"write!(output, "{}", (0..n).map(|_| input.read::<u64>()).sum::<u64>())?;"#;
    let workspace = with_template("plain-memory", sum);
    for (case, number) in [("lines", "999999999\n"), ("one-line", "999999999 ")] {
        let input = format!("4000000\n{}", number.repeat(4_000_000));
        workspace.add(&format!("data/{case}"), &input, "4000000\n3999999996000000");
    }
    let run = workspace.xtask("judge a data --memory-limit 8 --time-limit 60000");
    fs_err::remove_dir_all(workspace.root.join("data")).unwrap();
    assert_eq!(run.rows(), "lines=AC one-line=AC");
}

#[test]
fn it_talks_to_an_interactor() {
    let reply = r#"output.flush()?; writeln!(output, "{}", input.read::<u8>())?;"#;
    let workspace = with_template("plain-dialogue", reply);
    let interactor = r#"fn main() {
        for number in ["3", "4"] {
            println!("{number}");
            assert_eq!(std::io::stdin().lines().next().unwrap().unwrap(), number);
        }
    }"#;
    workspace.write("samples/a/i.rs", interactor);
    workspace.write("samples/a/problem.toml", "interactor = 'i.rs'");
    workspace.write("samples/a/1.in", "\n");
    workspace.xtask("bundle a").succeeds().says("passed locally: 1");
}
