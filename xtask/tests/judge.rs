//! `cargo xtask judge`: each verdict, and the programs that are hard on a runner.

mod common;

use common::{Run, Workspace, copy, fixture, run};
use fs_err as fs;

/// The solution `a` does what the first line of its input says.
fn workspace(name: &str) -> Workspace {
    let workspace = Workspace::new(name);
    copy(
        &fixture("behaviours.rs"),
        &workspace.root.join("src/bin/a.rs"),
    );
    workspace
}

fn add(workspace: &Workspace, case: &str, input: &str, answer: &str) {
    workspace.write(&format!("{case}.in"), input);
    workspace.write(&format!("{case}.out"), answer);
}

/// Each row's case and verdict, as `case=verdict`.
fn rows(run: &Run) -> String {
    let rows = run
        .stdout
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    let rows = rows.filter(|words| words.get(3) == Some(&"ms"));
    rows.map(|words| words[..2].join("="))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn output_is_compared_as_luogu_does() {
    let workspace = workspace("compare");
    let long = "7".repeat(500);
    let cases = [
        ("say 1 2 ~|3  |||", "\u{FEFF}1 2\r\n3"),
        ("lines 7000000", &"123456789\n".repeat(7_000_000)),
        (&format!("say 1\n{}", "unread\n".repeat(1 << 20)), "1\n"),
        ("say 1|2", "1 2\n"),
        ("say 1||2", "1\n2\n"),
        ("say 1", "1\n2\n"),
        (&format!("say {long}8{long}"), &format!("{long}9{long}")),
        ("bytes", "ok\n"),
        ("panic", ""),
        ("exit", ""),
    ];
    for (number, (input, answer)) in (1..).zip(cases) {
        add(&workspace, &format!("samples/a/{number}"), input, answer);
    }
    let run = workspace.xtask("judge a --time-limit 30000");
    assert_eq!(
        rows(&run),
        "1=AC 2=AC 3=AC 4=WA 5=WA 6=WA 7=WA 8=WA 9=RE 10=RE"
    );
    assert_eq!(run.code, Some(1));
    run.says("line 1, column 2\n    - expected: 1·2\n    + found:    1\n")
        .says("line 2, column 1\n    - expected: 2\n    + found:    (end of output)")
        .says("line 1, column 501\n")
        .says(r"ok\xff\xfe")
        .says("the last words")
        .says(" 3\n")
        .says("\n3 AC, 5 WA, 2 RE (");
    assert!(
        run.stdout
            .lines()
            .all(|line| line.len() < 100 && !line.contains('\x1B'))
    );
}

#[test]
fn time_and_output_are_limited() {
    let workspace = workspace("limits");
    workspace.write("samples/a/problem.toml", "time_limit_ms = 300");
    for behaviour in ["complain", "sleep", "spin"] {
        add(&workspace, &format!("samples/a/{behaviour}"), behaviour, "");
    }
    assert_eq!(
        rows(workspace.xtask("judge a").fails()),
        "complain=TLE sleep=TLE spin=TLE"
    );
    add(&workspace, "data/flood", "flood", "");
    assert_eq!(
        rows(workspace.xtask("judge a data --time-limit 30000").fails()),
        "flood=OLE"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn resident_memory_is_limited_and_the_stack_may_use_it() {
    let workspace = workspace("memory");
    let cases = [
        ("abort", "abort", ""),
        ("bottomless", "descend 99999999999", ""),
        ("deep", "descend 100000", "100000"),
        ("grab", "grab", ""),
        ("hoard", "hoard", ""),
        ("reserve", "reserve", "0"),
        ("tiny", "say 1", "1"),
    ];
    for (name, input, answer) in cases {
        add(&workspace, &format!("data/{name}"), input, answer);
    }
    // xtask's own memory must not show in the program's figure.
    add(
        &workspace,
        "data/large",
        "lines 3000000",
        &"123456789\n".repeat(3_000_000),
    );
    let run = workspace.xtask("judge a data --memory-limit 128 --time-limit 30000");
    let verdicts = "abort=RE bottomless=MLE deep=AC grab=MLE hoard=MLE large=AC reserve=AC tiny=AC";
    assert_eq!(rows(run.says("SIGABRT")), verdicts);
    let peak = |case| -> f64 {
        let row = run
            .stdout
            .lines()
            .find(|row| row.starts_with(case))
            .unwrap();
        row.split_whitespace().nth(4).unwrap().parse().unwrap()
    };
    assert!(peak("tiny") < 4.0 && peak("deep") > 97.0, "{}", run.stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_run_or_a_ctrl_c() {
    use std::os::unix::process::CommandExt;
    use std::{process::Stdio, thread, time::Duration};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    let eventually = |condition: &dyn Fn() -> bool| {
        let mut tries = (0..6000).inspect(|_| thread::sleep(Duration::from_millis(10)));
        assert!(tries.any(|_| condition()));
    };
    let workspace = workspace("processes");
    let ids = || fs::read_to_string(workspace.root.join("data/ids")).unwrap_or_default();
    // A zombie has no command line.
    let has_ended = |id| {
        fs::read(format!("/proc/{id}/cmdline"))
            .unwrap_or_default()
            .is_empty()
    };
    let all_ended = || {
        ids()
            .split_whitespace()
            .map(String::from)
            .filter(|id| has_ended(id.clone()))
            .count()
            == 2
    };

    add(&workspace, "data/1", "spawn data/ids", "");
    workspace
        .xtask("judge a data --time-limit 30000")
        .succeeds();
    eventually(&all_ended);

    workspace.write("data/ids", "");
    add(&workspace, "data/1", "spawn-and-wait data/ids", "");
    let mut command = workspace.xtask_command("judge a data --time-limit 900000");
    let mut xtask = command
        .process_group(0)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(&|| ids().ends_with('\n'));
    assert!(!all_ended());
    killpg(Pid::from_raw(xtask.id().cast_signed()), Signal::SIGINT).unwrap();
    assert!(!xtask.wait().unwrap().success());
    eventually(&all_ended);
}

#[test]
fn folders_and_settings_are_read_strictly() {
    let workspace = workspace("folders");
    let judge = || workspace.xtask("judge a data --time-limit 30000");
    judge().fails().says("data");
    workspace.write("data/notes.txt", "");
    judge().fails().says("has no cases");
    workspace.write("data/I.10", "say 1");
    judge().fails().says("I.10 has no answer");

    workspace.write("data/O.10", b"\xFF\xFE1\0\r\0\n\0");
    for (file, text) in [
        ("I.2", "say 2"),
        ("O.2", "2"),
        ("x.in", "say 3"),
        ("x.ans", "3"),
    ] {
        workspace.write(&format!("data/{file}"), text);
    }
    assert_eq!(
        rows(judge().succeeds().says("\n3 AC (")),
        "I.2=AC I.10=AC x=AC"
    );
    let coloured = |no_color| {
        let mut command = workspace.xtask_command("judge a data");
        run(command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color))
            .stdout
            .contains('\x1B')
    };
    assert!(coloured("") && !coloured("1"));
    workspace.write("data/x.out", "4");
    judge().fails().says("different answers");

    for mistake in [
        "time_limit = 5",
        "time_limit_ms = 0",
        "compare = \"no\"",
        "url = x",
    ] {
        workspace.write("samples/a/problem.toml", format!("# Limits\n{mistake}\n"));
        judge().fails().says("problem.toml").says("line 2");
    }

    workspace.write("samples/a/problem.toml", "compare = false");
    let run = judge();
    assert_eq!(
        rows(run.succeeds().says("unchecked")),
        "I.2=ran I.10=ran x=ran"
    );
    assert!(!run.stdout.contains("AC"));
    add(&workspace, "samples/a/1", "say 1", "2");
    workspace
        .xtask("bundle a")
        .succeeds()
        .says("output unchecked");
    add(&workspace, "samples/a/1", "panic", "2");
    assert_eq!(rows(workspace.xtask("judge a").fails()), "1=RE");
}

#[test]
fn a_build_is_reused_until_its_source_or_flags_change() {
    let workspace = workspace("cache");
    add(&workspace, "samples/a/1", "overflow", "0");
    let judge = |flags| workspace.xtask(&format!("judge a --time-limit 30000 {flags}"));
    let built_at = || {
        let mut builds = fs::read_dir(workspace.root.join("target/judge/release/a")).unwrap();
        builds
            .next()
            .unwrap()
            .unwrap()
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    judge("").succeeds();
    let first = built_at();
    judge("--debug")
        .fails()
        .says("attempt to add with overflow");
    judge("").succeeds();
    assert_eq!(built_at(), first);

    workspace.write(
        "src/bin/a.rs",
        "fn main() { print!(\"{}\", grid_solvers::N) }",
    );
    let run = judge("");
    assert!(
        run.fails()
            .says("cannot find value `N`")
            .stdout
            .starts_with("CE")
    );
    for (value, verdict) in [(0, "1=AC"), (1, "1=WA")] {
        workspace.write("src/lib.rs", format!("pub const N: u8 = {value};"));
        assert_eq!(rows(&judge("")), verdict);
    }
}
