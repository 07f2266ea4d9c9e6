//! `cargo xtask archive` and `cargo xtask restore`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Stdio;

use fs_err as fs;

use crate::common::{Workspace, files_under, run};
use crate::new::click;
use crate::watch::Watch;

/// The files under these folders, by their paths in the workspace.
pub fn contents(workspace: &Workspace, folders: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = folders.split(' ').flat_map(|folder| files_under(&workspace.root.join(folder)));
    let read = |file: PathBuf| {
        (file.strip_prefix(&workspace.root).unwrap().into(), fs::read(&file).unwrap())
    };
    files.map(read).collect()
}

fn with_problems(name: &str) -> Workspace {
    let workspace = Workspace::new(name);
    for name in ["cf1a", "cf1b", "cf12a", "abc177_e"] {
        workspace.write(&format!("src/bin/{name}.rs"), format!("fn main() {{}} // {name}\r\n"));
        workspace.add(&format!("samples/{name}/1"), name, "");
    }
    workspace.write("src/bin/maze/main.rs", "fn main( {");
    workspace.write("src/bin/maze/.notes", b"\xFF");
    workspace.add("samples/maze/.hidden/deep/1", "1", "2");
    workspace
}

#[test]
fn a_problem_leaves_with_its_builds_and_comes_back_whole() {
    let workspace = with_problems("archive");
    let before = contents(&workspace, "src samples");
    let host = rustc_version::version_meta().unwrap().host;
    for platform in [String::new(), format!("--target {host}")] {
        run(&mut workspace.command(env!("CARGO"), &format!("build --bin cf1a {platform}")))
            .succeeds();
    }
    workspace.xtask("bundle cf1a").succeeds();
    let is_built = |name: &str| {
        let files = files_under(&workspace.root.join("target"));
        let is_its_own = |part: &OsStr| part.to_str().unwrap().starts_with(name);
        files.iter().any(|file| file.iter().any(is_its_own))
    };
    assert!(is_built("cf1a") && is_built("libproconio"));

    workspace.xtask("archive cf1 typo").exits(2).says("no solution or contest \"typo\"");
    workspace.xtask("archive cf1").succeeds().says("Archived cf1b in archive/cf1.").omits("cf12");
    assert!(
        workspace.has("archive/cf1/src/bin/cf1a.rs")
            && workspace.has("archive/cf1/samples/cf1a/1.in")
    );
    assert!(!is_built("cf1a") && is_built("libproconio"));
    for command in ["judge cf1a", "bundle 1b", "run cf1a", "stress cf1a", "new CF1a"] {
        workspace.xtask(command).exits(2).says("`cargo xtask restore cf1");
    }
    workspace.xtask("archive").succeeds();
    assert_eq!(contents(&workspace, "src samples").len(), 1);

    workspace.write("src/bin/MAZE.rs", "mine");
    workspace.xtask("restore maze").exits(2).says("MAZE.rs already exists");
    workspace.xtask("archive MAZE").exits(2).says("already exists");
    fs::remove_file(workspace.root.join("src/bin/MAZE.rs")).unwrap();
    workspace.xtask("restore cf1 cf12a abc177 maze").succeeds();
    assert!(contents(&workspace, "src samples") == before && !workspace.has("archive"));
}

#[test]
fn a_solution_that_something_needs_stays() {
    let workspace = with_problems("archive-needed");
    workspace.write("Cargo.toml", workspace.read("Cargo.toml") + "[[bin]]\nname = 'cf1a'\n");
    workspace.write("src/main.rs", "#[path = \"bin/cf1b.rs\"] mod b;");
    workspace.xtask("archive cf1b").exits(2).says("src/main.rs needs it");
    #[cfg(unix)]
    {
        fs::os::unix::fs::symlink("cf12a", workspace.root.join("samples/link")).unwrap();
        workspace.xtask("archive cf12").exits(2).says("samples/link needs it");
    }
    workspace.xtask("archive").exits(2).says("cf1a: Cargo.toml needs it").omits("cf1b");
    assert!(workspace.has("samples/cf1a/1.in") && workspace.has("src/bin/cf1b.rs"));
    assert!(workspace.has("archive/other/src/bin/maze/main.rs"));
}

#[test]
fn a_click_restores_a_problem() {
    let workspace = Workspace::new("archive-click");
    let click = |url: &str| click(&workspace, url);
    click("https://example.com/1").succeeds();
    workspace.write("src/bin/a-sum.rs", "mine");
    workspace.xtask("archive").succeeds();
    click("https://example.com/2").succeeds().says("Created src/bin/a-sum-2.rs");
    click("https://example.com/1").succeeds().says("Restored a-sum.");
    assert_eq!(workspace.read("src/bin/a-sum.rs"), "mine");
}

#[test]
fn a_kill_loses_nothing_and_the_next_run_finishes() {
    let workspace = with_problems("archive-killed");
    for number in 0..30 {
        workspace.write(&format!("src/bin/cf2{number:02}a.rs"), "fn main() {}");
        workspace.add(&format!("samples/cf2{number:02}a/1"), "", "");
    }
    let before = contents(&workspace, "src samples");
    let watch = Watch::start(workspace.xtask_command("watch --port 0"));
    watch.until("Watching");
    let contests =
        (0..30).fold("cf1 cf12 abc177 other".into(), |all: String, n| format!("{all} cf2{n:02}"));
    let [archive, restore] = ["archive", "restore"].map(|task| format!("{task} {contests}"));

    // The one state between two renames of a problem.
    for finish in [&archive, &restore] {
        fs::create_dir_all(workspace.root.join("archive/cf1/samples")).unwrap();
        fs::rename(
            workspace.root.join("samples/cf1a"),
            workspace.root.join("archive/cf1/samples/cf1a"),
        )
        .unwrap();
        workspace.xtask(finish).succeeds();
        workspace.xtask(&restore).succeeds();
        assert!(contents(&workspace, "src samples") == before);
    }
    for (task, is_there) in [(&archive, false), (&restore, true)] {
        for name in ["cf1b", "cf205a", "cf220a"] {
            let mut child = workspace.xtask_command(task).stdout(Stdio::null()).spawn().unwrap();
            while workspace.has(&format!("samples/{name}")) != is_there
                && child.try_wait().unwrap().is_none()
            {}
            let _ = child.kill();
            child.wait().unwrap();
            assert_eq!(contents(&workspace, "src samples archive").len(), before.len());
        }
        workspace.xtask(task).succeeds();
        assert_eq!(contents(&workspace, "archive").is_empty(), is_there);
    }
    assert!(contents(&workspace, "src samples") == before);
}

#[test]
fn a_solution_stays_if_one_that_stays_needs_it() {
    let workspace = with_problems("archive-chain");
    workspace.write("Cargo.toml", workspace.read("Cargo.toml") + "[[bin]]\nname = 'cf1b'\n");
    workspace.write("src/bin/cf1b.rs", "mod cf1a;\nfn main() {}");
    workspace.xtask("archive cf1").exits(2).says("cf1a: src/bin/cf1b.rs needs it");
    assert!(workspace.has("src/bin/cf1a.rs") && !workspace.has("archive"));
}

#[test]
fn a_module_stays_and_comes_back_with_the_solution_that_needs_it() {
    let workspace = with_problems("archive-modules");
    workspace.write("src/bin/cf1b.rs", "#[path = \"cf1a.rs\"] mod a;\nfn main() {}");
    workspace.write("archive/cf1/src/bin/cf1b.rs", "another");
    workspace.xtask("archive cf1").exits(2).says("cf1a: src/bin/cf1b.rs needs it");
    fs::remove_dir_all(workspace.root.join("archive")).unwrap();
    for line in ["#[path = \"../src/bin/cf1a.rs\"] mod a;", "env!(\"CARGO_BIN_EXE_cf1a\")"] {
        workspace.write("tests/mine.rs", line);
        workspace.xtask("archive cf1").exits(2).says("cf1a: tests/mine.rs needs it");
    }
    fs::remove_dir_all(workspace.root.join("tests")).unwrap();

    workspace.xtask("archive cf1").succeeds();
    workspace.write("src/bin/cf1a.rs", "another");
    workspace.xtask("restore cf1b").exits(2).says("it needs cf1a");
    assert!(!workspace.has("src/bin/cf1b.rs"));
    fs::remove_file(workspace.root.join("src/bin/cf1a.rs")).unwrap();
    workspace.xtask("restore cf1b").succeeds().says("Restored cf1a.\nRestored cf1b.");
}

#[test]
fn a_name_may_end_in_rs() {
    let workspace = Workspace::new("archive-rs");
    workspace.write("src/bin/x.rs.rs", "first");
    workspace.write("src/bin/x.rs", "second");
    workspace.add("samples/x.rs/1", "", "");
    let before = contents(&workspace, "src samples");
    workspace.xtask("archive x.rs").succeeds();
    assert!(workspace.has("src/bin/x.rs") && !workspace.has("src/bin/x.rs.rs"));
    workspace.xtask("restore other").succeeds().says("Restored x.rs.");
    assert!(contents(&workspace, "src samples") == before);
}

/// A link to itself simulates a folder without read permission, which root could still list.
#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_listed_stops_the_move() {
    let workspace = with_problems("archive-unreadable");
    fs::create_dir_all(workspace.root.join("archive/other/src")).unwrap();
    fs::os::unix::fs::symlink("bin", workspace.root.join("archive/other/src/bin")).unwrap();
    let before = contents(&workspace, "src samples");
    for command in ["archive cf1a", "new b"] {
        workspace.xtask(command).exits(2).says("failed to read directory");
    }
    assert!(contents(&workspace, "src samples") == before);
}
