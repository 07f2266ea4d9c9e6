//! A scratch copy of the workspace to run xtask in.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, thread};

use fs_err as fs;
use itertools::Itertools;
use walkdir::WalkDir;

pub const PROBLEMS: [&str; 3] = ["rotated-blocks", "sudoku-ops", "table-recovery"];

/// The user's rustup home, as the commands in a [`Workspace`] see it.
pub const RUSTUP_HOME: &str = "data/rustup-home";

pub struct Workspace {
    pub root: PathBuf,
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn fixture(path: &str) -> PathBuf {
    repository().join("xtask/tests/fixtures").join(path)
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.is_file()).collect()
}

/// Copies a file or a folder.
pub fn copy(from: &Path, to: &Path) {
    for file in files_under(from) {
        let inside = file.strip_prefix(from).unwrap();
        update(&to.iter().chain(inside).collect::<PathBuf>(), &fs::read(&file).unwrap());
    }
}

/// Leaves a file alone that is right already, so that nothing is built again.
fn update(path: &Path, content: &[u8]) {
    if fs::read(path).ok().as_deref() != Some(content) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

/// The repository's manifest without its workspace and its tests. The version tells cargo the
/// workspaces apart, since they share what is built.
fn manifest(name: &str) -> toml::Table {
    let mut manifest: toml::Table =
        fs::read_to_string(repository().join("Cargo.toml")).unwrap().parse().unwrap();
    manifest.retain(|key, _| ["package", "dependencies", "features"].contains(&key));
    manifest["package"]["version"] = format!("0.1.0-{name}").into();
    manifest["package"].as_table_mut().unwrap().remove("default-run");
    manifest.extend("workspace = {}\nprofile.dev.debug = false".parse::<toml::Table>().unwrap());
    manifest
}

impl Workspace {
    /// The crates, the templates and an empty library. What was built there earlier is kept.
    pub fn new(name: &str) -> Self {
        let workspace = Self::with_own_builds(name);
        // The crates take long to build, so all workspaces share what xtask has built.
        #[cfg(unix)]
        {
            let root = &workspace.root;
            let shared = root.with_file_name("shared");
            for folder in [&shared, &root.join("target")] {
                fs::create_dir_all(folder).unwrap();
            }
            let _ = std::os::unix::fs::symlink(shared, root.join("target/xtask"));
        }
        workspace
    }

    /// Like [`Self::new`], but it shares no `target/xtask` with the other tests.
    pub fn with_own_builds(name: &str) -> Self {
        static NAMES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let is_new = NAMES.lock().unwrap().insert(name.into());
        assert!(is_new, "another test uses the workspace {name:?}");
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        for stale in ["src", "samples", "archive", "data", "target/submit"] {
            let _ = fs::remove_dir_all(root.join(stale));
        }
        let workspace = Self { root };
        workspace.take("Cargo.lock xtask/templates");
        workspace.write("Cargo.toml", manifest(name).to_string());
        workspace.write("src/lib.rs", "");
        workspace
    }

    /// The library holds the grid module, and nothing else that the user may have added.
    pub fn with_grid(name: &str) -> Self {
        let workspace = Self::new(name);
        workspace.take("src/grid.rs src/grid");
        workspace.write("src/lib.rs", "pub mod grid;\n");
        workspace
    }

    /// Copies these paths from the repository.
    pub fn take(&self, paths: &str) {
        for path in paths.split(' ') {
            copy(&repository().join(path), &self.root.join(path));
        }
    }

    pub fn take_problem(&self, name: &str) {
        self.take(&format!("src/bin/{name}.rs samples/{name}"));
    }

    /// Adds `lines` to a table of the manifest.
    pub fn declare(&self, table: &str, lines: &str) {
        let mut manifest: toml::Table = self.read("Cargo.toml").parse().unwrap();
        let table = manifest.entry(table).or_insert(toml::Table::new().into());
        table.as_table_mut().unwrap().extend(lines.parse::<toml::Table>().unwrap());
        self.write("Cargo.toml", manifest.to_string());
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        update(&self.root.join(path), content.as_ref());
    }

    /// The solution `a` does what the first line of its input says.
    pub fn with_behaviours(name: &str) -> Self {
        let workspace = Self::new(name);
        copy(&fixture("behaviours.rs"), &workspace.root.join("src/bin/a.rs"));
        workspace
    }

    pub fn add(&self, case: &str, input: &str, answer: &str) {
        self.write(&format!("{case}.in"), input);
        self.write(&format!("{case}.out"), answer);
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// `arguments` are split at spaces. The command finds the [fake tools](Self::add_fake_tools)
    /// first, and never sees the real rustup home.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let path = env::var_os("PATH").unwrap();
        // With the real toolchain's folder, rustup's proxies and its home are not needed.
        let first = [self.root.join("data/tools"), Path::new(env!("CARGO")).with_file_name("")];
        let folders = first.into_iter().chain(env::split_paths(&path));
        let mut command = Command::new(program);
        command.env("PATH", env::join_paths(folders).unwrap());
        command.env("RUSTUP_HOME", self.root.join(RUSTUP_HOME));
        command.args(arguments.split_whitespace()).current_dir(&self.root);
        command.env("CARGO_TARGET_DIR", self.root.join("target")).env("RUSTUP_AUTO_INSTALL", "0");
        command.env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
        command
    }

    pub fn xtask_command(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_xtask"), arguments)
    }

    pub fn xtask(&self, arguments: &str) -> Run {
        run(&mut self.xtask_command(arguments))
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        let mut command = self.command(env!("CARGO"), arguments);
        run(command.env("CARGO_TARGET_DIR", self.root.with_file_name("shared-cargo")))
    }

    /// What `cargo build` makes of a solution.
    pub fn cargo_build_of(&self, name: &str) -> PathBuf {
        let mut command = self.command(env!("CARGO"), &format!("build --bin {name}"));
        command.env("CARGO_TARGET_DIR", self.root.with_file_name("shared-cargo"));
        verdict::build_executable(&mut command).unwrap()
    }

    /// Builds the fixture `rustup.rs` under each of these names, for [`Self::xtask_with_fakes`].
    pub fn add_fake_tools(&self, names: &[&str]) {
        for name in names {
            let program = format!("data/tools/{name}{}", env::consts::EXE_SUFFIX);
            fs::create_dir_all(self.root.join("data/tools")).unwrap();
            let mut rustc = self.command("rustc", &format!("--edition 2024 -o {program}"));
            run(rustc.arg(fixture("rustup.rs"))).succeeds();
        }
    }

    /// The fake tools work for this command, and it does not know `JUDGE_RUSTC`.
    pub fn xtask_with_fakes(&self, arguments: &str) -> Command {
        let mut command = self.xtask_command(arguments);
        command.env("FAKE_RUSTUP", self.root.join("data")).env_remove("JUDGE_RUSTC");
        command
    }

    /// Compiles `target/submit/NAME.rs` as Luogu does, apart from xtask's own check.
    pub fn compile_bundle(&self, name: &str) -> PathBuf {
        self.compile_with(name, "-C opt-level=2")
    }

    pub fn compile_with(&self, name: &str, flags: &str) -> PathBuf {
        let rustc = env::var("JUDGE_RUSTC").unwrap_or("rustc".into());
        let flags = format!("--edition 2024 {flags} target/submit/{name}.rs --out-dir data");
        run(&mut self.command(&rustc, &flags)).succeeds();
        self.root.join("data").join(name)
    }
}

pub fn run(command: &mut Command) -> Run {
    command.output().unwrap().into()
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed().as_secs() < 200, "timed out");
        thread::sleep(Duration::from_millis(10));
    }
}

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Whether a tool that `.ci/run` installs is here. Under that script, it must be.
pub fn has_tool(name: &str) -> bool {
    let is_there = Command::new(name).arg("--version").output().is_ok();
    assert!(is_there || env::var_os("REQUIRE_TEST_TOOLS").is_none(), "{name} is not installed");
    runs_if(is_there, &format!("{name} is not installed"))
}

/// rustc 1.88.0, which `.ci/run` installs.
pub fn judges_rustc() -> Option<String> {
    let rustc = env::var("JUDGE_RUSTC").ok();
    assert!(rustc.is_some() || env::var_os("REQUIRE_TEST_TOOLS").is_none(), "no JUDGE_RUSTC");
    runs_if(rustc.is_some(), "JUDGE_RUSTC is not set");
    rustc
}

/// Returns `condition`. If it is false, this says that the test is skipped, and why.
pub fn runs_if(condition: bool, reason: &str) -> bool {
    if !condition {
        let test = thread::current().name().unwrap_or_default().to_owned();
        // The test harness would hide the output of `eprintln!`.
        let _ = writeln!(io::stderr(), "skipped all or part of {test}: {reason}");
    }
    condition
}

pub fn run_on(program: &Path, input: &Path) -> Run {
    run(Command::new(program).stdin(fs::File::open(input).unwrap().into_file()))
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        // Whether a step is slow enough to be reported depends on the machine.
        let stderr = String::from_utf8(output.stderr).unwrap();
        let is_progress = |line: &&str| line.starts_with("note: ") && line.ends_with("...\n");
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: stderr.split_inclusive('\n').filter(|line| !is_progress(line)).collect(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Each row's case and verdict, as `case=verdict`. The exit code must fit them.
    #[track_caller]
    pub fn rows(&self) -> String {
        let rows = self.stdout.lines().map(|line| line.split_whitespace().collect_vec());
        let rows = rows.filter(|words| words.get(3) == Some(&"ms")).collect_vec();
        let code = |verdict| match verdict {
            "AC" | "ran" => 0,
            "???" => 2,
            _ => 1,
        };
        self.exits(rows.iter().map(|words| code(words[1])).max().expect(&self.stderr));
        rows.iter().map(|words| words[..2].join("=")).join(" ")
    }

    #[track_caller]
    pub fn omits(&self, words: &str) -> &Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(!all.contains(words), "{words:?} in:\n{all}");
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(words), "no {words:?} in:\n{all}");
        self
    }
}
