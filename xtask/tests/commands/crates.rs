//! `cargo xtask bundle` with crates that a user has added. Cargo fetches them on the first run.

use crate::common::{Workspace, copy, fixture, run_on};

const ADDED: &str = r#"
ac-library-rs = "=0.2.0"
fx = { package = "rustc-hash", version = "2.1.1" }
generated = { path = "generated" }
maplit = "=1.0.2"
memoise = "=0.3.2"
my-toolkit = { path = "toolkit" }
num = "=0.4.3"
rand = "0.9"
petgraph = "0.8"
superslice = "=1.0.0"
"#;

#[test]
fn added_crates_come_along_or_are_refused_by_name() {
    let workspace = Workspace::new("crates");
    copy(&fixture("crates"), &workspace.root);
    workspace.declare("dependencies", ADDED);
    workspace.cargo("build").succeeds();

    for name in [
        "acl-trees",
        "acl-convolution",
        "small-crates",
        "own-crate",
        "num-gcd",
        "union-find",
        "habits",
    ] {
        let built = run_on(&workspace.cargo_build_of(name), &fixture("input.txt"));
        let input = fs_err::read_to_string(fixture("input.txt")).unwrap();
        workspace.add(&format!("samples/{name}/1"), &input, &built.succeeds().stdout);
        for judge in ["atcoder", "luogu"] {
            let run = workspace.xtask(&format!("bundle {name} --judge {judge}"));
            run.succeeds().says("samples passed locally: 1");
            assert_eq!(
                run.stderr.contains("note: AtCoder must have proconio 0.5.0, rand 0.9"),
                (name, judge) == ("habits", "atcoder")
            );
            let text = workspace.read(&format!("target/submit/{name}.rs"));
            assert_eq!(text.contains("mod proconio"), judge == "luogu");
            assert_eq!(text.contains("mod num_traits"), (name, judge) == ("num-gcd", "luogu"));
            assert_eq!(text.contains("mod my_toolkit"), name == "own-crate");
        }
    }
    assert!(workspace.read("target/submit/habits.rs").contains("needs of proconio, minified"));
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
        ("fn main() { rand::random::<u8>(); }", "the crate rand cannot be bundled"),
        ("fn main() { generated::answer(); }", "the crate generated cannot be bundled"),
        ("fn main() { num::BigInt::from(3).pow(99); }", "The crate num takes"),
        ("fn main() { my_toolkit::order(); }", "drops this temporary earlier"),
    ];
    for (source, cause) in refusals {
        workspace.write("src/bin/a.rs", source);
        workspace.xtask("bundle a").exits(1).says(cause);
    }
}
