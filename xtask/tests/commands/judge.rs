//! `cargo xtask judge`: each verdict, and the programs that are hard on a runner.

use std::process::Stdio;

use fs_err as fs;

use crate::common::{Workspace, run, wait_until};
use crate::processes::{have_ended, press_ctrl_c, spawn_in_foreground};

#[test]
fn output_is_compared_as_luogu_does() {
    let workspace = Workspace::with_behaviours("compare");
    let cases = [
        ("say 1 2 ~|3  |||", "\u{FEFF}1 2\r\n3"),
        ("lines 7000000", &"123456789\n".repeat(7_000_000)),
        (&format!("say 1\n{}", "unread\n".repeat(1 << 20)), "1\n"),
        ("say 1|2", "1 2\n"),
        ("bytes", "ok\n"),
        ("panic", ""),
        ("exit", ""),
    ];
    for (number, (input, answer)) in (1..).zip(cases) {
        workspace.add(&format!("samples/a/{number}"), input, answer);
    }
    let run = workspace.xtask("judge a --time-limit 30000");
    assert_eq!(run.rows(), "1=AC 2=AC 3=AC 4=WA 5=WA 6=RE 7=RE");
    assert_eq!(run.code, Some(1));
    run.says(">  1  1 2              1\n    >  2  (end of output)  2\n")
        .says(r"ok\xff\xfe")
        .says("the last words")
        .says(" 3\n")
        .says("\n3 AC, 2 WA, 2 RE (");
    run.says("    input: say 1|2\n").omits("unread");
    assert!(run.stdout.lines().all(|line| line.len() < 250 && !line.contains('\x1B')));
}

#[test]
fn time_and_output_are_limited() {
    let workspace = Workspace::with_behaviours("limits");
    workspace.write("samples/a/problem.toml", "time_limit_ms = 300");
    for behaviour in ["complain", "sleep", "spin"] {
        workspace.add(&format!("samples/a/{behaviour}"), behaviour, "");
    }
    assert_eq!(
        workspace
            .xtask("judge a")
            .exits(1)
            .says("of 300 ms (set by time_limit_ms in samples/a/problem.toml)")
            .says("xxxxx")
            .rows(),
        "complain=TLE sleep=TLE spin=TLE"
    );
    workspace.add("data/flood", "flood", "");
    assert_eq!(workspace.xtask("judge a data --time-limit 30000").exits(1).rows(), "flood=OLE");
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn resident_memory_is_limited_and_the_stack_may_use_it() {
    let workspace = Workspace::with_behaviours("memory");
    let cases = [
        ("abort", "abort", ""),
        ("bottomless", "descend 99999999999", ""),
        ("deep", "descend 100000", "100000"),
        ("grab", "grab", ""),
        ("hoard", "hoard", ""),
        ("reserve", "reserve", "0"),
        ("tiny", "say 1", "1"),
        ("touch", "touch 600", ""),
    ];
    for (name, input, answer) in cases {
        workspace.add(&format!("data/{name}"), input, answer);
    }
    // xtask's own memory must not show in the program's figure.
    workspace.add("data/large", "lines 3000000", &"123456789\n".repeat(3_000_000));
    let run = workspace.xtask("judge a data --memory-limit 128 --time-limit 30000");
    let verdicts =
        "abort=RE bottomless=MLE deep=AC grab=MLE hoard=MLE large=AC reserve=AC tiny=AC touch=MLE";
    let abort = if cfg!(windows) { "abort (0xC0000409)" } else { "SIGABRT" };
    assert_eq!(run.says(abort).says("of 128 MiB (set by --memory-limit)").rows(), verdicts);
    let peak = |case| -> f64 {
        let row = run.stdout.lines().find(|row| row.starts_with(case)).unwrap();
        row.split_whitespace().nth(4).unwrap().parse().unwrap()
    };
    // Wine shows no figure for a program that has ended already.
    if !cfg!(windows) {
        assert!(peak("tiny") < 4.0 && peak("deep") > 97.0, "{}", run.stdout);
    }
}

#[test]
fn no_process_outlives_a_run_or_a_ctrl_c() {
    let workspace = Workspace::with_behaviours("processes");
    let file = workspace.root.join("data/ids");
    let ids = || fs::read_to_string(&file).unwrap_or_default();
    let all_ended = || ids().ends_with('\n') && have_ended(&ids());
    let prepare = |behaviour| {
        workspace.write("data/ids", "");
        workspace.add("data/1", &format!("{behaviour} {}", file.display()), "");
    };

    for (behaviour, verdict) in [("spawn", "1=AC"), ("spawn-and-wait", "1=TLE")] {
        prepare(behaviour);
        assert_eq!(workspace.xtask("judge a data --time-limit 3000").rows(), verdict);
        wait_until(all_ended);
    }

    prepare("spawn-and-wait");
    let mut command = workspace.xtask_command("judge a data --time-limit 900000");
    let mut xtask = spawn_in_foreground(command.stdout(Stdio::null()));
    wait_until(|| ids().ends_with('\n'));
    let scratch = format!(".tmp-{}-", xtask.id());
    let has_scratch = || {
        let mut entries = fs::read_dir(workspace.root.join("target/xtask")).unwrap().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with(&scratch))
    };
    assert!(!all_ended() && has_scratch());
    press_ctrl_c(&mut xtask);
    wait_until(|| all_ended() && !has_scratch());
}

#[test]
fn folders_and_settings_are_read_strictly() {
    let workspace = Workspace::with_behaviours("folders");
    let judge = || workspace.xtask("judge a data --time-limit 30000");
    judge().exits(2).says("there is no folder or file data");
    workspace.write("data/notes.txt", "");
    judge().exits(2).says("has no cases");
    workspace.write("data/I.10", "say 1");
    assert_eq!(judge().exits(2).says("I.10 has no answer").says("output: 1").rows(), "I.10=???");

    workspace.write("data/O.10", b"\xFF\xFE1\0\r\0\n\0");
    for (file, text) in [("I.2", "say 2"), ("O.2", "2"), ("x.in", "say 3"), ("x.ans", "3")] {
        workspace.write(&format!("data/{file}"), text);
    }
    assert_eq!(judge().succeeds().says("\n3 AC (").rows(), "I.2=AC I.10=AC x=AC");
    let coloured = |no_color| {
        let mut command = workspace.xtask_command("judge a data");
        run(command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color)).stdout.contains('\x1B')
    };
    assert!(coloured("") && !coloured("1"));
    workspace.write("data/x.out", "4");
    judge().exits(2).says("different answers");

    workspace.write("samples/a/problem.toml", "# Limits\ntime_limit = 5\n");
    judge().exits(2).says("problem.toml").says("line 2");
    workspace.xtask("bundle a").exits(2).says("unknown field `time_limit`");
    workspace.write("samples/a/problem.toml", "ignore_case = true");
    workspace.add("samples/a/1", "say yes|1.0000001", "YES 1");
    workspace.xtask("judge a").exits(1).says("help: `tolerance = 1e-7` in problem.toml");

    workspace.write("samples/a/problem.toml", "compare = false");
    let run = judge();
    assert_eq!(
        run.succeeds().says("not compared").says("output: 3").rows(),
        "I.2=ran I.10=ran x=ran"
    );
    assert!(!run.stdout.contains("AC"));
    workspace.add("samples/a/1", "say 1", "2");
    workspace.xtask("bundle a").succeeds().says("output not compared");
    workspace.add("samples/a/1", "panic", "2");
    assert_eq!(workspace.xtask("judge a").exits(1).rows(), "1=RE");
}

#[test]
fn a_file_that_no_case_uses_gets_a_warning() {
    let workspace = Workspace::with_behaviours("layouts");
    workspace.add("data/secret/1", "say 1", "1");
    let unused = ["test3.txt", "4.out", "checker.cpp", "config.yml", "all.zip"];
    for file in unused.iter().chain(&["README.md", "notes.txt", ".5.in"]) {
        workspace.write(&format!("data/{file}"), "");
    }
    let run = workspace.xtask("judge a data");
    assert_eq!(run.succeeds().rows(), "secret/1=AC");
    for file in unused {
        assert!(run.stderr.contains(file), "{run:?}");
    }
    run.omits("README").omits("notes").omits("5.in");
    workspace.xtask("judge a data/all.zip").exits(2).says("unpack");
    workspace.write("data/04.in", "say 1");
    let run = workspace.xtask("judge a data");
    run.exits(2).says("data/04.in has no answer, and data/4.out has no input");
}

#[test]
fn an_input_is_decoded_and_an_editors_lock_is_ignored() {
    let workspace = Workspace::with_behaviours("saved-inputs");
    workspace.add("samples/a/1", "\u{FEFF}say 题", "题");
    let utf16 = "\u{FEFF}say 题".encode_utf16().flat_map(u16::to_le_bytes);
    workspace.write("samples/a/test_in/2.txt", utf16.collect::<Vec<_>>());
    workspace.write("samples/a/test_out/2.txt", "题");
    #[cfg(unix)]
    std::os::unix::fs::symlink("me@host.1:1", workspace.root.join("samples/a/.#1.in")).unwrap();
    assert_eq!(workspace.xtask("judge a").omits("warning").rows(), "1=AC test_in/2=AC");
    assert_eq!(workspace.xtask("judge samples/a/test_in/2.txt").rows(), "test_in/2=AC");
}

#[test]
fn a_program_sees_only_what_the_judge_would_show_it() {
    let workspace = Workspace::with_behaviours("surroundings");
    workspace.add("samples/a/cfg", "cfg", "false false");
    workspace.add("samples/a/file", "read samples/a/file.out", "");
    workspace.add("samples/a/variables", "variables", "ONLINE_JUDGE=luogu None");
    let judge = |flags| run(workspace.xtask_command(&format!("judge a {flags}")).env("MINE", "1"));
    for flags in ["", "--bundle"] {
        assert_eq!(judge(flags).rows(), "cfg=AC file=RE variables=AC");
    }
    judge("--judge codeforces").says("  true false\n").says("  None");
    workspace.write("samples/a/problem.toml", "judge = \"atcoder\"");
    judge("").says("  false true\n").says("ATCODER=1");
    workspace.write("samples/a/problem.toml", "url = 'https://codeforces.com/contest/1/problem/A'");
    judge("").says("  true false\n");
    workspace.write("samples/a/problem.toml", "judge = 'atcoder'\nurl = 'https://codeforces.com'");
    workspace.xtask("bundle a --force").succeeds().says("of AtCoder's");
}

#[test]
fn debug_turns_on_overflow_checks_and_debug_assertions() {
    let workspace = Workspace::with_behaviours("debug");
    workspace.add("samples/a/1", "overflow", "0");
    workspace.add("samples/a/2", "assert", "");
    workspace.xtask("judge a").succeeds().omits("input:").omits("before the assertion");
    workspace
        .xtask("judge a --verbose")
        .succeeds()
        .says("input: overflow")
        .says("stderr: before the assertion");
    let run = workspace.xtask("judge a --debug");
    run.exits(1).says("attempt to add with overflow").says("the assertion fails");
}

#[cfg(target_os = "linux")]
#[test]
fn our_own_failures_are_no_verdicts() {
    let workspace = Workspace::with_behaviours("failures-of-ours");
    workspace.add("samples/a/1", "signal 40", "");
    assert_eq!(workspace.xtask("judge a").says("signal 40").rows(), "1=RE");

    workspace.add("samples/a/1", "lines 100000", "");
    let xtask = env!("CARGO_BIN_EXE_xtask");
    // A limit on the size of files simulates a full disk.
    let small = "trap '' XFSZ; ulimit -f 200;";
    for (before, after, cause) in [
        ("", "> /dev/full", "cannot write to stdout"),
        (small, "", "cannot write the program's output"),
        (small, "--bundle", "File too large"),
    ] {
        let mut shell = workspace.command("sh", "-c");
        let run = run(shell.arg(format!("{before} {xtask} judge a {after}")));
        assert_eq!(run.exits(2).says(cause).stdout, "");
    }
}

#[test]
fn the_comparison_is_the_judges_own() {
    let workspace = Workspace::with_behaviours("tokens");
    workspace.add("samples/a/broken", "say 1|2", "1 2");
    workspace.add("samples/a/echo", "say 1\u{A0}2", "1\u{A0}2");
    workspace.add("samples/a/pasted", "say 1 2", "1\u{A0}2\u{A0}\n");
    let run = workspace.xtask("judge a");
    assert_eq!(run.exits(1).says("help: `tokens = true`").rows(), "broken=WA echo=AC pasted=AC");
    workspace.xtask("judge a --judge codeforces").succeeds().omits("warning");

    let utf16 = "\u{FEFF}tokens = true".encode_utf16().flat_map(u16::to_le_bytes);
    workspace.write("samples/a/problem.toml.txt", utf16.collect::<Vec<_>>());
    workspace.xtask("judge a").succeeds().omits("warning");
    workspace.write("samples/a/problem.toml", b"title = '\xCC\xE2'");
    workspace.xtask("judge a").exits(2).says("is not UTF-8");
    workspace.write("samples/a/problem.toml", "");
    workspace.xtask("judge a").says("problem.toml.txt: not read");

    workspace.write("samples/a/problem.toml", "tolerance = 1e-6\nurl = \"\\u001B[2J\"");
    workspace.add("samples/a/large", "say 1000000001", "1000000007");
    let run = workspace.xtask("bundle a --force");
    run.succeeds().says("warning: large: 1000000001 was accepted").says(r"\u{1b}[2J").omits("\x1B");
    workspace.write("samples/a/problem.toml", "\"a\\u001b[31m\" = 1");
    workspace.xtask("judge a").exits(2).says("[31m").omits("\x1B");
    workspace.xtask("new --from data/\x1B[31m").exits(2).says("[31m").omits("\x1B");
}

#[cfg(target_os = "linux")]
#[test]
fn the_stack_is_the_judges_or_says_why_not() {
    let workspace = Workspace::with_behaviours("stack");
    workspace.write("samples/a/problem.toml", "memory_limit_mib = 1024\ntime_limit_ms = 30000");
    workspace.add("samples/a/1", "descend 400000", "400000");
    workspace.xtask("judge a").succeeds();
    workspace
        .xtask("judge a --judge codeforces")
        .exits(1)
        .says("a stack of 256 MiB")
        .omits("ulimit");
    let script = format!("ulimit -s 65536; {} judge a", env!("CARGO_BIN_EXE_xtask"));
    run(workspace.command("sh", "-c").arg(script)).exits(1).says("64 MiB").says("`ulimit -s`");
}

#[test]
fn a_package_has_no_more_and_no_fewer_cases_than_its_tests() {
    let workspace = Workspace::with_behaviours("packages");
    let files = [
        "library/in/example_00.in library/out/example_00.out library/gen/example_00.in",
        "polygon/tests/01 polygon/files/tests/checker-tests/01 polygon/files/tests/checker-tests/01.a",
        "polygon/statements/english/example.01 polygon/statements/english/example.01.a",
        "kattis/data/1.in kattis/data/1.ans kattis/data/invalid_input/2.in",
        "kattis/output_validators/v/validate.cc",
    ];
    for file in files.join(" ").split(' ') {
        let is_answer = [".out", ".a", ".ans"].iter().any(|end| file.ends_with(end));
        workspace.write(&format!("data/{file}"), if is_answer { "1" } else { "say 1" });
    }
    let judge = |package| workspace.xtask(&format!("judge a data/{package}"));
    assert_eq!(judge("library").succeeds().omits("warning").rows(), "in/example_00=AC");
    assert_eq!(judge("polygon").exits(2).rows(), "statements/english/example.01=AC tests/01=???");
    assert_eq!(judge("kattis").succeeds().says("Kattis validator").rows(), "data/1=AC");
}
