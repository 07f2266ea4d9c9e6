//! Naming a solution, or a case, with less typing.

use std::time::{Duration, SystemTime};

use crate::common::Workspace;

#[test]
fn a_solution_is_named_by_its_end_its_path_or_nothing() {
    let workspace = Workspace::new("names");
    for (age, name) in [(1, "cf2b"), (3, "cf3b"), (0, "cf3c"), (5, "3b"), (6, "zzz")] {
        let path = format!("src/bin/{name}.rs");
        workspace.write(&path, format!("fn main() {{ print!({name:?}) }}"));
        workspace.add(&format!("samples/{name}/{name}"), "", name);
        let file = std::fs::File::options().write(true).open(workspace.root.join(path));
        file.unwrap().set_modified(SystemTime::now() - Duration::from_secs(60 + age)).unwrap();
    }
    for (given, chosen) in [("", "cf3c"), ("b", "cf2b"), ("F3B", "cf3b"), ("src/bin/3b.rs", "3b")] {
        let run = workspace.xtask(&format!("judge {given}"));
        assert_eq!(
            run.succeeds().says(&format!("Solution: {chosen}")).rows(),
            format!("{chosen}=AC")
        );
    }
    assert_eq!(workspace.xtask("judge 3b").omits("Solution").rows(), "3b=AC");
    workspace.xtask("judge cf3d").exits(2).says("cf3c").omits("zzz");
    assert_eq!(
        workspace.xtask("bundle --stdout").succeeds().stdout,
        "fn main() { print!(\"cf3c\") }\n"
    );
    workspace.xtask("stress b").exits(2).says("Solution: cf2b");
    assert!(workspace.has("samples/cf2b/generator.rs"));
}

#[test]
fn one_case_is_named_by_its_file() {
    let workspace = Workspace::with_behaviours("one-case");
    workspace.add("samples/a/1", "say 1", "2");
    workspace.add("samples/a/2", "say 1", "1");
    workspace.write("data/in/3.txt", "say 3");
    workspace.write("data/out/3.txt", "3");
    workspace.write("data/try", "say tried");
    assert_eq!(workspace.xtask("judge a samples/a/2.in").succeeds().rows(), "2=AC");
    assert_eq!(workspace.xtask("judge samples/a/1.in").exits(1).rows(), "1=WA");
    assert_eq!(workspace.xtask("judge a data/in/3.txt").succeeds().rows(), "in/3=AC");
    workspace.xtask("judge a data/try").exits(2).says("output: tried");
}
