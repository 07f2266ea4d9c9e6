//! Installs the judge's version of rustc with rustup. Only `bundle` and `watch` do this.

use std::env;
use std::io::{self, BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use verdict::runner::{self, Runner};
use verdict::{
    Compiler, Profile, Project, Site, Toolchain, display_path, our_rustup_home, try_lock,
    users_rustup_home, write_atomically,
};

use crate::output;

/// How many seconds rustup waits for a server that sends nothing. The user's own value wins.
const TIMEOUT: (&str, &str) = ("RUSTUP_DOWNLOAD_TIMEOUT", "15");
/// How long to wait after a failure before the next attempt.
const RETRY_DELAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Only an installation in the foreground shows rustup's own output.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Foreground,
    Background,
}

/// Installs the judge's rustc if it is missing, and returns whether it has become available. A
/// failure is only a warning, because the user's own rustc can check the file.
pub fn install(project: &Project, site: Site, mode: Mode) -> Result<bool> {
    let toolchain = Toolchain::of(project, site);
    let version = &toolchain.version;
    let failure = project.build_dir().join(format!("install-{version}")).join("failed");
    let failed_at = fs::metadata(&failure).and_then(|file| file.modified());
    let has_failed = failed_at.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < RETRY_DELAY));
    if has_failed || is_turned_off() || which::which("rustup").is_err() {
        return Ok(false);
    }
    let runner = Runner::start(&project.build_dir())?;
    let compiler = Compiler::new(project, site, Profile::Release, runner.scratch())?;
    if compiler.is_judges || toolchain.is_finished() {
        return Ok(false);
    }
    download(&toolchain, &compiler, mode).or_else(|cause| {
        write_atomically(&failure, "")?;
        let warning = format!("cannot install rustc {version} (next attempt in a day): {cause}");
        output::warning_once(&toolchain.name(), warning);
        Ok(false)
    })
}

/// Returns `false` if another command, in any workspace, is downloading a toolchain.
fn download(toolchain: &Toolchain, compiler: &Compiler, mode: Mode) -> Result<bool> {
    let Some(_only_download) = try_lock(&our_rustup_home())? else {
        let check =
            if compiler.is_newer_than_judges { "the Clippy check" } else { "your own rustc" };
        output::note(format!("another command is downloading rustc; continuing with {check}"));
        return Ok(false);
    };
    // The command that had the lock before us may have just finished it.
    if toolchain.is_finished() {
        return Ok(true);
    }
    // This keeps `downloads`, so that rustup can resume an interrupted download.
    remove_leftovers(toolchain)?;
    let place = if mode == Mode::Background { " in the background" } else { "" };
    output::note(format!(
        "installing rustc {} into {}{place}, to check your files with the compiler that {} uses \
         (set RUSTUP_AUTO_INSTALL=0 to turn this off)",
        toolchain.version,
        display_path(&our_rustup_home()),
        compiler.site.rules().name
    ));
    if let Err(cause) = run_rustup(toolchain, mode) {
        // The disk may be full, so free the space. An error here must not hide rustup's cause.
        let _ = remove_leftovers(toolchain);
        let _ = fs::remove_dir_all(our_rustup_home().join("downloads"));
        // rustup can also fail after it has finished the toolchain.
        ensure!(toolchain.is_finished(), cause);
    }
    Ok(true)
}

/// Deletes what an interrupted or failed attempt leaves behind. Each entry is deleted by name,
/// because our home may be a link to a disk that has other files.
fn remove_leftovers(toolchain: &Toolchain) -> io::Result<()> {
    // Only `rustup update` empties `tmp`. A full disk leaves `settings.toml` empty, and rustup then
    // fails. Errors are ignored, because the installation may succeed without these two deletions.
    let _ = fs::remove_dir_all(our_rustup_home().join("tmp"));
    let _ = fs::remove_file(our_rustup_home().join("settings.toml"));
    // rustup would complete an unfinished installation with its default profile, which is large.
    if toolchain.folder().exists() && !toolchain.is_finished() {
        fs::remove_dir_all(toolchain.folder())?;
    }
    Ok(())
}

fn is_turned_off() -> bool {
    let is_set = |name: &str, value: &str| env::var_os(name).is_some_and(|found| found == value);
    is_set("RUSTUP_AUTO_INSTALL", "0")
        || is_set("CARGO_NET_OFFLINE", "true")
        || auto_install_setting().is_some_and(|value| value.as_str() == Some("disable"))
}

/// What `rustup set auto-install` has stored.
fn auto_install_setting() -> Option<toml::Value> {
    let text = fs::read_to_string(users_rustup_home().join("settings.toml")).ok()?;
    text.parse::<toml::Table>().ok()?.remove("auto_install")
}

fn run_rustup(toolchain: &Toolchain, mode: Mode) -> Result<()> {
    let mut command = runner::guarded("rustup")?;
    command.args(["toolchain", "install", &toolchain.name(), "--profile", "minimal"]);
    // rustup may doubt that this host can run here, but the user's own rustc already does.
    command.args(["--no-self-update", "--force-non-host"]);
    command.env("RUSTUP_HOME", our_rustup_home()).env("RUSTUP_AUTO_INSTALL", "0");
    command.env("RUSTUP_TERM_COLOR", "never").env("RUST_BACKTRACE", "0");
    command.envs(env::var_os(TIMEOUT.0).is_none().then_some(TIMEOUT));
    // rustup draws its progress bars on stdout, which `bundle --stdout` needs for the file.
    let stdout = if mode == Mode::Foreground { io::stderr().into() } else { Stdio::null() };
    let mut rustup = command.stdout(stdout).stderr(Stdio::piped()).spawn()?;
    let _guard = rustup.stdin.take();

    let mut error = None;
    let stderr = rustup.stderr.take().context("the child process has no pipe")?;
    for line in BufReader::new(stderr).lines().map_while(Result::ok) {
        error = line.strip_prefix("error: ").map(root_cause).or(error);
        // rustup sets a default only in our home, but the user would think that theirs changed.
        let is_misleading = line.contains("default toolchain set");
        if error.is_none() && !is_misleading && mode == Mode::Foreground {
            output::detail(line);
        }
    }
    let status = rustup.wait()?;
    ensure!(status.success(), error.unwrap_or(format!("rustup failed ({status})")));
    ensure!(toolchain.is_finished(), "rustup ended without finishing the installation");
    Ok(())
}

/// rustup joins the causes of an error with colons. This is the last one that has several words.
fn root_cause(error: &str) -> String {
    let mut ends = error.rmatch_indices(": ").map(|(at, colon)| &error[at + colon.len()..]);
    ends.find(|end| end.contains(' ')).unwrap_or(error).into()
}
