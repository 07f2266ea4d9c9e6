//! Finds the judge's rustc, and runs Clippy as a fallback.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use itertools::chain;
use rustc_version::{Version, VersionMeta};

use super::{Compiler, changed_at, hash, program_in};
use crate::diagnostic::Diagnostic;
use crate::{Project, Site, display_path, write_atomically};

/// The judge's version of Rust, as a rustup toolchain.
pub struct Toolchain {
    pub version: Version,
    /// The host of the user's own rustc. rustup's default host may need a linker that is not here.
    host: String,
}

impl Toolchain {
    pub fn of(project: &Project, site: Site) -> Self {
        Self { version: site.rules().rustc, host: project.rustc.host.clone() }
    }

    pub fn name(&self) -> String {
        format!("{}-{}", self.version, self.host)
    }

    pub fn how_to_install(&self) -> String {
        format!("run `rustup toolchain install {} --profile minimal`", self.name())
    }

    /// Where `bundle` and `watch` install it.
    pub fn folder(&self) -> PathBuf {
        our_rustup_home().join("toolchains").join(self.name())
    }

    pub fn is_finished(&self) -> bool {
        is_finished(&self.folder())
    }

    /// Our installation first, and then the user's own, which may be called `1.88.0` or `1.88`.
    fn finished_installations(&self) -> impl Iterator<Item = PathBuf> {
        let Version { major, minor, .. } = self.version;
        let names = [self.name(), format!("{major}.{minor}-{}", self.host)];
        let users = names.map(|name| users_rustup_home().join("toolchains").join(name));
        chain([self.folder()], users).filter(|folder| is_finished(folder))
    }

    fn warning_about(&self, folder: &Path, cause: &str) -> String {
        let advice = if folder == self.folder() {
            "delete that folder to allow a new download".into()
        } else {
            let name = folder.file_name().unwrap_or_default().display();
            format!("run `rustup toolchain uninstall {name}`, and install it again")
        };
        let (version, folder) = (&self.version, display_path(folder));
        format!("rustc {version} in {folder} does not work ({cause}); {advice}")
    }
}

/// rustup writes this file last, so only a complete installation has it.
fn is_finished(folder: &Path) -> bool {
    folder.join("lib/rustlib/multirust-config.toml").exists()
}

pub fn users_rustup_home() -> PathBuf {
    let named = env::var_os("RUSTUP_HOME").and_then(|folder| path::absolute(folder).ok());
    named.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".rustup"))
}

/// The rustup home into which `bundle` and `watch` install toolchains. It is separate from the
/// user's, because rustup has no lock, and two installations into one home can damage each other.
pub fn our_rustup_home() -> PathBuf {
    users_rustup_home().join("grid-solvers")
}

impl Compiler<'_> {
    /// Switches to the rustc that `JUDGE_RUSTC` names, or else to the first finished installation
    /// that works. An installation that was tried and does not work sets a warning.
    pub(super) fn prefer_judges_rustc(mut self) -> Result<Self> {
        if let Some(program) = program_in("JUDGE_RUSTC")? {
            return self.try_rustc(&program).context("JUDGE_RUSTC");
        }
        if self.is_judges {
            return Ok(self);
        }
        let toolchain = Toolchain::of(self.project, self.site);
        for folder in toolchain.finished_installations() {
            let rustc = folder.join("bin").join(format!("rustc{}", env::consts::EXE_SUFFIX));
            let cause = match self.try_rustc(&rustc.into()) {
                Ok(judges) => return Ok(Self { warning: self.warning, ..judges }),
                Err(error) => first_error(&error.to_string()),
            };
            self.warning.get_or_insert(toolchain.warning_about(&folder, &cause));
        }
        Ok(self)
    }

    /// `program` as the judge's rustc, if it can build an empty program that runs. A success is
    /// remembered until the compiler or its `std` changes.
    fn try_rustc(&self, program: &OsString) -> Result<Self> {
        let rustc = Path::new(program);
        let failure = || format!("cannot run {}", rustc.display());
        let version = VersionMeta::for_command(Command::new(rustc)).with_context(failure)?;
        let std = rustc.with_file_name("../lib/rustlib").join(&version.host).join("lib");
        let times = [rustc, &std].map(|path| changed_at(&fs::metadata(path).ok()?));
        let key = hash((program, &version.short_version_string, times));
        let success = self.project.build_dir().join(format!("working-rustc/{key:x}"));

        let own = Self::plain(self.project, self.site, &self.scratch);
        let program = program.clone();
        let judges = Self { program, version, is_judges: true, is_newer_than_judges: false, ..own };
        if !success.exists() {
            let status =
                Command::new(judges.build_submission("fn main() {}", &[])?).output()?.status;
            ensure!(status.success(), "an empty program ends with {status}");
            write_atomically(&success, "")?;
        }
        Ok(judges)
    }

    /// Clippy's warnings of each use of `std` that the judge's rustc does not have yet.
    pub fn lint_newer_std(&self, source: &Path, flags: &[String]) -> Result<Vec<Diagnostic>> {
        // The user's own clippy.toml might name another version.
        let folder = self.new_folder()?;
        fs::write(folder.join("clippy.toml"), format!("msrv = '{}'", self.site.rules().rustc))?;
        let mut command = self.command_of(self.clippy(), self.project.root());
        command.env("CLIPPY_CONF_DIR", &folder).env("CARGO_MANIFEST_DIR", self.project.root());
        command.envs(self.site.rules().variable).args(self.flags()).args(flags);
        // Only a forced warning gets past the source's own `#![allow(clippy::all)]`.
        command.args(["--cap-lints=allow", "--force-warn=clippy::incompatible_msrv"]);
        command.args(["--crate-name=main", "--emit=metadata", "--out-dir"]).arg(folder);
        self.run(command.arg(self.project.relative(source)))
    }

    fn clippy(&self) -> PathBuf {
        let name = format!("clippy-driver{}", env::consts::EXE_SUFFIX);
        let beside_rustc = Path::new(&self.program).with_file_name(&name);
        if beside_rustc.is_file() { beside_rustc } else { name.into() }
    }
}

/// The message of rustc's first error in `text`, or else the first line.
fn first_error(text: &str) -> String {
    let error = text.lines().find_map(|line| Some(line.strip_prefix("error")?.split_once(": ")?.1));
    error.or(text.lines().next()).unwrap_or_default().into()
}
