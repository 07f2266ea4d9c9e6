//! The files that are held back, and `--force`.

use crate::common::Workspace;
use crate::new::click;

#[track_caller]
pub fn is_held(workspace: &Workspace, options: &str, details: &str, sentence: &str) {
    workspace.write("target/submit/a.rs", "stale");
    let run = workspace.xtask(&format!("bundle a {options}"));
    let last = run.exits(1).says(details).stderr.lines().last().unwrap();
    assert!(last.contains(sentence) && last.contains("`--force`"), "{last}");
    assert!(!workspace.has("target/submit/a.rs"));
    workspace.xtask("bundle a --force").succeeds();
    assert!(workspace.has("target/submit/a.rs"));
}

#[test]
fn an_overflow_holds_the_file_back_wherever_it_happens() {
    let workspace = Workspace::new("gate-overflow");
    workspace.write("src/lib.rs", "pub fn times(a: i32, b: i32) -> i32 {\n    a * b\n}");
    let solve = |product: &str| {
        let source = format!(
            "fn main() {{ proconio::input! {{ a: i32, b: i32 }}
            let product = {product};
            println!(\"{{}}\", product > 0); }}"
        );
        workspace.write("src/bin/a.rs", source);
    };
    workspace.add("samples/a/1", "100000 100000", "true");
    let slow = "{ for i in 0..400_000_000 { std::hint::black_box(i); } a * b }";
    workspace.write("samples/a/problem.toml", "time_limit_ms = 20000");
    for (product, place) in [
        ("a * b", "src/bin/a.rs:2:"),
        ("grid_solvers::times(a, b)", "src/lib.rs:2:5: attempt to multiply with overflow"),
        ("std::thread::spawn(move || a * b).join().unwrap()", "src/bin/a.rs:2:"),
        (slow, "src/bin/a.rs:2:"),
        ("[a, b].into_iter().product::<i32>()", "src/bin/a.rs:2:"),
        ("{ for i in 0..200_000_000 { eprintln!(\"{i}\") } a * b }", "src/bin/a.rs:2:"),
    ] {
        solve(product);
        is_held(&workspace, "", place, "a overflows.");
    }
    solve("a.wrapping_mul(b)");
    workspace.xtask("bundle a").succeeds().omits("warning").omits("forced");

    solve("a * b");
    workspace.add("samples/a/1", &format!("100000 100000{}", " ".repeat(1 << 20)), "true");
    is_held(&workspace, "", "on case 1", "overflows");
}

#[test]
fn an_overflow_check_that_fails_holds_the_file_back() {
    let workspace = Workspace::new("gate-unchecked");
    workspace.add("samples/a/1", "", "");
    let constant = "const fn twice(n: u8) -> u8 { n * 2 }\nconst N: u8 = twice(200);\nfn main() {}";
    let silent_panic = "fn main() {
        std::panic::set_hook(Box::new(|_| {}));
        std::hint::black_box(std::hint::black_box(200u8) * 2);
    }";
    for (source, reason) in [
        (constant, "does not compile with overflow checks"),
        (silent_panic, "with overflow checks, case 1 fails: exit code 101"),
    ] {
        workspace.write("src/bin/a.rs", source);
        is_held(&workspace, "", reason, "could not be checked for overflow");
    }
}

#[test]
fn the_clipboard_needs_a_case_that_was_compared() {
    let workspace = Workspace::new("gate-compared");
    workspace.write("src/bin/a.rs", "fn main() { print!(\"1000001\") }");
    let sentence = "Not copied: a has no sample with an answer";
    is_held(&workspace, "--copy", "`compare = false`", sentence);
    workspace.xtask("bundle a").succeeds().says("output not checked").omits("warning");
    workspace.write("samples/a/i.rs", "fn main() {}");
    workspace.write("samples/a/problem.toml", "interactor = 'i.rs'");
    for command in ["bundle a --copy", "judge a"] {
        workspace.xtask(command).says("as 1.in").omits("answer");
    }
    workspace.write("samples/a/problem.toml", "");
    workspace.write("samples/a/1.in", "");
    is_held(&workspace, "--copy", "1.in has no answer", sentence);
    workspace.xtask("bundle a").succeeds().says("output not checked");

    workspace.write("samples/a/1.out", "1000000");
    workspace.write("samples/a/problem.toml", "tolerance = 1e-4");
    is_held(&workspace, "", "accepted for", "`tolerance` is too wide");
}

#[test]
fn a_solution_that_needs_optimisation_passes_without_a_warning() {
    let workspace = Workspace::new("gate-deep");
    // Without overflow checks, the compiler turns this recursion into a loop.
    let source = "fn sum(n: u64) -> u64 { if n == 0 { 0 } else { n + sum(n - 1) } }
        fn main() { proconio::input! { n: u64 } print!(\"{}\", sum(n)) }";
    workspace.write("src/bin/a.rs", source);
    workspace.write("samples/a/problem.toml", "memory_limit_mib = 32");
    workspace.add("samples/a/1", "10000000", "50000005000000");
    workspace.xtask("bundle a").succeeds().omits("warning");
}

#[test]
fn a_luogu_contest_gets_only_the_users_own_code() {
    let workspace = Workspace::new("gate-contest");
    click(&workspace, "https://www.luogu.com.cn/problem/P1").succeeds();
    assert!(workspace.read("src/bin/p1.rs").contains("proconio"));
    click(&workspace, "https://www.luogu.com.cn/problem/A?contestId=7").succeeds();
    let plain = workspace.read("src/bin/a.rs");
    let sum = "let rest = io::read_to_string(io::stdin())?;
        let n: u64 = rest.split_whitespace().take(n).flat_map(str::parse::<u64>).sum();
        let mut output";
    let plain = plain.replace("let mut output", sum);
    workspace.write("src/bin/a.rs", &plain);
    let million = format!("1000000\n{}", "999999999 ".repeat(1_000_000));
    workspace.add("samples/a/3", &million, "999999999000000");
    assert_eq!(workspace.xtask("bundle a --stdout").succeeds().stdout, plain);

    workspace.write("data/own/Cargo.toml", "[package]\nname = 'own'\nedition = '2024'");
    workspace.write("data/own/src/lib.rs", "pub fn f() {}");
    workspace.declare("dependencies", "own.path = 'data/own'");
    let library = "pub fn f() { own::f() }\npub fn g() { itertools::join([1], \"\"); }";
    workspace.write("src/lib.rs", library);
    let calling =
        |name| plain.replace("let mut line", &format!("grid_solvers::{name}(); let mut line"));
    workspace.write("src/bin/a.rs", calling("f") + "use proconio::input;");
    workspace.xtask("bundle a --stdout").succeeds().says("mod own");
    workspace.write("src/bin/a.rs", calling("g"));
    is_held(&workspace, "", "contains itertools", "count other people's code as cheating");
    workspace.xtask("bundle a").says("write a reader of your own into xtask/templates/plain.rs");
    workspace.xtask("bundle a --judge codeforces").succeeds();
}

#[test]
fn a_luogu_contest_does_not_get_the_grid_module() {
    let workspace = Workspace::with_grid("gate-contest-grid");
    let library =
        "pub mod grid;\npub use grid::Grid;\npub mod mine { pub mod grid { pub fn run() {} } }";
    workspace.write("src/lib.rs", library);
    workspace.write("samples/a/problem.toml", "url = 'https://luogu.com.cn/problem/A?contestId=7'");
    let own = "use grid_solvers::*;\nfn main() { let grid = mine::grid::run; grid(); }";
    workspace.write("src/bin/a.rs", own);
    workspace.xtask("bundle a --stdout").succeeds().says("fn run()");

    workspace.write(
        "src/bin/a.rs",
        own.replace("grid();", "grid(); Grid::from_rows(vec![vec![1]]).unwrap();"),
    );
    is_held(
        &workspace,
        "",
        "After the contest",
        "a contains the grid module, and Luogu's contests",
    );
    workspace.write("samples/a/problem.toml", "url = 'https://luogu.com.cn/problem/A'");
    workspace.xtask("bundle a").succeeds();
}
