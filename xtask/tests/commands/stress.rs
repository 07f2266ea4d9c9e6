//! `cargo xtask stress`, from its templates to a saved case.

use crate::common::Workspace;

/// The largest number, but wrong where that is the last of several.
const SOLUTION: &str = r#"fn main() {
    proconio::input! { a: [i64] }
    println!("{}", a[..1.max(a.len() - 1)].iter().max().unwrap());
}"#;

#[test]
fn a_hidden_wrong_answer_becomes_a_case() {
    let workspace = Workspace::new("stress");
    workspace.write("src/bin/a.rs", SOLUTION);
    let stress = |flags: &str| workspace.xtask(&format!("stress a {flags}"));
    stress("").exits(2).says("samples/a/generator.rs must").says("samples/a/brute.rs must");
    stress("").exits(2).says("samples/a/brute.rs is still its template; complete it first");
    assert!(!workspace.has("samples/a/stress-1.in"));

    let brute = workspace.read("samples/a/brute.rs");
    workspace.write("samples/a/brute.rs", brute.replace("fill in", "my own"));
    stress("").exits(2).says("brute.rs failed").says("my own").says("\ninput:\n");
    assert!(!workspace.has("samples/a/stress-1.out"));
    fs_err::remove_file(workspace.root.join("samples/a/stress-1.in")).unwrap();

    let brute = brute.replace(
        r#"todo!("fill in the answer for {a:?}")"#,
        r#"print!("{}", a.iter().max().unwrap())"#,
    );
    workspace.write("samples/a/brute.rs", &brute);
    let run = stress("");
    run.exits(1).says("WA").says("input:\n");
    let seed = run.stdout.split_whitespace().nth(1).unwrap();
    assert_eq!(workspace.xtask("judge a").rows(), format!("stress-{seed}=WA"));

    workspace.write(&format!("samples/a/stress-{seed}.in"), "1 5");
    stress(&format!("--seed {seed} --rounds 1")).exits(1).says(&format!("stress-{seed}-2.in"));
    assert_eq!(workspace.read(&format!("samples/a/stress-{seed}.in")), "1 5");

    workspace.write("src/bin/a.rs", &brute);
    stress("").succeeds().says("No failure in 1000 rounds").omits("ignore");
    workspace.write("samples/a/generator.rs", r#"fn main() { print!("1 1") }"#);
    stress("--rounds 9").succeeds().says("1 distinct").says("ignore its seed");
}

#[test]
fn a_helper_at_fault_is_named_and_a_checker_needs_no_brute() {
    let workspace = Workspace::new("culprits");
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.write("samples/a/problem.toml", "checker = \"check.rs\"");
    workspace.write("samples/a/check.rs", "fn main() { std::process::exit(1) }");
    for (source, cause) in [
        ("fn main() { std::process::exit(1) }", "exit code 1"),
        ("fn main() { loop { print!(\"{:9999}\", 0) } }", "it wrote more than"),
    ] {
        workspace.write("samples/a/generator.rs", source);
        workspace.xtask("stress a").exits(2).says(&format!("generator.rs failed: {cause}"));
    }
    workspace.write("samples/a/generator.rs", "fn main() {}");
    workspace.xtask("stress a").exits(1).says("checker: rejected");
    assert!(!workspace.has("samples/a/brute.rs"));
    assert_eq!(workspace.xtask("judge a").rows(), "stress-1=WA");

    workspace.write("samples/a/generator.rs", r#"fn main() { print!("the input") }"#);
    workspace.write("samples/a/check.rs", "fn main() { panic!() }");
    let run = workspace.xtask("stress a --seed 5");
    run.exits(2).says("stress-5.in: samples").says("input: the input").omits(".tmp");
    assert_eq!(workspace.read("samples/a/stress-5.in"), "the input");
}

#[test]
fn the_shortest_failing_input_is_saved() {
    let workspace = Workspace::new("stress-shortest");
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.write("samples/a/brute.rs", "fn main() { print!(\"1\") }");
    let generator = r#"fn main() {
        print!("{}", if std::env::args().nth(1).unwrap() == "2" { "short" } else { "a long one" })
    }"#;
    workspace.write("samples/a/generator.rs", generator);
    for first_seed in [1, 2] {
        let run = workspace.xtask(&format!("stress a --seed {first_seed} --rounds 2"));
        run.exits(1).says("input: short").says("stress-2.in");
    }
}
