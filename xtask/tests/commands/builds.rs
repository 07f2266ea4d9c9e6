//! A verdict is for the code as it is now, built as the judge would build it.

use crate::common::{Workspace, run, wait_until};

#[cfg(unix)]
#[test]
fn a_verdict_is_for_the_code_that_the_file_holds() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = Workspace::new("cache");
    workspace.add("samples/a/1", "", "0");
    workspace.write("src/bin/a.rs", "fn main() { print!(\"{}\", grid_solvers::N) }");
    let failure = workspace.xtask("judge a");
    assert!(failure.exits(1).says("cannot find value `N`").stdout.starts_with("CE"));
    for (value, verdict) in [(0, "1=AC"), (1, "1=WA")] {
        backdate(&workspace, "src/lib.rs", &format!("pub const N: u8 = {value};"));
        assert_eq!(workspace.xtask("judge a").rows(), verdict);
    }

    // This compiler reads a right solution, and the file contains the wrong one before and after.
    let script = "#!/bin/sh
        case \"$*\" in *src/bin/a.rs*) ;; *) exec rustc \"$@\";; esac
        echo >> data/builds
        [ -f data/right.rs ] || exec rustc \"$@\"
        cp -p src/bin/a.rs data/wrong.rs; mv data/right.rs src/bin/a.rs
        rustc \"$@\"; mv data/wrong.rs src/bin/a.rs";
    workspace.write("data/rustc", script);
    fs_err::set_permissions(workspace.root.join("data/rustc"), PermissionsExt::from_mode(0o755))
        .unwrap();
    workspace.write("src/bin/a.rs", "fn main() { print!(\"2\") }");
    workspace.write("data/right.rs", "fn main() { print!(\"0\") }");
    let judge = || run(workspace.xtask_command("judge a").env("JUDGE_RUSTC", "data/rustc")).rows();
    assert_eq!([judge(), judge(), judge()], ["1=AC", "1=WA", "1=WA"]);
    assert_eq!(workspace.read("data/builds").len(), 2);
}

#[test]
fn a_second_run_leaves_the_first_one_its_program() {
    let workspace = Workspace::with_behaviours("two-runs");
    let gate = workspace.root.join("data/gate");
    workspace.add("samples/a/1", &format!("await {}", gate.display()), "");
    workspace.add("samples/a/2", "say 2", "2");
    workspace.write("data/gate", "");
    std::thread::scope(|scope| {
        let first = scope.spawn(|| workspace.xtask("judge a --time-limit 600000"));
        wait_until(|| !gate.exists() || first.is_finished());
        workspace.write("src/bin/a.rs", "fn main() {}");
        let second = workspace.xtask("judge a");
        workspace.write("data/gate", "");
        assert_eq!([first.join().unwrap().rows(), second.rows()], ["1=AC 2=AC", "1=AC 2=WA"]);
    });
}

#[cfg(windows)]
#[test]
fn a_search_a_million_deep_passes_in_every_build() {
    let workspace = Workspace::new("deep");
    workspace.take(".cargo/config.toml");
    let source = "fn depth(v: usize, edges: &[Vec<usize>]) -> usize {
        let mut most = 0;
        for &next in &edges[v] { most = most.max(1 + depth(next, edges)) }
        most
    }
    fn main() {
        let edges = (1..=1_000_000).map(|next| vec![next]).chain([vec![]]);
        print!(\"{}\", depth(0, &Vec::from_iter(edges)));
    }";
    workspace.write("src/bin/a.rs", source);
    workspace.add("samples/a/1", "", "1000000");
    workspace.write("samples/a/problem.toml", "time_limit_ms = 30000");
    for command in ["judge a", "judge a --judge codeforces", "bundle a"] {
        workspace.xtask(command).succeeds();
    }
    assert_eq!(workspace.cargo("run --bin a").succeeds().stdout, "1000000");
}

/// Writes a file that seems older than any build.
#[cfg(unix)]
fn backdate(workspace: &Workspace, path: &str, text: &str) {
    workspace.write(path, text);
    let file = std::fs::File::options().write(true).open(workspace.root.join(path));
    file.unwrap().set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
}

#[cfg(unix)]
#[test]
fn path_crates_and_linked_folders_go_by_content_and_leave_one_build() {
    let workspace = Workspace::new("by-content");
    workspace.write("data/own/Cargo.toml", "[package]\nname = 'by-content'\nedition = '2024'");
    workspace.declare("dependencies", "by-content.path = 'data/own'");
    workspace.write("src/lib.rs", "pub mod linked;");
    std::os::unix::fs::symlink("../data/linked", workspace.root.join("src/linked")).unwrap();
    let sum = "by_content::N + grid_solvers::linked::N";
    workspace.write("src/bin/a.rs", format!("fn main() {{ print!(\"{{}}\", {sum}) }}"));
    workspace.add("samples/a/1", "", "0");
    let libraries = || {
        let files = crate::common::files_under(&workspace.root.join("target/xtask/"));
        files.iter().filter(|file| file.to_string_lossy().contains("libby_content")).count()
    };
    let mut counts = Vec::new();
    for (own, linked, verdict) in [(0, 0, "1=AC"), (1, 0, "1=WA"), (0, 0, "1=AC"), (0, 1, "1=WA")] {
        backdate(&workspace, "data/own/src/lib.rs", &format!("pub const N: u8 = {own};"));
        backdate(&workspace, "data/linked/mod.rs", &format!("pub const N: u8 = {linked};"));
        assert_eq!(workspace.xtask("judge a").rows(), verdict);
        counts.push(libraries());
    }
    assert!(counts[0] > 0 && counts[0] == counts[3], "{counts:?}");
}

#[test]
fn a_variable_that_the_build_read_is_one_of_its_inputs() {
    let workspace = Workspace::new("variables");
    workspace
        .write("src/bin/a.rs", r#"fn main() { print!("{}", option_env!("LOCAL").is_some()) }"#);
    workspace.add("samples/a/1", "", "true");
    run(workspace.xtask_command("judge a --debug").env("LOCAL", "1")).succeeds();
    assert_eq!(workspace.xtask("judge a --debug").rows(), "1=WA");
}

#[test]
fn judge_agrees_with_the_bundle_on_what_a_build_may_read() {
    let workspace = Workspace::new("agreement");
    workspace.add("samples/a/1", "", "luogu");
    workspace.write("src/word.txt", "luogu");
    workspace.write("src/word.rs", "\"luogu\"");
    let cases = [
        (r#"option_env!("ONLINE_JUDGE").unwrap_or("")"#, "grid_solvers::word()", "1 AC"),
        (r#"option_env!("MINE").unwrap_or("luogu")"#, "grid_solvers::word()", "1 AC"),
        (r#"include_str!("word.txt")"#, "grid_solvers::word()", "CE"),
        (r#"include_str!("word.txt")"#, r#""luogu""#, "1 AC"),
        (r#""""#, r#"include!("../word.rs")"#, "CE"),
    ];
    for (library, solution, verdict) in cases {
        workspace.write("src/lib.rs", format!("pub fn word() -> &'static str {{ {library} }}"));
        workspace.write("src/bin/a.rs", format!("fn main() {{ print!(\"{{}}\", {solution}) }}"));
        for command in ["judge a", "judge a --bundle"] {
            let run = run(workspace.xtask_command(command).env("MINE", "mine"));
            run.exits(i32::from(verdict == "CE")).says(verdict);
        }
    }
}

#[test]
fn nightly_habits_change_no_verdict() {
    let workspace = Workspace::new("nightly");
    workspace.write("src/lib.rs", "pub const N: u8 = 1;");
    workspace.add("samples/a/1", "", "1");
    let solution = "fn main() { print!(\"{}\", itertools::join([grid_solvers::N], \"\")) }";
    let xtask = |arguments| {
        let mut command = workspace.xtask_command(arguments);
        command
            .env("CARGO_TARGET_DIR", workspace.root.join("target/own"))
            .env_remove("JUDGE_RUSTC");
        run(command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_NO_EMBED_METADATA", "true"))
    };
    workspace.write("src/bin/a.rs", solution);
    xtask("judge a").succeeds();
    workspace.write("src/bin/a.rs", format!("#![feature(never_type)]\n{solution}"));
    xtask("bundle a").exits(1).says("E0554");
}

#[cfg(unix)]
#[test]
fn a_build_script_and_a_cdylib_go_by_content_too() {
    let workspace = Workspace::new("odd-crates");
    let manifest =
        "[package]\nname = 'odd'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib', 'rlib']";
    workspace.write("data/odd/Cargo.toml", manifest);
    workspace.declare("dependencies", "odd.path = 'data/odd'");
    workspace.write("src/bin/a.rs", "fn main() { print!(\"{}\", odd::N) }");
    for (cfg, extra, answer) in [("one", 0, "1"), ("two", 0, "0"), ("two", 7, "7")] {
        let script = format!("fn main() {{ println!(\"cargo::rustc-cfg={cfg}\") }}");
        backdate(&workspace, "data/odd/build.rs", &script);
        let library = format!("pub const N: u8 = {extra} + if cfg!(one) {{ 1 }} else {{ 0 }};");
        backdate(&workspace, "data/odd/src/lib.rs", &library);
        workspace.add("samples/a/1", "", answer);
        workspace.xtask("judge a").succeeds();
        workspace.xtask("bundle a").succeeds();
    }
}

#[cfg(unix)]
#[test]
fn a_crate_that_is_added_during_a_run_gives_an_error() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = Workspace::new("added-meanwhile");
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.write("data/late/Cargo.toml", "[package]\nname = 'late'\nedition = '2024'");
    workspace.write("data/late/src/lib.rs", "");
    let before = workspace.read("Cargo.toml");
    workspace.declare("dependencies", "late.path = 'data/late'");
    workspace.write("data/after.toml", workspace.read("Cargo.toml"));
    workspace.write("Cargo.toml", before);
    // This cargo adds the crate just before it builds.
    let add = "[ $1 = build ] && cp data/after.toml Cargo.toml";
    workspace.write("data/cargo", format!("#!/bin/sh\n{add}\nexec '{}' \"$@\"", env!("CARGO")));
    let cargo = workspace.root.join("data/cargo");
    fs_err::set_permissions(&cargo, PermissionsExt::from_mode(0o755)).unwrap();
    run(workspace.xtask_command("bundle a").env("CARGO", cargo)).exits(2).says("run it again");
    workspace.xtask("bundle a").succeeds();
}
