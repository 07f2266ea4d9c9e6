//! Bare `rustc`, called as a judge calls it.

use std::env;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, Message};
use fs_err as fs;
use itertools::Itertools;
use rustc_version::VersionMeta;

use crate::project::Project;
use crate::site::Site;

/// The crates that a solution may use.
pub const CRATES: [&str; 2] = ["proconio", "itertools"];

/// The source is at fault, not the tools: a judge would say CE.
#[derive(Debug)]
pub struct Rejected(pub String);

impl Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Rejected {}

pub struct Compiler {
    program: OsString,
    pub version: VersionMeta,
    pub flags: Vec<String>,
}

impl Compiler {
    /// The user's own toolchain.
    pub fn own(project: &Project, site: Site) -> Result<Self> {
        let program = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        Self::new(program, project, site)
    }

    /// The one that `JUDGE_RUSTC` names, or else the user's own.
    pub fn for_checks(project: &Project, site: Site) -> Result<Self> {
        match env::var_os("JUDGE_RUSTC").filter(|program| !program.is_empty()) {
            Some(program) => Self::new(program, project, site).context("JUDGE_RUSTC"),
            None => Self::own(project, site),
        }
    }

    fn new(program: OsString, project: &Project, site: Site) -> Result<Self> {
        let version = VersionMeta::for_command(Command::new(&program))
            .with_context(|| format!("cannot run {}", program.display()))?;
        let rules = site.rules();
        let opt_level = format!("-Copt-level={}", rules.opt_level);
        let mut compiler = Self {
            program,
            version,
            flags: vec!["--edition=2024".into(), opt_level],
        };
        if rules.has_crates {
            compiler.link_crates(project)?;
        }
        Ok(compiler)
    }

    fn link_crates(&mut self, project: &Project) -> Result<()> {
        let dependencies = &project.resolved(&project.package)?.deps;
        let provided = dependencies
            .iter()
            .filter(|dep| CRATES.contains(&&*dep.name));
        let packages = provided.map(|dep| format!("--package={}", dep.pkg));
        for Artifact {
            target, filenames, ..
        } in self.cargo_build(project, packages)?
        {
            if CRATES.contains(&&*target.name) {
                let flag = |file| format!("--extern={}={file}", target.name);
                self.flags.extend(filenames.iter().map(flag));
            }
        }
        let folder = self.cargo_target(project).join("release/deps");
        self.flags
            .push(format!("-Ldependency={}", folder.display()));
        Ok(())
    }

    /// `cargo build --release` with this compiler.
    pub fn cargo_build(
        &self,
        project: &Project,
        arguments: impl IntoIterator<Item = String>,
    ) -> Result<Vec<Artifact>> {
        let output = cargo()
            .args([
                "build",
                "--release",
                "--message-format=json-render-diagnostics",
            ])
            .args(arguments)
            .env("RUSTC", &self.program)
            .env("CARGO_TARGET_DIR", self.cargo_target(project))
            .output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cargo build failed:\n{errors}");
        let artifacts = Message::parse_stream(&output.stdout[..]).filter_map_ok(|m| match m {
            Message::CompilerArtifact(artifact) => Some(artifact),
            _ => None,
        });
        Ok(artifacts.try_collect()?)
    }

    /// Apart for each compiler, since one cannot link what another built.
    fn cargo_target(&self, project: &Project) -> PathBuf {
        project
            .target()
            .join(format!("xtask/rustc-{}", self.version.semver))
    }

    /// Compiles `source` into an executable in `folder`.
    pub fn build(&self, source: &str, folder: &Path) -> Result<PathBuf> {
        self.run(source, folder, &[])?;
        Ok(executable(folder))
    }

    /// Type-checks `source`, and gives the byte offset of each name that rustc calls dead.
    pub fn dead_code(&self, source: &str, folder: &Path) -> Result<Vec<usize>> {
        let diagnostics = self.run(
            source,
            folder,
            &["--emit=metadata", "--force-warn=dead_code"],
        )?;
        let dead = (diagnostics.iter())
            .filter(|warning| (warning.code.as_ref()).is_some_and(|code| code.code == "dead_code"))
            .flat_map(|warning| &warning.spans)
            .filter(|span| span.is_primary);
        Ok(dead.map(|span| span.byte_start as usize).collect())
    }

    fn run(&self, source: &str, folder: &Path, flags: &[&str]) -> Result<Vec<Diagnostic>> {
        let file = folder.join("main.rs");
        fs::write(&file, source)?;
        let output = Command::new(&self.program)
            .args(&self.flags)
            .args(flags)
            .arg("--error-format=json")
            .arg(format!("--remap-path-prefix={}=", folder.display()))
            .arg("--out-dir")
            .args([folder, &file])
            .output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics = stderr.lines().flat_map(serde_json::from_str::<Diagnostic>);
        if output.status.success() {
            return Ok(diagnostics.collect());
        }
        let errors = diagnostics.filter(|d| d.level == DiagnosticLevel::Error);
        let errors = errors.filter_map(|error| error.rendered).join("");
        ensure!(
            !errors.is_empty(),
            "{self} failed ({}): {stderr}",
            output.status
        );
        Err(Rejected(errors).into())
    }
}

impl Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "rustc {}", self.version.semver)
    }
}

/// Where [`Compiler::build`] puts its result.
pub fn executable(folder: &Path) -> PathBuf {
    folder.join(format!("main{}", env::consts::EXE_SUFFIX))
}

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
