//! Installing the judge's rustc. rustup is a fake here, so nothing is downloaded.

use std::fs::File;
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::common::{Workspace, judges_rustc, run, runs_if, wait_until};
use crate::watch::Watch;

const ARGUMENTS: &str = "toolchain install 1.88.0 --profile minimal --no-self-update";
const UNCHECKED: &str = "not by Luogu's rustc 1.88.0";

/// `None` if the user's own rustc is the judge's, so that there is nothing to install.
fn with_fake_rustup(name: &str) -> Option<Workspace> {
    if !runs_if(rustc_version::version().unwrap().minor > 88, "rustc is the judge's own version") {
        return None;
    }
    let workspace = Workspace::with_own_builds(name);
    let _ = fs_err::remove_dir_all(workspace.root.join("target/xtask/install-1.88.0"));
    // Without crates, there is little to build.
    let manifest = "workspace = {}\n[package]\nname = 'grid-solvers'\nedition = '2024'";
    workspace.write("Cargo.toml", manifest);
    workspace.add_fake_tools(&["rustup"]);
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.add("samples/a/1", "", "");
    workspace.write("data/installs", "");
    Some(workspace)
}

fn with_downloads(workspace: &Workspace, arguments: &str) -> Command {
    let mut command = workspace.xtask_with_fakes(arguments);
    command.env_remove("RUSTUP_AUTO_INSTALL").env_remove("CARGO_NET_OFFLINE");
    command
}

#[test]
fn the_real_rustup_knows_the_arguments() {
    if runs_if(which::which("rustup").is_ok(), "rustup is not installed") {
        let help = run(Command::new("rustup").args(ARGUMENTS.split(' ')).arg("--help"));
        help.succeeds().says("--profile").says("minimal").says("--no-self-update");
    }
}

#[test]
fn bundle_installs_the_judges_rustc_once_and_then_uses_it() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-bundle") else { return };
    workspace.write("data/server", &rustc);
    let bundle = || with_downloads(&workspace, "bundle a --stdout");
    run(bundle().env("RUSTUP_AUTO_INSTALL", "0")).succeeds().says(UNCHECKED);
    run(bundle().env("CARGO_NET_OFFLINE", "true")).succeeds().says(UNCHECKED);
    run(bundle().env("JUDGE_RUSTC", &rustc)).succeeds().omits(UNCHECKED);
    for command in ["judge a", "judge a --bundle", "run a", "new b"] {
        run(&mut with_downloads(&workspace, command)).succeeds();
    }
    assert_eq!(workspace.read("data/installs"), "");

    let first = run(&mut bundle());
    first.says("installing rustc 1.88.0, to check").says("info: syncing").says("1.88.0 installed");
    assert_eq!(first.succeeds().says("checked by rustc 1.88.0;").stdout, "fn main() {}\n");
    for line in [
        "let best = Some(&vec![3]); println!(\"{}\", best.unwrap()[0]);",
        "fn f<T, const N: usize>(_: [T; N]) {} f::<i64, _>([1, 2]);",
        "let n = 1; let text = format_args!(\"{n}\"); print!(\"{text}\");",
        "use std::iter::chain;",
    ] {
        workspace.write("src/bin/a.rs", format!("fn main() {{ {line} }}"));
        run(&mut bundle()).exits(1).says("does not compile with rustc 1.88.0");
    }
    assert_eq!(workspace.read("data/installs").trim_end(), ARGUMENTS);
}

#[test]
fn a_failed_install_is_one_warning_and_is_not_repeated_for_a_day() {
    let Some(workspace) = with_fake_rustup("install-failure") else { return };
    let bundle = || run(&mut with_downloads(&workspace, "bundle a"));
    // There is no file `server`, so the fake rustup waits for ever.
    bundle().succeeds().says("for a day: the server did not answer\n").says(UNCHECKED);
    bundle().succeeds().omits("install ").omits("installing").says(UNCHECKED);

    let failure = workspace.root.join("target/xtask/install-1.88.0/failed");
    let yesterday = SystemTime::now() - Duration::from_secs(25 * 60 * 60);
    File::options().write(true).open(failure).unwrap().set_modified(yesterday).unwrap();
    workspace.write("data/server", "");
    bundle().succeeds().says("for a day: could not download file\n").omits("Caused by");
    assert_eq!(workspace.read("data/installs").lines().count(), 2);
}

#[test]
fn no_save_waits_for_the_install() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-watch") else { return };
    workspace.write("data/slow", "");
    let mut watch = Watch::with_keyboard(with_downloads(&workspace, "watch --port 0"));
    wait_until(|| !workspace.read("data/installs").is_empty());
    // rustup knows the toolchain before all of its files are there.
    workspace.write("data/installed", &rustc);
    assert!(watch.types("a").contains("1 AC locally, not checked by rustc 1.88.0."));
    workspace.write("data/server.tmp", &rustc);
    let server = workspace.root.join("data/server");
    fs_err::rename(server.with_extension("tmp"), server).unwrap();
    wait_until(|| !verdict::is_locked(&workspace.root.join("target/xtask/install-1.88.0")));
    assert!(watch.types("a").contains("1 AC locally."));
}
