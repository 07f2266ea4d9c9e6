//! Lets `cargo run < samples/NAME/1.in` run the user's own solution NAME.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use grid_solvers::grid;
use itertools::Itertools;
use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

/// The solutions in `src/bin/`, other than the shipped ones. There is at least one.
pub struct OwnSolutions {
    root: PathBuf,
    /// The one that was saved last comes first.
    names: Vec<String>,
    shipped: Vec<String>,
}

impl OwnSolutions {
    /// `None` if there are none, or if cargo did not start this program, as when it is installed.
    pub fn find(shipped: &[&str]) -> Option<Self> {
        env::var_os("CARGO_PKG_NAME").filter(|name| name == env!("CARGO_PKG_NAME"))?;
        let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
        let paths = root.join("src/bin").read_dir().ok()?.flatten().map(|entry| entry.path());
        let newest_first = paths.sorted_by_cached_key(|path| saved_at(path)).rev();
        let names = newest_first.filter_map(|path| solution_name(&path));
        let (shipped, names): (_, Vec<_>) = names.partition(|name| shipped.contains(&&**name));
        (!names.is_empty()).then_some(Self { root, names, shipped })
    }

    /// If stdin is a file in the sample folder of one of them, this runs that solution.
    pub fn run_owner_of_stdin(&self) -> Option<ExitCode> {
        let stdin = Handle::stdin().ok()?;
        let size = stdin.as_file().metadata().ok().filter(|stdin| stdin.is_file())?.len();
        // Comparing the sizes first saves opening every file.
        let is_stdin = |file: DirEntry| {
            file.metadata().is_ok_and(|file| file.len() == size)
                && Handle::from_path(file.path()).is_ok_and(|file| file == stdin)
        };
        let has_stdin = |name: &&String| files(&self.root.join("samples").join(name)).any(is_stdin);
        let mut owners = self.names.iter().filter(has_stdin);
        let name = owners.next()?;
        if let Some(other) = owners.next().or_else(|| self.shipped.iter().find(has_stdin)) {
            grid::report(format_args!("note: running {name}; {other} has the same sample file"));
        }
        let mut cargo = Command::new(env::var_os("CARGO")?);
        cargo.args(arguments(name)).arg("--quiet");
        cargo.arg("--manifest-path").arg(self.root.join("Cargo.toml"));
        let error = hand_over(cargo);
        grid::report(format_args!("error: cannot run cargo: {error}"));
        Some(ExitCode::FAILURE)
    }

    pub fn command_for_the_last_saved(&self) -> String {
        format!("cargo {}", arguments(&self.names[0]).join(" "))
    }
}

/// For `NAME.rs`, or for a folder `NAME` with a `main.rs`. Like cargo, it skips hidden files.
fn solution_name(path: &Path) -> Option<String> {
    let file = path.file_name()?.to_str().filter(|file| !file.starts_with('.'))?;
    let name = if path.join("main.rs").is_file() { file } else { file.strip_suffix(".rs")? };
    Some(name.into())
}

fn saved_at(solution: &Path) -> Option<SystemTime> {
    let sources = files(solution).filter(|file| file.path().extension() == Some("rs".as_ref()));
    sources.filter_map(|file| file.metadata().ok()?.modified().ok()).max()
}

fn files(path: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let entries = WalkDir::new(path).follow_links(true).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file())
}

/// Cargo's arguments to run a solution with the same profile as this program. The name of this
/// program's folder shows that profile.
fn arguments(name: &str) -> Vec<String> {
    let program = env::current_exe().unwrap_or_default();
    let profile = match program.parent().and_then(|folder| folder.file_name()?.to_str()) {
        None | Some("debug") => None,
        Some("release") => Some("--release".into()),
        Some(custom) => Some(format!("--profile={custom}")),
    };
    ["run", "--bin", name].map(String::from).into_iter().chain(profile).collect()
}

/// Runs `command`, and ends with its exit code or its signal. It returns only if `command` cannot
/// be started.
fn hand_over(mut command: Command) -> std::io::Error {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
