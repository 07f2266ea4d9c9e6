//! `cargo xtask run`.

use crate::common::{Run, Workspace, run};

const DEEP: &str = r#"fn depth(n: u64) -> u64 {
    if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 }
}
fn main() {
    let unused = 0;
    proconio::input! { n: u64 }
    std::thread::sleep(std::time::Duration::from_millis(100));
    println!("{} {:?}", depth(n), std::env::var("ONLINE_JUDGE"));
    eprintln!("debug");
    std::process::exit(7)
}"#;

#[test]
fn the_streams_and_the_exit_code_are_the_solutions_own() {
    let workspace = Workspace::new("run");
    workspace.write("src/bin/abc177_e.rs", DEEP);
    workspace.write("samples/abc177_e/problem.toml", "time_limit_ms = 1");
    workspace.write("data/typed", "3000000");
    let typed = fs_err::File::open(workspace.root.join("data/typed")).unwrap().into_file();
    let (stdout, stderr) = ("3000000 Ok(\"luogu\")\n".into(), "debug\n".into());
    assert_eq!(
        run(workspace.xtask_command("run e").stdin(typed)),
        Run { code: Some(7), stdout, stderr }
    );

    workspace.write("src/bin/abc177_e.rs", "fn main() { gone() }");
    assert_eq!(workspace.xtask("run").exits(1).says("cannot find function").stdout, "");
    workspace.xtask("run other").exits(2).says("no solution");
}
