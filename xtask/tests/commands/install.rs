//! Installing the judge's rustc. rustup is a fake here, so nothing is downloaded.

use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use fs_err as fs;
use itertools::Itertools;

use crate::archive::contents;
use crate::common::{RUSTUP_HOME, Run, Workspace, judges_rustc, run, runs_if, wait_until};
use crate::processes::{have_ended, press_ctrl_c, spawn_in_foreground};
use crate::watch::Watch;

const CHECKED: &str = "checked by rustc 1.88.0;";
const UNCHECKED: &str = "not by Luogu's rustc 1.88.0";
const NO_STD: &str = "can't find crate for `std`";
const OUR_HOME: &str = "data/rustup-home/grid-solvers";
const WRITTEN_LAST: &str = "lib/rustlib/multirust-config.toml";

/// The errors of rustup 1.29, with shorter paths.
const REFUSED: &str = "error: could not download file from 'http://127.0.0.1:1/a.sha256' to \
    '/tmp/a': error downloading file: error sending request for url (http://127.0.0.1:1/a.sha256): \
    client error (Connect): tcp connect error: Connection refused (os error 111)";

fn host() -> String {
    rustc_version::version_meta().unwrap().host
}

pub fn toolchain() -> String {
    format!("1.88.0-{}", host())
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

fn our_toolchain() -> String {
    format!("{OUR_HOME}/toolchains/{}", toolchain())
}

/// Installs `rustc` as `version` into `home`, and returns the toolchain's folder. It is not counted
/// in [`installs`].
pub fn install_by_hand(workspace: &Workspace, home: &str, version: &str, rustc: &str) -> String {
    let name = format!("{version}-{}", host());
    workspace.write("data/by-hand/server", rustc);
    let mut rustup = workspace.command("rustup", &format!("toolchain install {name}"));
    run(rustup.env("FAKE_RUSTUP", "data/by-hand").env("RUSTUP_HOME", home)).succeeds();
    format!("{home}/toolchains/{name}")
}

fn remove(workspace: &Workspace, folder: &str) {
    fs::remove_dir_all(workspace.root.join(folder)).unwrap();
}

/// The names in a folder of our rustup home, with spaces between them.
fn names_in(workspace: &Workspace, folder: &str) -> String {
    let paths = verdict::entries(&workspace.root.join(OUR_HOME).join(folder));
    paths.iter().map(|path| path.file_name().unwrap().display()).join(" ")
}

fn remove_std(workspace: &Workspace, toolchain: &str) {
    remove(workspace, &format!("{toolchain}/lib/rustlib/{}", host()));
}

#[track_caller]
fn only_warning(run: &Run) -> &str {
    let warnings: Vec<_> = run.stderr.lines().filter(|line| line.starts_with("warning")).collect();
    assert_eq!(warnings.len(), 1, "{run:?}");
    run.succeeds();
    warnings[0]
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
    assert!(!workspace.has(OUR_HOME));

    workspace.write("data/rustup-home/settings.toml", "auto_install = \"enable\"");
    let first = run(&mut bundle());
    first.says(&format!("installing rustc 1.88.0 into {OUR_HOME}, to check"));
    first.says("info: syncing").says("1.88.0 installed").omits("default toolchain");
    assert_eq!(first.succeeds().says(CHECKED).stdout, "fn main() {}\n");
    let users_home = verdict::entries(&workspace.root.join(RUSTUP_HOME));
    assert_eq!(users_home.len(), 2, "more than our folder and the settings: {users_home:?}");

    // As `cargo clean` does.
    remove(&workspace, "target");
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
    File::options().write(true).open(&failure).unwrap().set_modified(yesterday).unwrap();
    bundle().succeeds().says(warning);
    assert_eq!(workspace.read("data/installs").matches("; 90 s;").count(), 2);

    fs::remove_file(failure).unwrap();
    workspace.write("data/server", "");
    assert!(only_warning(&bundle()).ends_with("without finishing the installation"));
}

#[test]
fn a_failed_install_deletes_its_own_files_and_no_others() {
    let Some(workspace) = with_fake_rustup("install-clean-up") else { return };
    #[cfg(unix)]
    {
        for folder in [RUSTUP_HOME, "data/disk"] {
            fs::create_dir_all(workspace.root.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink("../disk", workspace.root.join(OUR_HOME)).unwrap();
    }
    let other = install_by_hand(&workspace, OUR_HOME, "1.89.0", "rustc");
    workspace.write(&format!("{OUR_HOME}/notes.txt"), "mine");
    for name in ["downloads/a", "settings.toml", "tmp/a"] {
        workspace.write(&format!("{RUSTUP_HOME}/{name}"), "mine");
    }
    let kept = format!(
        "{other} {OUR_HOME}/notes.txt {RUSTUP_HOME}/downloads {RUSTUP_HOME}/settings.toml \
         {RUSTUP_HOME}/tmp"
    );
    let before = contents(&workspace, &kept);

    for (answer, cause) in [(REFUSED, "Connection refused"), ("", "without finishing")] {
        workspace.write("data/server", answer);
        assert!(only_warning(&run(&mut with_downloads(&workspace, "bundle a"))).contains(cause));
        assert_eq!(names_in(&workspace, "."), "lock notes.txt toolchains");
        assert!(!workspace.has(&our_toolchain()));
        assert!(contents(&workspace, &kept) == before);
        remove(&workspace, "target/xtask/install-1.88.0");
    }
}

#[test]
fn a_failed_deletion_hides_no_cause_and_stops_no_other_deletion() {
    let Some(workspace) = with_fake_rustup("install-cannot-delete") else { return };
    // Even root cannot delete a file as a folder, or a folder as a file.
    workspace.write(&format!("{OUR_HOME}/tmp"), "");
    workspace.write(&format!("{OUR_HOME}/settings.toml/a"), "");
    workspace.write("data/server", REFUSED);
    let bundle = run(&mut with_downloads(&workspace, "bundle a"));
    assert!(only_warning(&bundle).ends_with("Connection refused (os error 111)"));
    assert_eq!(names_in(&workspace, "."), "lock settings.toml tmp toolchains");
    assert!(!workspace.has(&our_toolchain()));
}

#[test]
fn empty_settings_from_a_full_disk_do_not_stop_an_install() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-empty-settings") else { return };
    workspace.write(&format!("{OUR_HOME}/settings.toml"), "");
    workspace.write("data/server", rustc);
    run(&mut with_downloads(&workspace, "bundle a")).succeeds().says(CHECKED).omits("warning");
}

#[test]
fn a_finished_toolchain_is_kept_and_used_even_if_rustup_then_fails() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-late-error") else { return };
    workspace.write("data/server", rustc);
    workspace.write("data/late-error", "");
    run(&mut with_downloads(&workspace, "bundle a")).succeeds().says(CHECKED).omits("warning");
    assert_eq!(names_in(&workspace, "."), "lock toolchains");
}

#[test]
fn a_folder_that_cannot_be_created_is_one_warning() {
    let Some(workspace) = with_fake_rustup("install-no-folder") else { return };
    workspace.write(OUR_HOME, "a file");
    workspace.write("src/bin/b.rs", "fn main() {}");
    let bundle = run(&mut with_downloads(&workspace, "bundle --all"));
    let warning = only_warning(bundle.omits("installing"));
    assert!(warning.contains("cannot install") && warning.contains("grid-solvers"), "{warning}");
    assert!(workspace.has("target/submit/a.rs") && workspace.has("target/submit/b.rs"));
}

#[test]
fn an_empty_or_relative_rustup_home_means_what_it_does_to_rustup() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-home") else { return };
    workspace.write("data/server", rustc);
    for (value, home) in [("", "data/user/.rustup"), ("data/relative", "data/relative")] {
        let mut bundle = with_downloads(&workspace, "bundle a");
        bundle.envs(["HOME", "USERPROFILE"].map(|name| (name, workspace.root.join("data/user"))));
        run(bundle.env("RUSTUP_HOME", value)).succeeds().says(CHECKED);
        assert!(workspace.has(&format!("{home}/grid-solvers/toolchains")));
    }
}

#[test]
fn the_users_toolchain_is_used_if_it_works_and_ours_is_missing() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-users") else { return };
    workspace.write("data/server", REFUSED);
    let bundle = || run(&mut with_downloads(&workspace, "bundle a"));
    for version in ["1.88.0", "1.88"] {
        let _ = fs::remove_dir_all(workspace.root.join(RUSTUP_HOME));
        install_by_hand(&workspace, RUSTUP_HOME, version, &rustc);
        bundle().succeeds().says(CHECKED).omits("warning");
        assert!(!workspace.has(OUR_HOME));
    }

    install_by_hand(&workspace, OUR_HOME, "1.88.0", &rustc);
    workspace.write("data/compiles", "");
    bundle().succeeds().says(CHECKED);
    let compiles = workspace.read("data/compiles");
    assert!(compiles.contains("1.88.0-") && !compiles.contains("1.88-"), "{compiles}");

    remove_std(&workspace, &our_toolchain());
    assert!(only_warning(bundle().says(CHECKED)).contains(&our_toolchain()));
}

#[test]
fn the_users_unfinished_toolchain_is_neither_used_nor_changed() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-users-unfinished") else { return };
    for version in ["1.88.0", "1.88"] {
        let folder = install_by_hand(&workspace, RUSTUP_HOME, version, &rustc);
        fs::remove_file(workspace.root.join(folder).join(WRITTEN_LAST)).unwrap();
    }
    let before = contents(&workspace, "data/rustup-home/toolchains");
    run(&mut workspace.xtask_with_fakes("bundle a")).succeeds().says(UNCHECKED).omits("warning");

    workspace.write("data/server", rustc);
    run(&mut with_downloads(&workspace, "bundle a")).succeeds().says(CHECKED).omits("warning");
    assert!(contents(&workspace, "data/rustup-home/toolchains") == before);
}

#[test]
fn the_users_broken_toolchain_is_a_warning_until_ours_is_installed() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-users-broken") else { return };
    let xtask = |arguments| run(&mut with_downloads(&workspace, arguments));
    remove_std(&workspace, &install_by_hand(&workspace, RUSTUP_HOME, "1.88", &rustc));
    let before = contents(&workspace, "data/rustup-home/toolchains");
    let advice = format!("({NO_STD}); run `rustup toolchain uninstall 1.88-{}`", host());
    assert!(only_warning(xtask("judge a").says("1 AC")).contains(&advice));

    workspace.write("data/server", REFUSED);
    assert!(only_warning(xtask("bundle a").says(UNCHECKED)).contains("Connection refused"));
    remove(&workspace, "target/xtask/install-1.88.0");
    workspace.write("data/server", rustc);
    xtask("bundle a").succeeds().says(CHECKED).omits("warning");
    assert!(contents(&workspace, "data/rustup-home/toolchains") == before);
}

#[test]
fn our_broken_toolchain_is_downloaded_again_only_after_it_is_deleted() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-broken") else { return };
    let xtask = |arguments| run(&mut with_downloads(&workspace, arguments));
    let warning = |cause| {
        let folder = our_toolchain();
        format!("rustc 1.88.0 in {folder} does not work ({cause}); delete that folder")
    };
    workspace.write("data/server", rustc);
    workspace.write("src/bin/b.rs", "fn main() {}");
    workspace.write("data/no-linker", "");
    for _ in 0..2 {
        let bundle = xtask("bundle --all");
        let expected = warning("linker `no-such-linker` not found");
        assert!(only_warning(bundle.says(UNCHECKED)).contains(&expected), "{bundle:?}");
    }
    assert_eq!(installs(&workspace), 1);

    fs::remove_file(workspace.root.join("data/no-linker")).unwrap();
    xtask("bundle a").succeeds().says(CHECKED).omits("warning");
    workspace.write("data/compiles", "");
    xtask("judge a").succeeds().omits("warning");
    assert!(!workspace.read("data/compiles").contains("main.rs"), "the success was forgotten");

    remove_std(&workspace, &our_toolchain());
    let download_of_another_version = verdict::lock(&workspace.root.join(OUR_HOME)).unwrap();
    assert!(only_warning(xtask("bundle a").omits("note:")).contains(&warning(NO_STD)));
    drop(download_of_another_version);
    let mut named = with_downloads(&workspace, "bundle a");
    named.env("JUDGE_RUSTC", format!("{}/bin/rustc{EXE_SUFFIX}", our_toolchain()));
    run(&mut named).exits(2).says("JUDGE_RUSTC: ").says(NO_STD);

    remove(&workspace, &our_toolchain());
    xtask("bundle a").succeeds().says(CHECKED).omits("warning");
    assert_eq!(installs(&workspace), 2);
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
        assert!(workspace.has(&our_toolchain()), "the next command has nothing to delete");
        assert_eq!(names_in(&workspace, "tmp"), workspace.read("data/id"));
        let download = workspace.read(&format!("{OUR_HOME}/downloads/a.partial"));
        assert_eq!(download.lines().count(), count, "the download was not resumed");
    }
    let Some(rustc) = judges_rustc() else { return };
    workspace.write("data/server", rustc);
    run(&mut with_downloads(&workspace, "bundle a")).succeeds().says(CHECKED).omits("warning");
}

#[test]
fn no_save_and_no_other_command_waits_for_the_install() {
    let Some(rustc) = judges_rustc() else { return };
    let Some(workspace) = with_fake_rustup("install-watch") else { return };
    let mut watch = Watch::with_keyboard(with_downloads(&workspace, "watch --port 0"));
    wait_until(|| installs(&workspace) == 1);
    assert!(watch.types("a").contains("1 AC locally, not checked by rustc 1.88.0."));
    let note = "another command is downloading rustc; continuing with the Clippy check";
    run(&mut with_downloads(&workspace, "bundle a")).succeeds().says(note).says(UNCHECKED);
    run(&mut with_downloads(&workspace, "bundle a --judge atcoder")).succeeds();
    assert_eq!(installs(&workspace), 1);

    let Some(other) = with_fake_rustup("install-other-workspace") else { return };
    other.write("data/server", REFUSED);
    let other_bundle = || {
        run(with_downloads(&other, "bundle a").env("RUSTUP_HOME", workspace.root.join(RUSTUP_HOME)))
    };
    other_bundle().succeeds().says(note).says(UNCHECKED);
    assert_eq!(names_in(&workspace, "."), "downloads lock settings.toml tmp toolchains");

    workspace.write("data/server.tmp", &rustc);
    let server = workspace.root.join("data/server");
    fs::rename(server.with_extension("tmp"), server).unwrap();
    wait_until(|| workspace.has(&format!("{}/{WRITTEN_LAST}", our_toolchain())));
    assert!(watch.types("a").contains("1 AC locally."));
    other_bundle().succeeds().says(CHECKED);
    assert_eq!(installs(&other), 0);
}
