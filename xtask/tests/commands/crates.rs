//! `cargo xtask bundle` with crates that a user has added. Cargo fetches them on the first run.

use crate::common::{Workspace, copy, fixture, run_on};

const ADDED: &str = r#"
ac-library-rs = "=0.2.0"
ascii = "=1.1.0"
fx = { package = "rustc-hash", version = "=2.1.1" }
generated = { path = "generated" }
maplit = "=1.0.2"
memoise = "=0.3.2"
my-toolkit = { path = "toolkit" }
num = "=0.4.3"
num-integer = "=0.1.46"
rand = "=0.9.2"
petgraph = "=0.8.2"
superslice = "=1.0.0"
"#;

#[test]
fn added_crates_come_along_or_are_refused_by_name() {
    let workspace = Workspace::new("crates");
    copy(&fixture("crates"), &workspace.root);
    workspace.declare("dependencies", ADDED);

    for name in [
        "acl-trees",
        "acl-convolution",
        "small-crates",
        "own-crate",
        "num-gcd",
        "square-root",
        "union-find",
        "habits",
        "denied-lint",
    ] {
        let built = run_on(&workspace.cargo_build_of(name), &fixture("input.txt"));
        let input = fs_err::read_to_string(fixture("input.txt")).unwrap();
        workspace.add(&format!("samples/{name}/1"), &input, &built.succeeds().stdout);
        for judge in ["atcoder", "luogu"] {
            let run = workspace.xtask(&format!("bundle {name} --judge {judge}"));
            run.succeeds().says("samples passed locally: 1").omits("warning");
            let text = workspace.read(&format!("target/submit/{name}.rs"));
            assert_eq!(text.contains("mod proconio"), judge == "luogu");
            assert_eq!(
                text.contains("mod num_traits"),
                ["num-gcd", "square-root"].contains(&name) && judge == "luogu"
            );
            assert_eq!(text.contains("mod my_toolkit"), name == "own-crate");
        }
    }
    assert!(workspace.read("target/submit/habits.rs").contains("parts of proconio that"));
    assert!(
        workspace
            .read("target/submit/small-crates.rs")
            .contains("Copyright 2017 Alkis Evlogimenos")
    );

    let refusals = [
        (
            "#[memoise::memoise(n <= 9)] fn f(n: usize) -> usize { n } fn main() {}",
            "`memoise` is a proc macro",
        ),
        ("fn main() { rand::random::<u8>(); }", "The crate rand takes"),
        ("fn main() { generated::answer(); }", "reads a build script's output"),
        ("fn main() { num::BigInt::from(3).pow(99); }", "The crate num takes"),
        (
            "fn main() { print!(\"{}\", my_toolkit::BUILT_IN) }",
            "`my_toolkit::BUILT_IN` reads an environment variable",
        ),
    ];
    for (source, cause) in refusals {
        workspace.write("src/bin/a.rs", source);
        let run = workspace.xtask("bundle a");
        assert!(run.exits(1).stderr.lines().next().unwrap().contains(cause), "{run:?}");
    }
    workspace.write("src/bin/a.rs", "fn main() { my_toolkit::order(); }");
    workspace.xtask("bundle a").exits(1).says("`my_toolkit::order` may drop a temporary");
}

#[test]
fn a_bundle_acts_as_cargos_build_or_is_held_back() {
    let workspace = Workspace::new("kit");
    copy(&fixture("kit"), &workspace.root);
    workspace.declare("dependencies", "kit = { path = 'kit' }");
    for (name, answer, reason) in [
        ("allocator", "true", None),
        ("imported-allocator", "", None),
        ("feature", "64", None),
        ("facade", "5", None),
        ("unused-type", "1", None),
        ("macro-by-name", "6", None),
        ("dijkstra", "7", None),
        ("exported-macro", "second first", Some("`kit::delayed::two_texts!` may drop")),
        ("if-let", "1", Some("`kit::delayed::found_or_count!` may drop")),
    ] {
        workspace.add(&format!("samples/{name}/1"), "", answer);
        let run = workspace.xtask(&format!("bundle {name}"));
        if let Some(reason) = reason {
            run.exits(1).says(reason).says("may behave differently");
            workspace.xtask(&format!("bundle {name} --force")).succeeds().says("forced: it may");
        } else {
            run.succeeds().omits("warning");
        }
        let text = workspace.read(&format!("target/submit/{name}.rs"));
        assert!(text.contains("#[global_allocator]") && !text.contains("fn ballast"), "{name}");
    }
}

#[test]
fn atcoder_is_relied_on_only_for_its_own_versions() {
    let workspace = Workspace::new("atcoder");
    workspace.declare(
        "dependencies",
        "easy-ext = '=1.0.1'\nstrsim = '0.11'\nrand = '0.10'\nmaplit = '=1.0.1'",
    );
    workspace.add("samples/a/1", "ab", "1 {1}");
    let source = r#"fn main() {
        proconio::input! { word: String }
        print!("{} {:?}", strsim::levenshtein(&word, "b"), maplit::btreeset! { 1 });
    }"#;
    workspace.write("src/bin/a.rs", source);
    let run = workspace.xtask("bundle a --judge atcoder --stdout");
    run.succeeds().says("mod strsim").says("mod maplit").omits("mod proconio");

    workspace.write("src/bin/a.rs", "use rand::RngExt;\nfn main() { rand::rng().random::<u8>(); }");
    workspace.xtask("bundle a --judge atcoder").exits(1).says("`cargo add rand@=0.9.2`");

    let bundle = |source: &str| {
        workspace
            .write("src/bin/a.rs", format!("{source}\nfn main() {{ print!(\"1 {{{{1}}}}\") }}"));
        workspace.xtask("bundle a --judge atcoder --stdout")
    };
    bundle("extern crate rand as r;\nuse r::RngExt;").succeeds().omits("rand");
    bundle("use num_traits::One;").exits(1).says("`cargo add num-traits@=0.2.19`");
    let with_macro = bundle("#[easy_ext::ext] impl u8 { fn f(self) {} }");
    with_macro.exits(1).says("`cargo add easy-ext@=1.0.2`").omits("proc macro");
}

#[test]
fn a_module_that_is_declared_inside_a_macro_is_refused_as_such() {
    let workspace = Workspace::new("module-in-macro");
    let code = "macro_rules! same { ($item:item) => { $item } } same! { pub mod m; }";
    let by_name =
        "macro_rules! declare { ($vis:vis $name:ident) => { $vis mod $name; } } declare!(pub m);";
    workspace.write("data/old/Cargo.toml", "[package]\nname = 'old'\nedition = '2021'");
    workspace.declare("dependencies", "old.path = 'data/old'");
    for folder in ["src", "data/old/src"] {
        workspace.write(&format!("{folder}/lib.rs"), format!("{code} pub fn g() {{}}"));
    }
    for folder in ["src", "data/old/src", "src/bin/a"] {
        workspace.write(&format!("{folder}/m.rs"), "pub fn f() {}");
    }
    for (items, call) in [
        ("", "grid_solvers::m::f"),
        ("", "old::m::f"),
        ("", "old::g"),
        (code, "m::f"),
        (by_name, "m::f"),
    ] {
        workspace.write("src/bin/a/main.rs", format!("{items} fn main() {{ {call}() }}"));
        let run = workspace.xtask("bundle a");
        run.exits(1)
            .says("declared inside a macro cannot be bundled")
            .omits("E0583")
            .omits("warning");
    }
}

#[test]
fn a_doc_comment_in_a_macros_pattern_matches_nothing() {
    let workspace = Workspace::new("doc-in-pattern");
    let rules = "(/** A value. */ $x:expr) => { 1 }; ($($x:expr),*) => { 2 }";
    workspace.write("src/lib.rs", format!("#[macro_export] macro_rules! m {{ {rules} }}"));
    workspace.write("src/bin/a.rs", "fn main() { print!(\"{}\", grid_solvers::m!(0)) }");
    workspace.add("samples/a/1", "", "1");
    workspace.xtask("judge a").succeeds();
    workspace.xtask("bundle a").succeeds();
}
