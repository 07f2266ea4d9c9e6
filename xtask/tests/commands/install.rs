//! Installing the judge's rustc. rustup is a fake here, so nothing is downloaded.

use std::env;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use fs_err as fs;

use crate::common::{Run, Workspace, judges_rustc, run, runs_if, wait_until};
use crate::processes::{have_ended, press_ctrl_c, spawn_in_foreground};
use crate::watch::Watch;

const CHECKED: &str = "checked by rustc 1.88.0;";
const UNCHECKED: &str = "not by Luogu's rustc 1.88.0";
const UNFINISHED: &str = "rustc 1.88.0 is not fully installed";

/// The errors of rustup 1.29, with shorter paths.
const REFUSED: &str = "error: could not download file from 'http://127.0.0.1:1/a.sha256' to \
    '/tmp/a': error downloading file: error sending request for url (http://127.0.0.1:1/a.sha256): \
    client error (Connect): tcp connect error: Connection refused (os error 111)";

pub fn toolchain() -> String {
    format!("1.88.0-{}", rustc_version::version_meta().unwrap().host)
}

fn arguments() -> String {
    format!("toolchain install {} --profile minimal --no-self-update --force-non-host", toolchain())
}

/// `None` if the user's own rustc is the judge's, so that there is nothing to install.
fn with_fake_rustup(name: &str) -> Option<Workspace> {
    if !runs_if(rustc_version::version().unwrap().minor > 88, "rustc is the judge's own version") {
        return None;
    }
    let workspace = Workspace::with_own_builds(name);
    let _ = fs::remove_dir_all(workspace.root.join("target/xtask"));
    // Without crates, there is little to build.
    let manifest = "workspace = {}\n[package]\nname = 'grid-solvers'\nedition = '2024'";
    workspace.write("Cargo.toml", manifest);
    workspace.add_fake_tools(&["rustup"]);
    workspace.write("src/bin/a.rs", "fn main() {}");
    workspace.add("samples/a/1", "", "");
    workspace.write("data/installs", "");
    Some(workspace)
}

/// rustup has a rustc without `std`, as after Ctrl-C. The next install completes it.
fn with_half_a_toolchain(name: &str) -> Option<Workspace> {
    let (real, workspace) = (judges_rustc()?, with_fake_rustup(name)?);
    workspace.add_fake_tools(&["judges-rustc"]);
    workspace.write("data/real", real);
    let rustc = workspace.root.join(format!("data/tools/judges-rustc{}", env::consts::EXE_SUFFIX));
    for file in ["data/installed", "data/server"] {
        workspace.write(file, rustc.to_str().unwrap());
    }
    Some(workspace)
}

fn with_downloads(workspace: &Workspace, arguments: &str) -> Command {
    let mut command = workspace.xtask_with_fakes(arguments);
    for name in ["AUTO_INSTALL", "DOWNLOAD_TIMEOUT", "MAX_RETRIES"] {
        command.env_remove(format!("RUSTUP_{name}"));
    }
    command.env_remove("CARGO_NET_OFFLINE");
    command
}

fn installs(workspace: &Workspace) -> usize {
    workspace.read("data/installs").matches("toolchain install").count()
}

fn toolchain_folder() -> String {
    format!("data/rustup-home/toolchains/{}", toolchain())
}

/// Presses Ctrl-C while this workspace installs the toolchain, after `meanwhile` has run.
fn interrupt_a_download(workspace: &Workspace, meanwhile: impl FnOnce()) {
    let _ = fs::remove_file(workspace.root.join("data/server"));
    let (mut watch, before) = (with_downloads(workspace, "watch --port 0"), installs(workspace));
    let mut child = spawn_in_foreground(watch.stdout(Stdio::null()).stderr(Stdio::null()));
    wait_until(|| installs(workspace) > before);
    meanwhile();
    press_ctrl_c(&mut child);
    wait_until(|| have_ended(&workspace.read("data/id")));
}

/// Does what rustup does when it downloads or unpacks a file, a few seconds from now.
fn download_a_file_later(workspace: &Workspace) {
    std::thread::sleep(Duration::from_secs(3));
    workspace.write("data/rustup-home/tmp/file", "");
}

/// Starts an installation as the user's own rustup does, and checks that `bundle` leaves it alone.
#[track_caller]
fn leaves_the_users_installation_alone(workspace: &Workspace) {
    let _ = fs::remove_dir_all(workspace.root.join(toolchain_folder()));
    let file = toolchain_folder() + "/bin/cargo";
    workspace.write(&file, "");
    // If `bundle` does start rustup, it must not wait for the server forever.
    workspace.write("data/server", REFUSED);
    let log = workspace.read("data/installs");
    let bundle = run(&mut with_downloads(workspace, "bundle a"));
    warns_once_how_to_repair(bundle.says(UNCHECKED).omits("note:"), UNFINISHED);
    assert_eq!(workspace.read("data/installs"), log);
    assert!(workspace.has(&file));
}

#[track_caller]
fn warns_once_how_to_repair(run: &Run, cause: &str) {
    let warnings: Vec<_> = run.stderr.lines().filter(|line| line.starts_with("warning")).collect();
    let repair = format!(
        "run `rustup toolchain uninstall {0}`, and then run `rustup toolchain install {0} --",
        toolchain()
    );
    run.succeeds();
    assert!(matches!(warnings[..], [it] if it.contains(cause) && it.contains(&repair)), "{run:?}");
}

#[test]
fn the_real_rustup_knows_the_arguments() {
    if runs_if(which::which("rustup").is_ok(), "rustup is not installed") {
        let help = run(Workspace::new("real-rustup").command("rustup", &arguments()).arg("--help"));
        help.succeeds()
            .says("--profile")
            .says("minimal")
            .says("--no-self-update")
            .says("--force-non-host");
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
    workspace.write("data/rustup-home/settings.toml", "auto_install = \"disable\"\n[overrides]");
    run(&mut bundle()).succeeds().says(UNCHECKED);
    assert_eq!(installs(&workspace), 0);

    workspace.write("data/rustup-home/settings.toml", "auto_install = \"enable\"");
    let first = run(&mut bundle());
    first.says("installing rustc 1.88.0, to check").says("info: syncing").says("1.88.0 installed");
    assert_eq!(first.succeeds().says(CHECKED).stdout, "fn main() {}\n");
    for line in [
        "let best = Some(&vec![3]); println!(\"{}\", best.unwrap()[0]);",
        "fn f<T, const N: usize>(_: [T; N]) {} f::<i64, _>([1, 2]);",
        "let n = 1; let text = format_args!(\"{n}\"); print!(\"{text}\");",
        "use std::iter::chain;",
    ] {
        workspace.write("src/bin/a.rs", format!("fn main() {{ {line} }}"));
        run(&mut bundle()).exits(1).says("does not compile with rustc 1.88.0");
    }
    assert_eq!(workspace.read("data/installs"), arguments() + "; 15 s; default retries\n");
}

#[test]
fn a_failed_install_is_one_short_warning_and_is_not_repeated_for_a_day() {
    let Some(workspace) = with_fake_rustup("install-failure") else { return };
    let bundle =
        || run(with_downloads(&workspace, "bundle a").env("RUSTUP_DOWNLOAD_TIMEOUT", "90"));
    workspace.write("data/server", format!("{REFUSED}\n\nCaused by:\n    no route to host"));
    let warning = "\nwarning: cannot install rustc 1.88.0 (next attempt in a day): \
        Connection refused (os error 111)\n";
    bundle().succeeds().says(warning).omits("127.0.0.1").omits("Caused by").says(UNCHECKED);
    bundle().succeeds().omits("install ").omits("installing").says(UNCHECKED);

    let failure = workspace.root.join("target/xtask/install-1.88.0/failed");
    let yesterday = SystemTime::now() - Duration::from_secs(25 * 60 * 60);
    File::options().write(true).open(failure).unwrap().set_modified(yesterday).unwrap();
    bundle().succeeds().says(warning);
    assert_eq!(workspace.read("data/installs").matches("; 90 s;").count(), 2);
}

#[test]
fn a_toolchain_without_std_is_not_used_until_it_is_complete() {
    let Some(workspace) = with_half_a_toolchain("install-no-std") else { return };
    let xtask = |arguments| run(&mut with_downloads(&workspace, arguments));
    let cause = "can't find crate for `std`";
    workspace.write("src/bin/b.rs", "fn main() {}");
    warns_once_how_to_repair(xtask("judge a").says("1 AC"), cause);
    warns_once_how_to_repair(
        run(&mut workspace.xtask_with_fakes("bundle --all")).says(UNCHECKED),
        cause,
    );
    let mut named = with_downloads(&workspace, "bundle a");
    named.env("JUDGE_RUSTC", workspace.read("data/installed"));
    run(&mut named).exits(2).says("JUDGE_RUSTC: ").says(cause);
    assert_eq!(installs(&workspace), 0);

    xtask("bundle a").succeeds().says(CHECKED).omits("warning");
    workspace.write("data/compiles", "");
    xtask("judge a").succeeds().omits("warning");
    assert!(!workspace.read("data/compiles").contains("main.rs"), "the success was forgotten");

    // As after `rustup component remove rust-std`, and on a connection that has failed since.
    fs::remove_dir_all(workspace.root.join("data/lib")).unwrap();
    workspace.write("data/server", REFUSED);
    warns_once_how_to_repair(xtask("bundle a").says(UNCHECKED), "Connection refused");
    warns_once_how_to_repair(xtask("bundle a").says(UNCHECKED), cause);
    assert_eq!(installs(&workspace), 2);
    assert!(!workspace.read("data/installs").contains("uninstall"), "the toolchain was finished");
}

#[test]
fn the_users_unfinished_toolchain_is_left_alone_until_it_is_finished() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-users") else { return };
    leaves_the_users_installation_alone(&workspace);
    // rustup knows the toolchain before all of its files are there.
    workspace.write("data/installed", &rustc);
    leaves_the_users_installation_alone(&workspace);
    warns_once_how_to_repair(&run(&mut with_downloads(&workspace, "judge a")), UNFINISHED);

    let mut watch = with_downloads(&workspace, "watch --port 0");
    watch.stdin(Stdio::piped());
    let mut watch = Watch::start(watch);
    watch.until(UNFINISHED);
    let screen = watch.types("a");
    assert_eq!(screen.matches("rustup toolchain uninstall").count(), 1, "{screen}");

    workspace.write(&(toolchain_folder() + "/lib/rustlib/multirust-config.toml"), "");
    assert!(watch.types("a").contains("1 AC locally."));
    assert_eq!(workspace.read("data/installs"), "");
}

#[test]
fn an_interrupted_download_of_this_workspace_is_uninstalled_first() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-own") else { return };
    interrupt_a_download(&workspace, || download_a_file_later(&workspace));
    workspace.write("data/server", rustc);
    workspace.write("data/installs", "");
    let bundle = || with_downloads(&workspace, "bundle a");
    run(bundle().env("RUSTUP_AUTO_INSTALL", "0")).succeeds().says(UNCHECKED);

    let other_home = workspace.root.join("data/other-home");
    fs::create_dir_all(other_home.join("toolchains").join(toolchain())).unwrap();
    warns_once_how_to_repair(&run(bundle().env("RUSTUP_HOME", other_home)), UNFINISHED);
    assert_eq!(workspace.read("data/installs"), "");

    run(&mut bundle()).succeeds().says(CHECKED).omits("warning");
    let uninstall = format!("toolchain uninstall {}", toolchain());
    let expected = format!("{uninstall}\n{}; 15 s; default retries\n", arguments());
    assert_eq!(workspace.read("data/installs"), expected);
    leaves_the_users_installation_alone(&workspace);
}

#[test]
fn an_interrupted_download_is_left_alone_if_the_user_has_run_rustup_since() {
    let Some(workspace) = with_fake_rustup("install-continued") else { return };
    interrupt_a_download(&workspace, || {});
    download_a_file_later(&workspace);
    leaves_the_users_installation_alone(&workspace);
}

#[test]
fn an_installation_that_has_ended_gives_no_right_to_uninstall_a_later_one() {
    let Some(workspace) = with_fake_rustup("install-ended") else { return };
    let remove = || fs::remove_dir_all(workspace.root.join(toolchain_folder())).unwrap();
    for is_finished in [false, true] {
        interrupt_a_download(&workspace, || {});
        // The user completes it, or uninstalls it.
        if is_finished {
            workspace.write(&(toolchain_folder() + "/lib/rustlib/multirust-config.toml"), "");
        } else {
            remove();
        }
        run(&mut with_downloads(&workspace, "judge a")).succeeds();
        leaves_the_users_installation_alone(&workspace);
        remove();
    }

    workspace.write("data/server", REFUSED);
    run(&mut with_downloads(&workspace, "bundle a")).succeeds().says("Connection refused");
    fs::remove_file(workspace.root.join("target/xtask/install-1.88.0/failed")).unwrap();
    leaves_the_users_installation_alone(&workspace);
}

#[test]
fn a_toolchain_that_cannot_link_is_not_used_and_not_installed_again() {
    let Some(workspace) = with_half_a_toolchain("install-no-linker") else { return };
    workspace.write("data/no-linker", "");
    for _ in 0..2 {
        let bundle = run(&mut with_downloads(&workspace, "bundle a"));
        warns_once_how_to_repair(bundle.says(UNCHECKED), "linker `no-such-linker` not found");
    }
    assert_eq!(installs(&workspace), 1);
}

#[test]
fn rustup_ends_with_the_command_and_the_next_one_tries_again() {
    let Some(workspace) = with_fake_rustup("install-interrupted") else { return };
    let commands = [("bundle a", false), ("bundle a", true), ("watch --port 0", true)];
    for (count, (arguments, is_killed)) in (1..).zip(commands) {
        let mut command = with_downloads(&workspace, arguments);
        let mut child = spawn_in_foreground(command.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_until(|| installs(&workspace) == count);
        if is_killed {
            child.kill().and_then(|()| child.wait()).unwrap();
        } else {
            press_ctrl_c(&mut child);
        }
        wait_until(|| have_ended(&workspace.read("data/id")));
    }
}

#[test]
fn no_save_and_no_other_command_waits_for_the_install() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-watch") else { return };
    let mut watch = Watch::with_keyboard(with_downloads(&workspace, "watch --port 0"));
    wait_until(|| installs(&workspace) == 1);
    // rustup knows the toolchain before all of its files are there.
    workspace.write("data/installed", &rustc);
    assert!(watch.types("a").contains("1 AC locally, not checked by rustc 1.88.0."));
    let note = "another command is downloading rustc; continuing with the Clippy check";
    run(&mut with_downloads(&workspace, "bundle a")).succeeds().says(note).says(UNCHECKED);
    run(&mut with_downloads(&workspace, "bundle a --judge atcoder")).succeeds();
    assert_eq!(installs(&workspace), 1);

    workspace.write("data/server.tmp", &rustc);
    let server = workspace.root.join("data/server");
    fs::rename(server.with_extension("tmp"), server).unwrap();
    wait_until(|| !verdict::is_locked(&workspace.root.join("target/xtask/install-1.88.0")));
    assert!(watch.types("a").contains("1 AC locally."));
}
