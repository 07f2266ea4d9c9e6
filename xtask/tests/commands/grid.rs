//! The grid module in programs of their own, for what only a process shows.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::common::{Run, Workspace, copy, fixture};

#[test]
fn a_misuse_stops_at_once_and_tokens_never_wait_for_more() {
    let workspace = Workspace::with_grid("grid-traps");
    copy(&fixture("grids/traps.rs"), &workspace.root.join("src/bin/grid-traps.rs"));
    workspace.write("src/lib.rs", workspace.read("src/lib.rs") + "pub mod mine { pub fn f() {} }");
    workspace.cargo("build").succeeds().omits("warning");
    let start = |way: &str| {
        let mut command = Command::new(workspace.cargo_build_of("grid-traps"));
        command.arg(way).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap()
    };
    let run = |way, input: &[u8]| {
        let mut child = start(way);
        child.stdin.take().unwrap().write_all(input).unwrap();
        Run::from(child.wait_with_output().unwrap())
    };
    run("inside", b"1\n2\n").exits(2).says("error: plain `input!`").omits("panicked");
    run("before", b"1\n2\n").exits(2).says("reader.tokens()");
    run("before-only", b"1\n").succeeds().says("expected a row of length 1");
    run("index", b"1")
        .exits(101)
        .says("grid-traps.rs:25")
        .says("(3, 0) is outside a grid of 3 x 4");
    run("tokens", b"1\n").exits(2).says("line 2: expected a token, found the end of the input");
    run("tokens", b"1\0\n\0").exits(2).says("UTF-16 without a BOM");
    run("tokens", b"\xE9").exits(2).says("line 1: expected a token in UTF-8");
    run("tokens", b"0 5\n").succeeds().says("warning: line 1: ignored");

    // A million blank lines take seconds in a debug build, too long for plain `cargo test`.
    for (blank, most_mib) in [("\n", 2), (",\n", 3)] {
        let mut child = start("number");
        let mut input = child.stdin.take().unwrap();
        let mib = blank.repeat((1 << 20) / blank.len());
        let taken = (0..10).take_while(|_| input.write_all(mib.as_bytes()).is_ok()).count();
        drop(input);
        let run = Run::from(child.wait_with_output().unwrap());
        let message = "error: line 1000002: more than 1000000 blank lines in a row\n";
        assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(2), "", message));
        assert!(taken <= most_mib, "{taken}");
    }

    // The input stays open throughout, as an interactor's does.
    let mut child = start("tokens");
    let mut questions = child.stdin.take().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for k in [5, -7, 0] {
        questions.write_all(format!("{k}\r\n").as_bytes()).unwrap();
        assert_eq!(replies.next().unwrap().unwrap(), (-k).to_string());
    }
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
