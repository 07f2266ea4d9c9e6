//! Installs the judge's version of rustc with rustup. Only `bundle` and `watch` do this.

use std::io::{self, BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, SystemTime};
use std::{env, panic, thread};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use verdict::runner::{self, Runner};
use verdict::{Compiler, Profile, Project, Site, Toolchain, lock, rustup_home, try_lock};

use crate::output;

/// How many seconds rustup waits for a server that sends nothing. The user's own value wins.
const TIMEOUT: (&str, &str) = ("RUSTUP_DOWNLOAD_TIMEOUT", "15");
/// How long to wait after a failure before the next attempt.
const RETRY_DELAY: Duration = Duration::from_secs(24 * 60 * 60);
/// How often the file [`Toolchain::started`] is updated while rustup runs.
const UPDATE_INTERVAL: Duration = Duration::from_millis(100);

/// Only an installation in the foreground shows rustup's own output.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Foreground,
    Background,
}

/// Installs the judge's rustc if it is missing or does not work, and returns whether it did. If
/// rustup fails, that is only a warning, because the user's own rustc can check the file.
pub fn install(project: &Project, site: Site, mode: Mode) -> Result<bool> {
    let toolchain = Toolchain::of(project, site);
    let (version, failure) = (&toolchain.version, toolchain.folder.join("failed"));
    let failed_at = fs::metadata(&failure).and_then(|file| file.modified());
    let has_failed = failed_at.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < RETRY_DELAY));
    if has_failed || is_turned_off() || which::which("rustup").is_err() {
        return Ok(false);
    }
    let runner = Runner::start(&project.build_dir())?;
    let find_compiler = || Compiler::new(project, site, Profile::Release, runner.scratch());
    let compiler = find_compiler()?;
    if compiler.is_judges {
        return Ok(false);
    }
    let Some(_only_download) = try_lock(&project.build_dir().join("install"))? else {
        let check =
            if compiler.is_newer_than_judges { "the Clippy check" } else { "your own rustc" };
        output::note(format!("another command is downloading rustc; continuing with {check}"));
        return Ok(false);
    };
    // rustup has no lock, so a second rustup would damage an installation that is still running.
    if let Some(warning) = toolchain.unfinished_warning() {
        output::warning_once(&toolchain.name(), warning);
        return Ok(false);
    }

    let place = if mode == Mode::Background { " in the background" } else { "" };
    output::note(format!(
        "installing rustc {version}{place}, to check your files with the compiler that {} uses \
         (set RUSTUP_AUTO_INSTALL=0 to turn this off)",
        site.rules().name
    ));
    let result = install_minimal(&toolchain, mode);
    let compiler = find_compiler()?;
    if compiler.is_judges {
        return Ok(true);
    }
    fs::write(failure, "")?;
    let failed = format!("cannot install rustc {version} (next attempt in a day)");
    let repair = toolchain.how_to_repair();
    let warning = match (result.map_err(|error| error.to_string()), compiler.warning) {
        (Err(cause), None) => format!("{failed}: {cause}"),
        (Err(cause), Some(_)) => format!("{failed}: {cause}; {repair}"),
        (Ok(()), None) => format!("{failed}: the toolchain has no rustc; {repair}"),
        (Ok(()), Some(warning)) => warning,
    };
    output::warning_once(&toolchain.name(), warning);
    Ok(false)
}

fn is_turned_off() -> bool {
    let is_set = |name: &str, value: &str| env::var_os(name).is_some_and(|found| found == value);
    is_set("RUSTUP_AUTO_INSTALL", "0")
        || is_set("CARGO_NET_OFFLINE", "true")
        || auto_install_setting().is_some_and(|value| value.as_str() == Some("disable"))
}

/// What `rustup set auto-install` has stored.
fn auto_install_setting() -> Option<toml::Value> {
    let text = fs::read_to_string(rustup_home().join("settings.toml")).ok()?;
    text.parse::<toml::Table>().ok()?.remove("auto_install")
}

fn install_minimal(toolchain: &Toolchain, mode: Mode) -> Result<()> {
    let (_lock, name) = (lock(&toolchain.folder)?, &toolchain.name());
    // rustup would complete an unfinished installation with its default profile, which is large.
    if toolchain.started.exists() && toolchain.is_unfinished() {
        run_rustup(&["uninstall", name], mode)?;
    }
    let started = fs::File::create(&toolchain.started)?;
    // rustup may doubt that this host can run here, but the user's own rustc already does.
    let install = ["install", name, "--profile", "minimal", "--no-self-update", "--force-non-host"];
    thread::scope(|scope| {
        let rustup = scope.spawn(|| run_rustup(&install, mode));
        // This process may be killed at any moment, so it cannot record the time at the end.
        while !rustup.is_finished() {
            let _ = started.file().set_modified(SystemTime::now());
            thread::sleep(UPDATE_INTERVAL);
        }
        rustup.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn run_rustup(arguments: &[&str], mode: Mode) -> Result<()> {
    let mut command = runner::guarded("rustup")?;
    command.arg("toolchain").args(arguments);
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
        if error.is_none() && mode == Mode::Foreground {
            output::detail(line);
        }
    }
    let status = rustup.wait()?;
    ensure!(status.success(), error.unwrap_or(format!("rustup failed ({status})")));
    Ok(())
}

/// rustup joins the causes of an error with colons. This is the last one that has several words.
fn root_cause(error: &str) -> String {
    let mut ends = error.rmatch_indices(": ").map(|(at, colon)| &error[at + colon.len()..]);
    ends.find(|end| end.contains(' ')).unwrap_or(error).into()
}
