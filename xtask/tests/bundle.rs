//! `cargo xtask bundle`, in scratch copies of the workspace.

mod common;

use std::env;
use std::path::{Path, PathBuf};

use common::{PROBLEMS, Workspace, copy, fixture, repository, run, run_on};
use fs_err as fs;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn the_three_bundles_are_small_and_act_as_the_cargo_builds_do() {
    let workspace = Workspace::new("three");
    workspace
        .xtask("bundle --all")
        .succeeds()
        .says("https://www.luogu.com.cn/problem/P8549");
    workspace.cargo("build").succeeds();
    let cases = repository().join(env::var_os("GRID_CASES").unwrap_or("tests/cases".into()));
    for name in PROBLEMS {
        let text = workspace.read(&format!("target/submit/{name}.rs"));
        assert!(text.len() <= 40_000, "{name}: {}", text.len());
        assert!(text.starts_with(&workspace.read(&format!("src/bin/{name}.rs"))));
        assert!(
            text.contains("proconio 0.5.0, by") && text.contains("Permission is hereby granted")
        );
        assert!(
            !text.contains("fn peek") && !text.contains("fn get"),
            "{name}"
        );
        assert_eq!(text.contains("fn boxed"), name == "sudoku-ops");

        let bundled = workspace.compile_bundle(name);
        let built = workspace.root.join("target/debug").join(name);
        let folders = [cases.join(name), workspace.root.join("samples").join(name)];
        for input in folders.iter().flat_map(|folder| files_under(folder)) {
            if input.extension().is_some_and(|extension| extension == "in") {
                assert_eq!(
                    run_on(&bundled, &input),
                    run_on(&built, &input),
                    "{input:?}"
                );
            }
        }
    }

    let first = workspace.read("target/submit/sudoku-ops.rs");
    workspace.write("src/bin/half-written.rs", "fn main( {");
    assert_eq!(
        workspace
            .xtask("bundle sudoku-ops --stdout")
            .succeeds()
            .stdout,
        first
    );
}

#[test]
fn fixture_solutions_act_as_their_cargo_builds_do() {
    let workspace = Workspace::new("fixtures");
    copy(&fixture("solutions"), &workspace.root.join("src/bin"));
    copy(&fixture("library"), &workspace.root.join("src"));
    workspace.write("src/lib.rs", "pub mod grid;\npub mod toolbox;\n");
    for file in files_under(&workspace.root.join("src/bin/modules")) {
        let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
        fs::write(file, format!("\u{FEFF}{text}")).unwrap();
    }
    workspace.cargo("build").succeeds();

    // Each solution, with what its bundle must hold and what it must not.
    let expectations: [(&str, &[&str], &[&str]); 8] = [
        ("markers", &["fn permutations"], &["grid_solvers", "Isize1"]),
        ("globs", &["as State"], &["fn permutations"]),
        ("either-side", &["// either "], &["#[test]"]),
        ("macro-use", &[], &["extern crate"]),
        (
            "own-names",
            &["fn join"],
            &["Either", "MergeBy", "IteratorIndex"],
        ),
        (
            "modules",
            &["// A comment in a module stays"],
            &["only_in_tests", "\r"],
        ),
        (
            "with-library",
            &[],
            &["never_", "NeverNamed", "only_in_tests", "LineNumber"],
        ),
        ("hidden-name", &["never_used"], &["fn permutations"]),
    ];
    for (name, present, absent) in expectations {
        workspace
            .xtask(&format!("bundle {name}"))
            .succeeds()
            .says("has no samples");
        let text = workspace.read(&format!("target/submit/{name}.rs"));
        for part in present.iter().chain(absent) {
            assert_eq!(
                text.contains(part),
                present.contains(part),
                "{name}: {part}"
            );
        }
        let built = run_on(
            &workspace.root.join("target/debug").join(name),
            &fixture("input.txt"),
        );
        let bundled = run_on(&workspace.compile_bundle(name), &fixture("input.txt"));
        assert_eq!(&bundled, built.succeeds(), "{name}");
    }
}

#[test]
fn each_judge_gets_its_own_file() {
    let workspace = Workspace::new("judges");
    let bundle = |judge| workspace.xtask(&format!("bundle sudoku-ops --stdout --judge {judge}"));
    let codeforces = bundle("codeforces");
    codeforces
        .succeeds()
        .says("of Codeforces's 64000 bytes")
        .says("mod proconio");
    let atcoder = bundle("atcoder");
    atcoder
        .succeeds()
        .says("samples passed locally")
        .says("mod grid_solvers");
    assert!(!atcoder.stdout.contains("mod proconio") && !atcoder.stdout.contains("mod itertools"));
}

#[test]
fn a_failure_names_its_cause_and_leaves_no_file() {
    let workspace = Workspace::new("failures");
    workspace.write("samples/a/1.in", "");
    workspace.write("samples/a/1.out", "1\n");
    let large = format!("fn main() {{}}\n// {}", "x".repeat(50_000));
    let outside = format!("fn main() {{ include_str!({:?}); }}", fixture("input.txt"));
    let failures = [
        ("fn main() { println!(\"2\") }", "WA on samples"),
        ("fn main() { panic!() }", "RE on samples"),
        ("fn main() {\nlet a: u8 = \"\"; }", "a.rs:2:13"),
        ("fn main( {", "unclosed delimiter"),
        (
            "mod gone;\nfn main() {}",
            "file not found for module `gone`",
        ),
        (
            "#[proconio::fastout]\nfn main() {}",
            "`#[fastout]` is a proc macro",
        ),
        (
            "use rand::Rng;\nfn main() {}",
            "`rand` is not a module, nor a crate that can be bundled",
        ),
        (&outside, "`include_str!` reads what a judge does not have"),
        (
            &large,
            "limit of 50000. The largest parts:\n   50016  the solution",
        ),
    ];
    for (source, cause) in failures {
        workspace.write("src/bin/a.rs", source);
        workspace.write("target/submit/a.rs", "stale");
        let run = workspace.xtask("bundle a --stdout");
        assert_eq!(run.fails().says(cause).stdout, "");
        assert!(!workspace.has("target/submit/a.rs"));
    }

    workspace.write("target/submit/gone.rs", "stale");
    workspace
        .xtask("bundle gone")
        .fails()
        .says("no solution \"gone\"")
        .says("sudoku-ops");
    assert!(!workspace.has("target/submit/gone.rs"));

    let mut command = workspace.xtask_command("bundle sudoku-ops");
    run(command.env("JUDGE_RUSTC", "no-such-rustc"))
        .fails()
        .says("JUDGE_RUSTC: cannot run no-such-rustc");
}
