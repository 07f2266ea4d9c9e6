//! Runs `rustc` directly, with the same flags as a judge.

mod cache;
mod cargo;
mod compile_error;
mod crates;
mod inputs;
mod toolchain;
mod warnings;

use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, bail};
use fs_err as fs;
use rustc_version::VersionMeta;

use crate::diagnostic::Diagnostic;
use crate::{Project, Site, display_path, progress, runner};
pub(crate) use cache::Record;
pub use cache::delete_cached_builds;
pub use compile_error::CompileError;
pub use crates::Crates;
pub(crate) use inputs::Inputs;
pub use inputs::{changed_at, hash};
pub use toolchain::{Toolchain, our_rustup_home, users_rustup_home};

/// The flags that a backtrace needs in order to show line numbers.
const WITH_LINES: [&str; 2] = ["-Cdebuginfo=line-tables-only", "-Cstrip=none"];

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    /// With overflow checks, `debug_assert!` and backtraces.
    Debug,
    /// With overflow checks, and quick to build.
    OverflowChecks,
}

/// How much a build with overflow checks is optimised.
#[derive(Clone, Copy)]
pub enum OptLevel {
    None,
    Full,
}

impl OptLevel {
    pub fn flags_for_checks(self) -> Vec<&'static str> {
        let level = match self {
            Self::None => "-Copt-level=0",
            Self::Full => "-Copt-level=2",
        };
        [&[level, "-Ccodegen-units=1", "--cap-lints=allow"][..], &WITH_LINES].concat()
    }
}

pub struct Compiler<'a> {
    pub project: &'a Project,
    pub site: Site,
    pub version: VersionMeta,
    /// Whether this is the judge's version of rustc, or the one that `JUDGE_RUSTC` names.
    pub is_judges: bool,
    /// Whether this rustc is newer than the judge's, so that Clippy has to check the code too.
    pub is_newer_than_judges: bool,
    /// Why an installation of the judge's rustc does not work, and what to do about it.
    pub warning: Option<String>,
    program: OsString,
    pub profile: Profile,
    scratch: PathBuf,
    crates: OnceLock<Crates>,
    /// Held by the thread that builds the crates.
    build_lock: Mutex<()>,
    /// The user's own toolchain, or `None` if that is this compiler.
    local: Option<Box<Self>>,
}

/// A solution, built against the crates.
pub struct Build {
    pub path: PathBuf,
    /// Whether the build may have used local data. If so, its bundle is judged instead.
    pub may_use_local_data: bool,
    /// The compiler's warnings, one line each.
    pub warnings: Vec<String>,
    /// The files that it and the user's crates were built from.
    pub files: Vec<PathBuf>,
}

impl<'a> Compiler<'a> {
    /// The judge's rustc if it works here, or else the user's own. Its programs go to `scratch`.
    pub fn new(project: &'a Project, site: Site, profile: Profile, scratch: &Path) -> Result<Self> {
        let own = Self::plain(project, site, scratch);
        let compiler = Self::plain(project, site, scratch).prefer_judges_rustc()?;
        let is_own = compiler.program == own.program && profile == Profile::Release;
        Ok(Self { profile, local: (!is_own).then(|| own.into()), ..compiler })
    }

    fn plain(project: &'a Project, site: Site, scratch: &Path) -> Self {
        Self {
            project,
            site,
            version: project.rustc.clone(),
            is_judges: project.has_rustc_of(site),
            is_newer_than_judges: project.rustc.semver.minor > site.rules().rustc.minor,
            warning: None,
            program: crate::project::rustc(),
            profile: Profile::Release,
            scratch: scratch.into(),
            crates: OnceLock::new(),
            build_lock: Mutex::new(()),
            local: None,
        }
    }

    /// The user's own toolchain, for a release build.
    pub fn local(&self) -> &Self {
        self.local.as_deref().unwrap_or(self)
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// What the judge passes to rustc, besides the edition.
    pub fn flags(&self) -> Vec<String> {
        let rules = self.site.rules();
        let opt_level = if self.profile == Profile::OverflowChecks { 0 } else { rules.opt_level };
        let mut flags = vec![
            format!("-Copt-level={opt_level}"),
            format!("-Cdebug-assertions={}", self.profile == Profile::Debug),
            format!("-Coverflow-checks={}", self.profile != Profile::Release),
        ];
        flags.extend(rules.cfg.map(|cfg| format!("--cfg={cfg}")));
        flags
    }

    /// The project's library and its dependencies, built with the judge's flags.
    pub fn crates(&self) -> Result<&Crates> {
        let _lock = self.build_lock.lock();
        if let Some(crates) = self.crates.get() {
            return Ok(crates);
        }
        let crates = Crates::build(self)?;
        Ok(self.crates.get_or_init(|| crates))
    }

    /// Builds a solution and links it with the crates. As on a judge, the build cannot read the
    /// user's files and environment variables, unless it is a debug build.
    pub fn build_solution(&self, source: &Path) -> Result<Build> {
        let is_isolated = self.profile == Profile::Release;
        let flags: &[&str] = if is_isolated { &[] } else { &WITH_LINES };
        let (path, record) = self.with_crates(source, flags, is_isolated)?;
        let may_use_local_data = is_isolated
            && (self.crates()?.may_use_local_data || record.inputs.may_use_local_data());
        let files = [&record.inputs.files[..], &self.crates()?.own_files].concat();
        Ok(Build { path, may_use_local_data, warnings: record.warnings, files })
    }

    /// A linked build that panics where the solution or a crate overflows.
    pub fn build_solution_with_checks(&self, source: &Path) -> Result<PathBuf> {
        // Cargo builds one thing at a time, and the judge's build is the one that the user waits
        // for.
        let _ = self.crates();
        let _activity = progress::start("building with overflow checks");
        Ok(self
            .with_overflow_checks()
            .with_crates(source, &OptLevel::None.flags_for_checks(), false)?
            .0)
    }

    /// The user's own toolchain, with overflow checks.
    pub fn with_overflow_checks(&self) -> Self {
        Self {
            profile: Profile::OverflowChecks,
            ..Self::plain(self.project, self.site, &self.scratch)
        }
    }

    /// `flags` override the judge's.
    pub(crate) fn with_crates(
        &self,
        source: &Path,
        flags: &[&str],
        is_isolated: bool,
    ) -> Result<(PathBuf, Record)> {
        let crates = self.crates()?;
        let mut links = crates.links_to(crates.uses(&self.project.package.id, true));
        links.extend(flags.iter().map(|&flag| flag.into()));
        let recipe = hash((&self.version.short_version_string, &links, crates.stamp, is_isolated));
        self.cached(hash((source, self.flags(), flags)), recipe, |program| {
            let (root, source) = (self.project.root(), self.project.relative(source));
            let is_source = |file: &Path| file.extension() == Some("rs".as_ref());
            self.link(root, source, &links, program, is_isolated.then_some(&is_source))
        })
    }

    /// Builds the one file that a judge gets. `links` are the flags for the crates that it has.
    pub fn build_submission(&self, text: &str, links: &[String]) -> Result<PathBuf> {
        let folder = self.folder_with(text)?;
        let (program, source) = (executable(&folder), Path::new("main.rs"));
        let is_source = |file: &Path| file == folder.join(source);
        self.link(&folder, source, links, &program, Some(&is_source))?;
        Ok(program)
    }

    /// Type-checks `text` with no flags but these, and returns the warnings.
    pub fn check(&self, text: &str, flags: &[String]) -> Result<Vec<Diagnostic>> {
        let folder = self.folder_with(text)?;
        let mut command = self.command(&folder);
        self.run(command.args(["main.rs", "--emit=metadata"]).args(flags))
    }

    /// What `cfg` sees when building for `target`, one name or `name="value"` a line.
    pub fn cfg_of(&self, target: &str) -> Result<String> {
        let output =
            self.command(&self.scratch).args(["-O", "--print=cfg", "--target", target]).output()?;
        Ok(String::from_utf8(output.stdout)?)
    }

    /// With `may_read`, the build reads no other file and none of the user's variables.
    fn link(
        &self,
        folder: &Path,
        source: &Path,
        links: &[String],
        program: &Path,
        may_read: Option<&dyn Fn(&Path) -> bool>,
    ) -> Result<Record> {
        let mut command = self.command(folder);
        command.args(["--edition=2024", "--crate-name=main", "-Cstrip=debuginfo"]);
        command.args(self.flags()).args(self.stack_flag()).args(links).arg(source);
        command.args(["--emit=link,dep-info", "-o"]).arg(program);
        command.envs(self.site.rules().variable);
        if may_read.is_none() {
            command.env("CARGO_MANIFEST_DIR", self.project.root());
        }
        let warnings = warnings::brief(&self.run(&mut command)?);
        let inputs = Inputs::read(&program.with_extension("d"), folder)?;
        let Some(may_read) = may_read else {
            return Ok(Record { inputs, warnings });
        };
        if let Some(file) = inputs.files.iter().find(|file| !may_read(file)) {
            bail!(CompileError::new(format!(
                "{}: {}",
                display_path(file),
                compile_error::OUTSIDE_DATA
            )));
        }
        // rustc needs some of the user's variables, so only those that the source read are hidden.
        let private = inputs.private_variables(self.judges_variable());
        if !private.is_empty() {
            self.run(private.iter().fold(&mut command, Command::env_remove))?;
        }
        Ok(Record { inputs, warnings })
    }

    /// Windows and macOS read the size of the stack from the program's file.
    fn stack_flag(&self) -> Option<String> {
        let judges = self.site.rules().stack.filter(|_| self.profile != Profile::OverflowChecks);
        let size = judges.unwrap_or_else(runner::max_stack).0;
        match &self.version.host {
            host if host.ends_with("msvc") => Some(format!("-Clink-arg=/STACK:{size}")),
            host if host.contains("windows") => Some(format!("-Clink-arg=-Wl,--stack,{size}")),
            host if host.contains("apple") => Some(format!("-Clink-arg=-Wl,-stack_size,{size:#x}")),
            _ => None,
        }
    }

    fn judges_variable(&self) -> Option<&'static str> {
        self.site.rules().variable.map(|(name, _)| name)
    }

    /// An empty folder that lasts as long as the scratch folder.
    fn new_folder(&self) -> Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.scratch)?.keep())
    }

    /// A new folder with `text` in its `main.rs`.
    pub fn folder_with(&self, text: &str) -> Result<PathBuf> {
        let folder = self.new_folder()?;
        fs::write(folder.join("main.rs"), text)?;
        Ok(folder)
    }

    fn command(&self, folder: &Path) -> Command {
        self.command_of(&self.program, folder)
    }

    fn command_of(&self, program: impl AsRef<OsStr>, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(folder).arg("--error-format=json");
        // A linker that is killed leaves its files behind.
        command.env("TMPDIR", &self.scratch);
        // A judge uses a stable compiler. This setting makes a nightly compiler behave like one.
        command.env("RUSTC_BOOTSTRAP", "-1");
        // Cargo set these for the tool that is running, not for the source.
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CARGO_"))
        {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, command: &mut Command) -> Result<Vec<Diagnostic>> {
        let output = command.output().with_context(|| format!("cannot run {self}"))?;
        let lines = output.stderr.split(|&byte| byte == b'\n');
        let diagnostics = lines.flat_map(serde_json::from_slice).collect();
        if output.status.success() {
            Ok(diagnostics)
        } else {
            Err(compile_error::failure(
                diagnostics,
                self.site,
                &format!("{self} failed ({})", output.status),
                &String::from_utf8_lossy(&output.stderr),
            ))
        }
    }
}

impl Display for Compiler<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "rustc {}", self.version.semver)
    }
}

/// The program that an environment variable names, in a form that works in any folder.
pub(crate) fn program_in(variable: &str) -> Result<Option<OsString>> {
    Ok(match env::var_os(variable).filter(|name| !name.is_empty()) {
        Some(path) if Path::new(&path).components().count() > 1 => {
            Some(std::path::absolute(path)?.into())
        }
        name => name,
    })
}

fn executable(folder: &Path) -> PathBuf {
    folder.join(format!("main{}", env::consts::EXE_SUFFIX))
}
