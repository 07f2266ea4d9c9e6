//! A step that takes long says what it is doing. Each step here waits until it has been reported.

use crate::common::Workspace;
use crate::watch::Watch;

#[test]
fn a_slow_build_and_a_slow_case_are_reported() {
    let workspace = Workspace::with_own_builds("progress");
    let manifest = "workspace = {}\n[package]\nname = 'grid-solvers'\nedition = '2024'";
    workspace.write("Cargo.toml", manifest);
    workspace.declare("dependencies", "slow.path = 'data/slow'");
    workspace.write("data/slow/Cargo.toml", "[package]\nname = 'slow'\nedition = '2024'");
    workspace.write("data/slow/src/lib.rs", "");
    workspace.write("data/slow/build.rs", waiting_for(&workspace, "data/built"));
    workspace.write("src/bin/a.rs", waiting_for(&workspace, "data/ran"));
    workspace.add("samples/a/1", "", "");

    let judge = Watch::start(workspace.xtask_command("judge a --time-limit 200000"));
    judge.until("note: building the library, slow with rustc");
    workspace.write("data/built", "");
    judge.until("note: running the cases...");
    workspace.write("data/ran", "");
    judge.until("1  AC");
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_watch_reports_a_slow_step_and_erases_that_line() {
    if !crate::common::has_tool("script") {
        return;
    }
    let workspace = Workspace::new("progress-terminal");
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.add("samples/a/1", "", "");
    workspace.write("samples/a/problem.toml", "time_limit_ms = 200000");
    let mut command = workspace.command("script", "--quiet --flush data/screen --command");
    command
        .arg(format!("exec '{}' watch --port 0", env!("CARGO_BIN_EXE_xtask")))
        .env("TERM", "xterm");
    workspace.write("data/screen", "");
    let watch = Watch::with_keyboard(command);
    workspace.write("src/bin/a.rs", waiting_for(&workspace, "data/ran"));
    crate::common::wait_until(|| workspace.read("data/screen").contains("running the cases..."));
    workspace.write("data/ran", "");
    let screen = watch.screen();
    let lines = screen.rsplit("\x1B[2J").next().unwrap().lines();
    let visible: Vec<_> = lines.map(|line| line.rsplit("\r\x1B[K").next().unwrap()).collect();
    assert!(visible.len() == 3 && !visible.concat().contains("note"), "{visible:?}");
}

/// A program that ends when `file` exists.
fn waiting_for(workspace: &Workspace, file: &str) -> String {
    let path = workspace.root.join(file);
    let sleep = "std::thread::sleep(std::time::Duration::from_millis(20))";
    format!("fn main() {{ while !std::path::Path::new({path:?}).exists() {{ {sleep} }} }}")
}
