//! Finds the judge's rustc, and runs Clippy as a fallback.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use rustc_version::{Version, VersionMeta};

use super::{Compiler, changed_at, hash, program_in};
use crate::diagnostic::Diagnostic;
use crate::{Project, Site, is_locked, write_atomically};

/// Only a toolchain whose installation was completed has this file.
const WRITTEN_LAST: &str = "lib/rustlib/multirust-config.toml";
/// Our rustup ends within this time after the last update of [`Toolchain::started`].
const TIME_TO_END: Duration = Duration::from_secs(2);

/// The judge's version of Rust, as a rustup toolchain.
pub struct Toolchain {
    pub version: Version,
    /// The host of the user's own rustc. rustup's default host may need a linker that is not here.
    host: String,
    /// The folder that is locked while the toolchain is being installed.
    pub folder: PathBuf,
    /// This file exists if this workspace has started an installation, and has not seen it end.
    /// Its modification time is updated as long as rustup runs.
    pub started: PathBuf,
}

impl Toolchain {
    pub fn of(project: &Project, site: Site) -> Self {
        let (version, host) = (site.rules().rustc, project.rustc.host.clone());
        let folder = project.build_dir().join(format!("install-{version}"));
        // The file must not count for the toolchain of another host or another `RUSTUP_HOME`.
        let started = folder.join(format!("started-{:x}", hash((&host, rustup_home()))));
        Self { version, host, folder, started }
    }

    pub fn name(&self) -> String {
        format!("{}-{}", self.version, self.host)
    }

    pub fn how_to_install(&self) -> String {
        format!("run `rustup toolchain install {} --profile minimal`", self.name())
    }

    /// rustup cannot always install over the files of an interrupted installation.
    pub fn how_to_repair(&self) -> String {
        let (name, install) = (self.name(), self.how_to_install());
        format!("to repair it, run `rustup toolchain uninstall {name}`, and then {install}")
    }

    pub fn is_unfinished(&self) -> bool {
        let path = rustup_home().join("toolchains").join(self.name());
        path.exists() && matches!(path.join(WRITTEN_LAST).try_exists(), Ok(false))
    }

    /// Removes [`Self::started`] if the toolchain is finished or absent, or if another rustup has
    /// downloaded something since ours ended. After that, an installation may be someone else's.
    fn forget_ended_installation(&self) {
        let modified = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
        let Some(ours) = modified(&self.started) else { return };
        // Each download by rustup creates a file in this folder.
        let has_another_run = modified(&rustup_home().join("tmp")) > Some(ours + TIME_TO_END);
        if !is_locked(&self.folder) && (!self.is_unfinished() || has_another_run) {
            let _ = fs::remove_file(&self.started);
        }
    }

    /// A warning if someone else's installation is unfinished. It may be running or interrupted.
    pub fn unfinished_warning(&self) -> Option<String> {
        let (version, repair) = (&self.version, self.how_to_repair());
        let advice = format!("if rustup is still installing it, wait; otherwise, {repair}");
        (self.is_unfinished() && !self.started.exists())
            .then(|| format!("rustc {version} is not fully installed, so it is not used; {advice}"))
    }

    /// rustup knows a toolchain only by the version that installed it, such as `1.88.0` or `1.88`.
    fn find_rustc(&self) -> Option<OsString> {
        let ask = |name: String| {
            let mut rustup = Command::new("rustup");
            rustup.args(["which", "--toolchain", &name, "rustc"]).env("RUSTUP_AUTO_INSTALL", "0");
            // With backtraces on, a "not installed" takes ten times as long.
            rustup.env("RUST_BACKTRACE", "0").output().ok().filter(|it| it.status.success())
        };
        let Version { major, minor, .. } = self.version;
        let exact = ask(self.name()).filter(|_| !self.is_unfinished());
        let found = exact.or_else(|| ask(format!("{major}.{minor}-{}", self.host)))?;
        Some(String::from_utf8(found.stdout).ok()?.trim_end().into())
    }
}

pub fn rustup_home() -> PathBuf {
    env::var_os("RUSTUP_HOME")
        .map_or(env::home_dir().unwrap_or_default().join(".rustup"), Into::into)
}

impl Compiler<'_> {
    /// Switches to the rustc that `JUDGE_RUSTC` names, or else to the judge's version from rustup.
    /// If that one does not work, this keeps the user's own rustc and sets a warning.
    pub(super) fn prefer_judges_rustc(self) -> Result<Self> {
        let toolchain = Toolchain::of(self.project, self.site);
        toolchain.forget_ended_installation();
        if let Some(program) = program_in("JUDGE_RUSTC")? {
            return self.try_rustc(&program).context("JUDGE_RUSTC");
        }
        // A toolchain that is being installed may still lack some of its files.
        if self.is_judges || is_locked(&toolchain.folder) {
            return Ok(self);
        }
        let Some(program) = toolchain.find_rustc() else {
            return Ok(Self { warning: toolchain.unfinished_warning(), ..self });
        };
        Ok(self.try_rustc(&program).unwrap_or_else(|error| {
            let (version, repair) = (&toolchain.version, toolchain.how_to_repair());
            let cause = first_error(&error.to_string());
            let warning = format!("rustc {version} does not work ({cause}); {repair}");
            Self { warning: Some(warning), ..self }
        }))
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
