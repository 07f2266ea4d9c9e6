//! `plain.rs`, the template for Luogu's contests.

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
fn every_other_way_of_reading_works_beside_it() {
    let code = r#"let mut second = String::new();
        io::stdin().read_line(&mut second)?;
        let third = io::BufRead::lines(io::stdin().lock()).next().unwrap()?;
        let rest = io::read_to_string(io::stdin())?;
        write!(output, "{} {third} {}", second.trim(), rest.lines().count())?;"#;
    let workspace = with_template("plain-reading", code);
    let answer = "1\na b c 2";
    workspace.add("samples/a/lf", "1\na b\nc\nd\ne\n", answer);
    workspace.add("samples/a/untidy", " 1 \r\na b\r\nc\r\nd\r\ne", answer);
    workspace.xtask("bundle a").succeeds().says("passed locally: 2").omits("warning");
}

#[test]
fn it_talks_to_an_interactor() {
    let reply =
        r#"output.flush()?; writeln!(output, "{}", io::stdin().lines().next().unwrap()?)?;"#;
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
