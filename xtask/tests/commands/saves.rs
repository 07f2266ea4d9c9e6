//! What `watch` takes for a save, and which solution it judges then.

use std::fs::File;
use std::time::SystemTime;

use fs_err as fs;

use crate::common::Workspace;
use crate::watch::Watch;

/// Each of these solutions passes.
fn watching(name: &str, solutions: &[&str], prepare: impl Fn(&Workspace)) -> (Workspace, Watch) {
    let workspace = Workspace::new(name);
    for name in solutions {
        workspace.write(&format!("src/bin/{name}.rs"), "fn main() { print!(\"1\") }");
        workspace.add(&format!("samples/{name}/1"), "", "1");
    }
    prepare(&workspace);
    let watch = Watch::with_keyboard(workspace.xtask_command("watch --port 0"));
    (workspace, watch)
}

#[track_caller]
fn has(screen: String, words: &str) -> String {
    assert!(screen.contains(words), "no {words:?} in:\n{screen}");
    screen
}

#[test]
fn a_typed_name_or_a_change_of_content_chooses_the_solution() {
    let (workspace, mut watch) = watching("saves-choice", &["cf1a", "cf1b", "cf1c"], |_| {});
    has(watch.types("b"), "cf1b for Luogu is in");

    let old = File::options().write(true).open(workspace.root.join("src/bin/cf1a.rs")).unwrap();
    old.set_modified(SystemTime::now()).unwrap();
    old.set_permissions(old.metadata().unwrap().permissions()).unwrap();
    assert!(!has(watch.types(""), "cf1b for Luogu is in").contains("cf1a"));
}

#[cfg(unix)]
#[test]
fn of_several_changed_solutions_only_the_current_one_is_judged() {
    let (workspace, mut watch) = watching("saves-several", &["a", "b", "c"], |_| {});
    let save = |names: &[&str], number: u8| {
        let source = format!("fn main() {{ print!(\"{number}\") }}");
        names.iter().for_each(|name| workspace.write(&format!("src/bin/{name}.rs"), &source));
    };
    watch.types("b");
    watch.while_paused(|| save(&["a", "b", "c"], 2));
    has(has(watch.screen(), "were not judged: a, c"), "b for Luogu has 1 WA");
    watch.while_paused(|| save(&["a", "c"], 3));
    has(watch.screen(), "Not copied: a, c changed at the same time");
    has(watch.types(""), "b for Luogu has 1 WA");
}

#[test]
fn every_input_of_the_build_is_watched() {
    let (workspace, mut watch) = watching("saves-inputs", &["a"], |workspace| {
        workspace.write("data/module.rs", "pub const N: u8 = 1;");
        let source =
            "#[path = \"../../data/module.rs\"] mod m;\nfn main() { print!(\"{}\", m::N) }";
        workspace.write("src/bin/a.rs", source);
    });
    has(watch.types("a"), "1 AC");
    workspace.write("data/module.rs", "pub const N: u8 = 2;");
    has(watch.screen(), "1 WA");

    workspace.declare("dependencies", "late = { path = 'data/late' }");
    workspace.write("src/bin/a.rs", "fn main() { print!(\"{}\", late::N) }");
    watch.until("could not be judged");
    workspace.write("data/late/Cargo.toml", "[package]\nname = 'late'\nedition = '2024'");
    for (number, verdict) in [(1, "1 AC"), (2, "1 WA"), (1, "1 AC")] {
        let _ = fs::remove_dir_all(workspace.root.join("data/late/src"));
        workspace.write("data/late/src/lib.rs", format!("pub const N: u8 = {number};"));
        watch.until(verdict);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed() {
    use fs::os::unix::fs::symlink;

    let (workspace, watch) = watching("saves-links", &["b"], |workspace| {
        workspace.write("data/elsewhere.rs", "fn main() {}");
        symlink("../../data/elsewhere.rs", workspace.root.join("src/bin/a.rs")).unwrap();
        symlink("b", workspace.root.join("samples/a")).unwrap();
    });
    workspace.write("samples/b/1.out", "2");
    has(watch.screen(), "b for Luogu has 1 WA");
    workspace.write("data/elsewhere.rs", "fn main() { print!(\"3\") }");
    has(watch.screen(), "a for Luogu has 1 WA");
    workspace.write("samples/b/1.out", "3");
    has(watch.screen(), "a for Luogu is in");
}

#[cfg(unix)]
#[test]
fn the_only_solution_that_changed_with_the_library_is_judged() {
    let (workspace, mut watch) = watching("saves-library", &["a", "b"], |_| {});
    has(watch.types("a"), "a for Luogu is in");
    watch.while_paused(|| {
        workspace.write("src/lib.rs", "pub const N: u8 = 2;");
        workspace.write("src/bin/b.rs", "fn main() { print!(\"{}\", grid_solvers::N) }");
    });
    has(watch.screen(), "b for Luogu has 1 WA");
    workspace.write("src/lib.rs", "pub const N: u8 = 1;");
    has(watch.screen(), "b for Luogu is in");
}

#[test]
fn many_saves_of_samples_end_with_a_verdict_on_the_last_state() {
    let (workspace, watch) = watching("saves-samples", &["a"], |workspace| {
        // The solution waits for this file, so each save cancels a run.
        let go = workspace.root.join("data/go");
        let wait = format!("while !std::path::Path::new({go:?}).exists() {{}}");
        workspace.write("src/bin/a.rs", format!("fn main() {{ {wait} print!(\"1\") }}"));
        workspace.write("samples/a/problem.toml", "time_limit_ms = 200000");
    });
    for file in ["2.in", "2.out", "3.in", "3.out", "generator.rs"] {
        workspace.write(&format!("samples/a/{file}"), "1");
        watch.until("a\n");
    }
    workspace.write("data/go", "");
    has(watch.screen(), "3 AC locally");
}
