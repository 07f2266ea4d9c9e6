//! What `cargo test` makes of a problem's folder. It is one test, since the first build is long.

use crate::checks::add_guessing_game;
use crate::common::{Workspace, copy, fixture, repository};

fn with_samples_test() -> Workspace {
    let workspace = Workspace::with_behaviours("cargo-test");
    workspace.take("tests/samples.rs");
    workspace.write("src/main.rs", "fn main() {}");
    let verdict = toml::Value::from(repository().join("xtask/verdict").to_str().unwrap());
    workspace.declare(
        "dev-dependencies",
        &format!("anyhow = '1'\nfs-err = '3'\nlibtest-mimic = '0.8'\nverdict.path = {verdict}"),
    );
    let manifest = workspace.read("Cargo.toml") + "[[test]]\nname = 'samples'\nharness = false\n";
    workspace.write("Cargo.toml", manifest);
    workspace
}

#[test]
fn cargo_test_agrees_with_judge() {
    let workspace = with_samples_test();
    let test = |filter: &str| workspace.cargo(&format!("test --test samples {filter}"));
    workspace.write("samples/a/problem.toml", "memory_limit_mib = 128");
    workspace.add("samples/a/deep", "descend 100000", "100000");
    workspace.add("samples/a/heavy", "touch 200", "");
    workspace.add("samples/a/hoard", "hoard", "");
    workspace.add("samples/a/spaces", "say 1 |2", "\u{FEFF}1  \r\n2\r\n\r\n");
    workspace.add("samples/a/wrong", "say  7", "7");
    assert_eq!(workspace.xtask("judge a").rows(), "deep=AC heavy=MLE hoard=MLE spaces=AC wrong=WA");

    copy(&fixture("behaviours.rs"), &workspace.root.join("src/bin/checked.rs"));
    copy(&fixture("checkers"), &workspace.root.join("samples/checked"));
    workspace.write("src/lib.rs", "pub const WORDS: &str = \"the sum is\";");
    workspace.write("samples/checked/problem.toml", "checker = \"sum.rs\"");
    workspace.add("samples/checked/1", "say 3 4", "2 5");
    workspace.add("samples/checked/2", "say 3 5", "2 5");
    add_guessing_game(&workspace, "guess");
    workspace.write("samples/guess/1.in", "37 search");
    workspace.write("samples/guess/2.in", "37 quit");

    let all = test("-- --skip control");
    all.exits(101).says("MLE on samples/a/hoard.in").says("  ·7");
    all.says("MLE on samples/a/heavy.in").says("the sum is 8").says("WA on samples/guess/2.in");
    for passed in ["a/deep", "a/spaces", "checked/1", "guess/1"] {
        let is_its_row = |row: &&str| row.starts_with(&format!("test {passed} "));
        assert!(all.stdout.lines().find(is_its_row).unwrap().ends_with("ok"), "{passed}");
    }

    workspace.add("samples/a/panic", "panic", "");
    test("panic").exits(101).says("`cargo xtask judge a --debug`");
    workspace.write("samples/a/problem.toml", "judge = 'codeforces'\nmemory_limit_mib = 2048");
    workspace.add("samples/a/endless", "descend 100000000", "");
    test("endless").exits(101).says("it overflowed a stack of at most").omits("the judge allows");
    workspace.write("samples/a/pasted.in", "say 1");
    test("pasted").succeeds().says("ignored (the input has no answer)");
    workspace.write("samples/a/problem.toml", "compare = false");
    test("pasted").succeeds().says("a/pasted (output not checked)").says("1 passed");
    fs_err::remove_file(workspace.root.join("src/bin/checked.rs")).unwrap();
    test("checked").exits(101).says("samples/checked has no solution");

    workspace.write("samples/guess/interactor.rs", workspace.read("xtask/templates/interactor.rs"));
    test("guess").succeeds().says("ignored (complete the interactor: it is still its template)");

    workspace.xtask("new fresh").succeeds();
    workspace.add("samples/fresh/1", "1", "2");
    test("fresh").succeeds().says("ignored (the solution is still its template)");
    workspace.write("src/bin/fresh.rs", workspace.read("src/bin/fresh.rs").replace("{n}", "{n}0"));
    test("fresh").exits(101).says("WA on samples/fresh/1.in");
    fs_err::remove_file(workspace.root.join("samples/fresh/1.out")).unwrap();
    test("fresh").exits(101).says("no case in samples/fresh has an answer");

    let manifest =
        workspace.read("Cargo.toml") + "[[bin]]\nname = 'named'\npath = 'src/bin/round/x.rs'\n";
    workspace.write("Cargo.toml", &manifest);
    workspace.write("src/bin/round/x.rs", "fn main() { print!(\"1\") }");
    workspace.add("samples/named/1", "", "1");
    test("named").succeeds().says("1 passed");
    workspace.write("Cargo.toml", manifest + "required-features = ['extra']\n");
    workspace.declare("features", "extra = []");
    workspace.write("src/bin/round/x.rs", "fn main() { print!(\"2\") }");
    test("named").exits(101).says("WA on samples/named/1.in");
}
