//! `cargo run < FILE` in a workspace with solutions of the user's own.

use std::time::{Duration, SystemTime};

use fs_err as fs;

use crate::common::{PROBLEMS, Run, Workspace, run, run_on};

const TABLE: &str = "1\n2\n";

/// It prints its name, its profile and its input, and exits with 3.
const ECHO: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    print!("{} {} {input}", env!("CARGO_BIN_NAME"), cfg!(debug_assertions));
    std::process::exit(3);
}"#;

fn cargo_run(workspace: &Workspace, options: &str, input: &str) -> Run {
    let mut command = workspace.command(env!("CARGO"), &format!("run --quiet {options}"));
    run(command.stdin(fs::File::open(workspace.root.join(input)).unwrap().into_file()))
}

fn save(workspace: &Workspace, path: &str, days_ago: u64) {
    workspace.write(path, ECHO);
    let time = SystemTime::now() - Duration::from_secs(days_ago * 24 * 60 * 60);
    let file = fs::OpenOptions::new().write(true).open(workspace.root.join(path)).unwrap();
    file.file().set_modified(time).unwrap();
}

#[test]
fn a_sample_goes_to_the_solution_whose_folder_has_it() {
    let workspace = Workspace::with_grid("cargo-run");
    workspace.take("src/main.rs src/own_solutions.rs");
    PROBLEMS.iter().for_each(|name| workspace.take_problem(name));
    workspace.declare("package", "default-run = 'grid-solvers'");
    for path in ["data/table.in", "samples/a/1.in", "samples/b/big/2.txt", "samples/gone/1.in"] {
        workspace.write(path, TABLE);
    }
    workspace.write("data/short.in", "2\n2 3\n");
    workspace.write("data/unclear.in", "3 4\n");
    let cargo_run = |options, input| cargo_run(&workspace, options, input);
    let shipped_only = ["samples/a/1.in", "data/short.in"].map(|input| cargo_run("", input));
    assert_eq!([&shipped_only[0].stdout, &shipped_only[0].stderr], ["2\n", ""]);

    save(&workspace, "src/bin/a.rs", 2);
    save(&workspace, "src/bin/b/main.rs", 1);
    for (options, input, start) in [
        ("", "samples/a/1.in", "a true"),
        ("", "samples/b/big/2.txt", "b true"),
        ("--release", "samples/a/1.in", "a false"),
    ] {
        let expected = Run { code: Some(3), stdout: format!("{start} {TABLE}"), stderr: "".into() };
        assert_eq!(cargo_run(options, input), expected);
    }
    fs::hard_link(workspace.root.join("samples/a/1.in"), workspace.root.join("samples/b/1.in"))
        .unwrap();
    cargo_run("", "samples/a/1.in").says("b true").says("a has the same sample file");

    // The same content in another file is recognised as before.
    for input in ["data/table.in", "samples/gone/1.in", "samples/table-recovery/1.in"] {
        cargo_run("", input).succeeds().says("note: running table-recovery").omits("help");
    }
    let shipped = "samples/table-recovery/1.in";
    fs::hard_link(workspace.root.join(shipped), workspace.root.join("samples/a/2.in")).unwrap();
    let note = "note: running a; table-recovery has the same sample file";
    cargo_run("", shipped).says("a true").says(note);
    for input in ["data/short.in", "data/unclear.in"] {
        let refusal = cargo_run("", input);
        assert!(
            refusal.exits(2).omits("(").stderr.ends_with(" cargo run --bin b\n"),
            "{refusal:?}"
        );
    }
    save(&workspace, "src/bin/a.rs", 0);
    assert!(cargo_run("--release", "data/short.in").stderr.ends_with("--bin a --release\n"));

    let mut build = workspace.command(env!("CARGO"), "build --bin grid-solvers");
    let installed = verdict::build_executable(&mut build).unwrap();
    let inputs = ["samples/a/1.in", "data/short.in"].map(|input| workspace.root.join(input));
    assert_eq!(inputs.map(|input| run_on(&installed, &input)), shipped_only);
}
