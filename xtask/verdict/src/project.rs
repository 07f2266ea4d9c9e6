//! The workspace, as `cargo metadata` describes it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Message, Metadata, MetadataCommand, Package, Target};
use itertools::Itertools;
use rustc_version::VersionMeta;

use crate::{Site, decode, progress};

#[derive(Clone)]
pub struct Project {
    pub metadata: Metadata,
    /// The package of the solutions.
    pub package: Package,
    /// The user's own compiler.
    pub rustc: VersionMeta,
}

#[derive(Clone)]
pub struct Solution {
    pub name: String,
    pub source: PathBuf,
    /// `samples/NAME`, which need not exist.
    pub folder: PathBuf,
}

impl Solution {
    /// `src/bin/NAME.rs` and `samples/NAME` under `root`, whether or not they exist.
    pub fn at(root: &Path, name: &str) -> Self {
        Self {
            name: name.into(),
            source: root.join("src").join("bin").join(format!("{name}.rs")),
            folder: root.join("samples").join(name),
        }
    }

    /// The paths that a problem may have under `root`: its samples, its source folder and its
    /// source file.
    pub fn paths(root: &Path, name: &str) -> [PathBuf; 3] {
        let Self { source, folder, .. } = Self::at(root, name);
        [folder, source.with_file_name(name), source]
    }

    /// The name of the problem that has `path` in one of its [paths](Self::paths).
    pub fn owner_of<'a>(root: &Path, path: &'a Path) -> Option<&'a str> {
        let parts: Vec<_> = path.strip_prefix(root).ok()?.iter().map_while(OsStr::to_str).collect();
        match parts[..] {
            ["src", "bin", file] => Some(file.strip_suffix(".rs").unwrap_or(file)),
            ["src", "bin", name, ..] | ["samples", name, ..] => Some(name),
            _ => None,
        }
    }

    /// The file `src/bin/NAME.rs`, or the folder that contains `source` and its modules.
    pub fn home(source: &Path) -> &Path {
        source.parent().filter(|folder| !folder.ends_with("src/bin")).unwrap_or(source)
    }

    /// The solution with this name, if `NAME.rs` or `NAME/main.rs` exists. It does not run cargo.
    pub fn find(root: &Path, name: &str) -> Option<Self> {
        let solution = Self::at(root, name);
        let sources =
            [solution.source.clone(), solution.source.with_file_name(name).join("main.rs")];
        Some(Self { source: sources.into_iter().find(|source| source.is_file())?, ..solution })
    }
}

impl Project {
    /// The workspace around the current directory.
    pub fn locate() -> Result<Self> {
        Self::read(&mut MetadataCommand::new())
    }

    /// Like [`Self::locate`], but without the dependencies, so cargo downloads nothing. The result
    /// cannot be used to build.
    pub fn outline() -> Result<Self> {
        Self::read(MetadataCommand::new().no_deps())
    }

    fn read(command: &mut MetadataCommand) -> Result<Self> {
        let _activity =
            progress::start("waiting for cargo to read the workspace and fetch its crates");
        let rustc = VersionMeta::for_command(Command::new(rustc())).context("cannot run rustc")?;
        let metadata = command
            .other_options([format!("--filter-platform={}", rustc.host)])
            .exec()
            .context("cargo cannot read the workspace")?;
        let manifest = metadata.workspace_root.join("Cargo.toml");
        let package = metadata.packages.iter().find(|package| package.manifest_path == manifest);
        let package = package.context("the workspace has no root package")?.clone();
        Ok(Self { metadata, package, rustc })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    /// Whether the user's own rustc has the version that `site` uses.
    pub fn has_rustc_of(&self, site: Site) -> bool {
        self.rustc.semver.minor == site.rules().rustc.minor
    }

    /// Where the tools keep what they build.
    pub fn build_dir(&self) -> PathBuf {
        self.target().join("xtask")
    }

    pub fn template(&self, name: &str) -> PathBuf {
        self.root().join("xtask/templates").join(name).with_extension("rs")
    }

    /// Whether `source` is still this template. White space and `//!` lines are ignored.
    pub fn is_template(&self, source: &Path, name: &str) -> bool {
        let code = |path: &Path| {
            let text = String::from_utf8(decode(fs_err::read(path).ok()?)).ok()?;
            let lines = text.lines().filter(|line| !line.starts_with("//!"));
            Some(lines.flat_map(str::split_whitespace).join(" "))
        };
        code(source).is_some_and(|own| code(&self.template(name)) == Some(own))
    }

    /// `path` as the user would type it in the workspace's root.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.root()).unwrap_or(path)
    }

    /// Every binary in `src/bin/`.
    pub fn solutions(&self) -> Vec<Solution> {
        let solutions = self.package.targets.iter().filter_map(|target| self.solution_of(target));
        solutions.sorted_by(|a, b| a.name.cmp(&b.name)).collect()
    }

    pub fn solution(&self, name: &str) -> Option<Solution> {
        let mut targets = self.package.targets.iter().filter(|target| target.name == name);
        targets.find_map(|target| self.solution_of(target))
    }

    fn solution_of(&self, target: &Target) -> Option<Solution> {
        let is_solution =
            target.is_bin() && target.src_path.starts_with(self.root().join("src/bin"));
        let source = target.src_path.clone().into();
        is_solution.then(|| Solution { source, ..Solution::at(self.root(), &target.name) })
    }
}

/// Whether it is the user's code: this workspace, or a crate by path.
pub fn is_own(package: &Package) -> bool {
    package.source.is_none()
}

/// The cargo that started this program, if one did.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a `cargo build` of one binary, and returns the path that cargo reports for it.
pub fn build_executable(command: &mut Command) -> Result<PathBuf> {
    command.args(["--quiet", "--message-format=json-render-diagnostics"]);
    let output = command.output().context("cannot run cargo")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim_end());
    let messages = Message::parse_stream(&output.stdout[..]).flatten();
    let mut executables = messages.filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => artifact.executable,
        _ => None,
    });
    Ok(executables.next().context("cargo reported no executable")?.into())
}

/// The rustc that this cargo uses. Like cargo, it bypasses rustup's slow proxy.
pub(crate) fn rustc() -> OsString {
    let beside_cargo = || {
        let name = format!("rustc{}", env::consts::EXE_SUFFIX);
        let path = Path::new(&env::var_os("CARGO")?).with_file_name(name);
        (env::var_os("RUSTUP_TOOLCHAIN").is_some() && path.is_file()).then(|| path.into())
    };
    env::var_os("RUSTC").or_else(beside_cargo).unwrap_or_else(|| "rustc".into())
}
