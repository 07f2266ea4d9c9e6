//! Finds the judge's rustc, and runs Clippy as a fallback.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use fs_err as fs;
use rustc_version::{Version, VersionMeta};

use super::{Compiler, program_in};
use crate::diagnostic::Diagnostic;
use crate::{Project, Site, is_locked};

/// The rustc that `JUDGE_RUSTC` names, or else the judge's version from rustup. `None` if that is
/// not installed, or if the user's own rustc has that version.
pub fn judges_rustc(project: &Project, site: Site) -> Result<Option<(OsString, VersionMeta)>> {
    let version_of = |program: &OsString| VersionMeta::for_command(Command::new(program));
    if let Some(program) = program_in("JUDGE_RUSTC")? {
        let failure = || format!("JUDGE_RUSTC: cannot run {}", program.display());
        let version = version_of(&program).with_context(failure)?;
        return Ok(Some((program, version)));
    }
    // A toolchain that is being installed may still lack some of its files.
    if project.has_rustc_of(site) || is_locked(&install_folder(project, site)) {
        return Ok(None);
    }
    let program = installed(&site.rules().rustc);
    Ok(program.and_then(|program| version_of(&program).ok().map(|version| (program, version))))
}

/// Whether the checks for `site` would have to use another rustc than the judge's.
pub fn lacks_judges_rustc(project: &Project, site: Site) -> Result<bool> {
    Ok(!project.has_rustc_of(site) && judges_rustc(project, site)?.is_none())
}

/// The folder that is locked while the judge's rustc is being installed.
pub fn install_folder(project: &Project, site: Site) -> PathBuf {
    project.build_dir().join(format!("install-{}", site.rules().rustc))
}

/// rustup knows a toolchain only by the name that installed it, such as `1.88.0` or `1.88`.
fn installed(version: &Version) -> Option<OsString> {
    let ask = |name: String| {
        let mut rustup = Command::new("rustup");
        rustup.args(["which", "--toolchain", &name, "rustc"]).env("RUSTUP_AUTO_INSTALL", "0");
        // With backtraces on, a "not installed" takes ten times as long.
        rustup.env("RUST_BACKTRACE", "0");
        rustup.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()
    };
    let children = [version.to_string(), format!("{}.{}", version.major, version.minor)].map(ask);
    let answers = children.map(|child| child?.wait_with_output().ok());
    let found = answers.into_iter().flatten().find(|answer| answer.status.success())?;
    Some(String::from_utf8(found.stdout).ok()?.trim_end().into())
}

impl Compiler<'_> {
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
