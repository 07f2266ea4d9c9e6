//! `cargo xtask bundle`, in scratch copies of the workspace.

use std::env;

use fs_err as fs;

use crate::common::{PROBLEMS, Workspace, copy, files_under, fixture, repository, run, run_on};
use crate::watch::Watch;

#[test]
fn the_three_bundles_are_small_and_act_as_the_cargo_builds_do() {
    let workspace = Workspace::with_grid("three");
    PROBLEMS.iter().for_each(|name| workspace.take_problem(name));
    workspace.xtask("bundle --all").succeeds().says("https://www.luogu.com.cn/problem/P8549");
    let cases = repository().join(env::var_os("GRID_CASES").unwrap_or("tests/cases".into()));
    for name in PROBLEMS {
        let text = workspace.read(&format!("target/submit/{name}.rs"));
        assert!(text.len() <= 43_000 && !text.contains("minified"), "{name}: {}", text.len());
        assert!(text.lines().all(|line| line.len() < 200 && line.matches("; ").count() < 4));
        assert_eq!(text.contains("macro_rules! __proconio_input {\n\t\t\t("), name == "sudoku-ops");
        assert!(text.starts_with(&workspace.read(&format!("src/bin/{name}.rs"))));
        assert!(
            text.contains("Copyright 2019 statiolake")
                && text.contains("Permission is hereby granted")
        );
        assert!(!text.contains("fn neighbours") && !text.contains("fn get"), "{name}");
        assert_eq!(text.contains("fn symbols"), name == "rotated-blocks");

        let bundled = workspace.compile_bundle(name);
        let built = workspace.cargo_build_of(name);
        let folders = [cases.join(name), workspace.root.join("samples").join(name)];
        for input in folders.iter().flat_map(|folder| files_under(folder)) {
            // A bundle reads UTF-8 only.
            let is_utf16 = matches!(fs::read(&input).unwrap()[..], [0xFE | 0xFF, ..]);
            if input.extension().is_some_and(|extension| extension == "in") && !is_utf16 {
                assert_eq!(run_on(&bundled, &input), run_on(&built, &input), "{input:?}");
            }
        }
    }

    let first = workspace.read("target/submit/sudoku-ops.rs");
    workspace.write("src/bin/half-written.rs", "fn main( {");
    assert_eq!(workspace.xtask("bundle sudoku-ops --stdout").succeeds().stdout, first);
}

#[test]
fn fixture_solutions_act_as_their_cargo_builds_do() {
    let workspace = Workspace::with_grid("fixtures");
    copy(&fixture("solutions"), &workspace.root.join("src/bin"));
    copy(&fixture("library"), &workspace.root.join("src"));
    workspace.write("src/lib.rs", "pub mod grid;\npub mod toolbox;\npub mod traps;\n");
    for file in files_under(&workspace.root.join("src/bin/modules")) {
        let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
        fs::write(file, format!("\u{FEFF}{text}")).unwrap();
    }

    // Each solution, with what its bundle must hold and what it must not.
    let expectations: [(&str, &[&str], &[&str]); 11] = [
        ("traps", &["fn portable", "fn dump"], &["Weight", "LineNumber"]),
        ("weight", &[], &["WIDTH", "LineNumber"]),
        ("buffered", &["BufWriter"], &["\n#[fastout"]),
        ("markers", &["fn permutations"], &["grid_solvers", "Isize1"]),
        ("globs", &["as State"], &["fn permutations"]),
        ("either-side", &["// either "], &["#[test]"]),
        ("macro-use", &[], &["extern crate"]),
        ("own-names", &["fn join"], &["Either", "MergeBy", "IteratorIndex"]),
        ("modules", &["// A comment in a module stays"], &["only_in_tests", "\r"]),
        ("with-library", &[], &["never_", "NeverNamed", "only_in_tests", "LineNumber"]),
        ("hidden-name", &["never_used"], &["fn permutations"]),
    ];
    for (name, present, absent) in expectations {
        workspace.xtask(&format!("bundle {name}")).succeeds().says("has no samples");
        let text = workspace.read(&format!("target/submit/{name}.rs"));
        for part in present.iter().chain(absent) {
            assert_eq!(text.contains(part), present.contains(part), "{name}: {part}");
        }
        let built = run_on(&workspace.cargo_build_of(name), &fixture("input.txt"));
        let bundled = run_on(&workspace.compile_bundle(name), &fixture("input.txt"));
        assert_eq!(&bundled, built.succeeds(), "{name}");
    }
}

#[test]
fn each_judge_gets_its_own_file() {
    let workspace = Workspace::with_grid("judges");
    workspace.take_problem("sudoku-ops");
    let bundle = |judge| workspace.xtask(&format!("bundle sudoku-ops --stdout --judge {judge}"));
    let codeforces = bundle("codeforces");
    codeforces.succeeds().says("of Codeforces's 64000 bytes").says("mod proconio");
    let mut command = workspace.xtask_command("bundle sudoku-ops --stdout --judge atcoder");
    command.env("CARGO_BUILD_BUILD_DIR", workspace.root.join("data/build"));
    let atcoder =
        run(command.env("CARGO_BUILD_TARGET", rustc_version::version_meta().unwrap().host));
    atcoder.succeeds().says("samples passed locally").says("mod grid_solvers");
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
        ("fn main() { println!(\"2\") }", "WA on samples/a/1.in"),
        (
            "fn main() { loop {} }",
            "of 2000 ms (the default; set time_limit_ms in samples/a/problem.toml)",
        ),
        ("fn main() {}", "Held back: a has 1 WA. Use `--force` to ignore this."),
        ("fn main() { env!(\"MINE\"); }", "reads local data"),
        ("fn main() { panic!() }", "RE on samples"),
        ("fn main() {\nlet a: u8 = \"\"; }", "a.rs:2:13"),
        ("fn main( {", "unclosed delimiter"),
        ("mod gone;\nfn main() {}", "file not found for module `gone`"),
        (
            "#[proconio::derive_readable]\nstruct A(u8);\nfn main() {}",
            "`derive_readable` is a proc macro of proconio-derive",
        ),
        ("use ac_library::Dsu;\nfn main() {}", "`cargo add ac-library-rs`"),
        (&outside, "`include_str!` reads local data"),
        (&large, "limit of 50000. The largest parts:\n   50016  the solution"),
    ];
    for (source, cause) in failures {
        workspace.write("src/bin/a.rs", source);
        workspace.write("target/submit/a.rs", "stale");
        let run = run(workspace.xtask_command("bundle a --stdout").env("MINE", "1"));
        assert_eq!(run.exits(1).says(cause).stdout, "");
        assert!(!workspace.has("target/submit/a.rs"));
    }

    workspace.xtask("bundle a --force").exits(1).says("is over Luogu's limit");
    workspace.write("src/bin/a.rs", "fn main() {}");
    let forced = workspace.xtask("bundle a --force");
    forced.succeeds().says("WA on samples").says("forced: it has 1 WA");
    assert!(workspace.has("target/submit/a.rs"));

    workspace.write("target/submit/gone.rs", "stale");
    workspace.xtask("bundle gone").exits(2).says("no solution \"gone\"");
    assert!(!workspace.has("target/submit/gone.rs"));

    let mut command = workspace.xtask_command("bundle a");
    run(command.env("JUDGE_RUSTC", "no-such-rustc"))
        .exits(2)
        .says("JUDGE_RUSTC: cannot run no-such-rustc");
}

#[test]
fn a_fourth_grid_solution_passes_on_every_judge() {
    let workspace = Workspace::with_grid("grids");
    copy(&fixture("grids"), &workspace.root.join("src/bin"));
    workspace.add("samples/maze/1", "2 3\nS#G\n...\n", "4");
    workspace.add("samples/walk/1", "RD\n2\n1 -5\n9 3000000000\n", "2999999996");
    workspace.add("samples/plain-input/1", "2\nab\ncd\n", "c");
    for name in ["maze", "walk", "plain-input"] {
        workspace.xtask(&format!("judge {name}")).succeeds();
        for judge in ["luogu", "codeforces", "atcoder"] {
            workspace
                .xtask(&format!("bundle {name} --judge {judge}"))
                .succeeds()
                .says("passed locally: 1");
        }
    }
}

#[test]
fn whatever_a_judge_switches_on_keeps_what_it_needs() {
    let workspace = Workspace::new("configurations");
    copy(&fixture("configurations"), &workspace.root.join("src/bin"));
    copy(&fixture("solutions/traps.rs"), &workspace.root.join("src/bin/traps.rs"));
    copy(&fixture("library"), &workspace.root.join("src"));
    workspace.write("src/lib.rs", "pub mod traps;\n");
    workspace.declare("features", "default = ['local']\nlocal = []");
    let output =
        |name, flags| run_on(&workspace.compile_with(name, flags), &fixture("input.txt")).stdout;

    workspace.xtask("bundle judge-only --judge codeforces").succeeds();
    assert_eq!(output("judge-only", "-O --cfg ONLINE_JUDGE"), "1 2 3\n");
    workspace.xtask("bundle traps").succeeds().omits("will not compile");
    assert!(output("traps", "").ends_with(if cfg!(windows) { "windows\n" } else { "other\n" }));
    let text = workspace.read("target/submit/traps.rs");
    let on_windows = text.replace("(windows)", "(all())").replace("(unix)", "(any())");
    workspace.write("target/submit/traps.rs", on_windows.replace("all(windows", "all(all()"));
    assert!(output("traps", "-O").ends_with("1 2 windows\n"));

    workspace.add("samples/switched-off/1", "echo", "echo");
    workspace.add("samples/switched-off/2", "another", "another");
    workspace.xtask("judge switched-off").succeeds();
    workspace.xtask("judge switched-off --debug").succeeds();
    workspace.xtask("bundle switched-off").succeeds().says("not compile for Luogu with O2 off");

    let fails_only_on_codeforces = |mistake, cause| {
        workspace.write("src/bin/a.rs", format!("fn main() {{ {mistake} }}"));
        workspace.xtask("bundle a --judge codeforces").exits(1).says(cause);
        workspace.xtask("bundle a").succeeds();
    };
    fails_only_on_codeforces("#[cfg(ONLINE_JUDGE)] gone();", "cannot find function `gone`");
    if cfg!(unix) {
        fails_only_on_codeforces("#[cfg(windows)] gone();", "cannot find function `gone`");
        fails_only_on_codeforces("use std::os::fd::AsFd;", "(as built for Codeforces");
    }
    workspace.write("src/bin/a.rs", "fn main() { #[cfg(unix)] gone(); }");
    workspace.xtask("bundle a").exits(1).says("cannot find function `gone`");
}

#[test]
fn code_that_only_the_judges_platform_compiles_is_held_back() {
    let (judge, other, module, method) = if cfg!(windows) {
        ("luogu", "codeforces", "unix::io::AsRawFd", "as_raw_fd")
    } else {
        ("codeforces", "luogu", "windows::io::AsRawHandle", "as_raw_handle")
    };
    let workspace = Workspace::new("platforms");
    workspace.add("samples/a/1", "1", "1");
    let source = format!(
        "use std::os::{module};
        fn main() {{ std::io::stdin().{method}(); proconio::input! {{ n: u8 }} print!(\"{{n}}\") }}"
    );
    workspace.write("src/bin/a.rs", &source);
    let xtask = |task, judge| workspace.xtask(&format!("{task} a --judge {judge}"));
    xtask("bundle", judge).exits(1).says("Held back: a cannot be compiled and run");
    assert!(!workspace.has("target/submit/a.rs"));
    xtask("bundle --force", judge).succeeds().says("neither compiled nor run");
    assert!(workspace.read("target/submit/a.rs").contains("mod proconio"));
    xtask("judge", judge).exits(2).says("the solution cannot run on this platform").omits("CE ");
    xtask("judge", other).exits(1).says("CE ");
    xtask("bundle", other).exits(1).says("in `os`");

    workspace.write("src/bin/a.rs", source + "fn typo() { gone() }");
    xtask("bundle", judge).exits(1).says("cannot find function `gone`");
}

#[test]
fn a_dead_method_goes_for_lack_of_room_even_if_an_impl_names_it() {
    let workspace = Workspace::new("spared");
    let long = "x".repeat(50_000);
    let library = format!(
        "pub struct A; impl A {{ pub fn len(&self) -> &str {{ {long:?} }} }}
        impl Drop for A {{ fn drop(&mut self) {{ print!(\"{{}}\", [1].len()) }} }}"
    );
    workspace.write("src/lib.rs", library);
    workspace.write("src/bin/a.rs", "fn main() { drop(grid_solvers::A) }");
    workspace.xtask("bundle a --stdout").succeeds().says("fn drop").omits("xxx");
}

#[test]
fn a_file_is_minified_only_if_it_would_be_too_large_otherwise() {
    let workspace = Workspace::new("minified");
    workspace.add("samples/a/1", "7", "7");
    let bundle_with_padding = |bytes: usize| {
        let main = "fn main() { proconio::input! { n: u8 } print!(\"{n}\") }";
        workspace.write("src/bin/a.rs", format!("{main}\n//{}", "x".repeat(bytes)));
        workspace.xtask("bundle a --stdout")
    };
    let room = 50_000 - bundle_with_padding(0).succeeds().stdout.len();
    assert_eq!(bundle_with_padding(room).succeeds().omits("minified").stdout.len(), 50_000);
    let minified = bundle_with_padding(room + 100);
    minified.succeeds().says("bytes, minified to fit").says("\nmod __lib{pub mod");

    let mut watch = Watch::with_keyboard(workspace.xtask_command("watch --port 0"));
    assert!(watch.types("a").lines().last().unwrap().contains("minified to fit"));
    assert_eq!(workspace.read("target/submit/a.rs"), minified.stdout);
}

#[test]
fn a_shebang_line_is_ignored_as_rustc_ignores_it() {
    let workspace = Workspace::new("shebang");
    let with_shebang = |code: &str| format!("#!/usr/bin/env rust-script\n{code}");
    workspace.write("src/lib.rs", with_shebang("pub mod sum;"));
    workspace.write("src/sum.rs", with_shebang("pub fn of(a: u8, b: u8) -> u8 {\n    a + b\n}"));
    let source = with_shebang(
        r#"fn main() { print!("{}", grid_solvers::sum::of(200, std::io::stdin().lines().count() as u8)) }"#,
    );
    workspace.write("src/bin/a.rs", source);
    workspace.add("samples/a/1", "\n", "201");
    workspace.xtask("bundle a --stdout").succeeds().omits("rust-script");

    workspace.add("samples/a/2", &"\n".repeat(56), "0");
    workspace.xtask("bundle a").exits(1).says("src/sum.rs:3:5");
    for mistake in ["let = 1;", "let _: u8 = ();"] {
        workspace.write("src/bin/a.rs", with_shebang(&format!("fn main() {{\n{mistake}\n}}")));
        workspace.xtask("bundle a").exits(1).says("src/bin/a.rs:3:");
    }
}
