//! Installs the judge's version of rustc with rustup. Only `bundle` and `watch` do this.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, bail, ensure};
use fs_err as fs;
use verdict::{Project, Rules, Site, install_folder, lacks_judges_rustc, lock};

use crate::output;

/// How long the server may take to answer.
const TIMEOUT: Duration = Duration::from_secs(14);
/// How long to wait after a failure before the next attempt.
const RETRY_DELAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Whether rustup's own output is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum RustupOutput {
    Shown,
    Hidden,
}

/// Whether the judge's rustc is missing, and may be downloaded now.
pub fn is_needed(project: &Project, site: Site) -> bool {
    let is_set = |name: &str, value: &str| env::var_os(name).is_some_and(|found| found == value);
    let is_forbidden = is_set("RUSTUP_AUTO_INSTALL", "0") || is_set("CARGO_NET_OFFLINE", "true");
    !is_forbidden
        && !has_failed_recently(&install_folder(project, site))
        && which::which("rustup").is_ok()
        && lacks_judges_rustc(project, site).unwrap_or(false)
}

pub fn announce(site: Site, rustup_output: RustupOutput) {
    let Rules { name, rustc, .. } = site.rules();
    let place = if rustup_output == RustupOutput::Hidden { " in the background" } else { "" };
    output::note(format!(
        "installing rustc {rustc}{place}, to check your files with the compiler that {name} \
         uses (set RUSTUP_AUTO_INSTALL=0 to turn this off)"
    ));
}

/// Returns whether it succeeded. A failure is only a warning, because Clippy can check the file.
pub fn install(project: &Project, site: Site, rustup_output: RustupOutput) -> bool {
    let version = site.rules().rustc.to_string();
    let result = install_once(&install_folder(project, site), &version, rustup_output);
    if let Err(error) = &result {
        output::warning(format!(
            "could not install rustc {version}, and will not try again for a day: {error:#}"
        ));
    }
    result.is_ok()
}

fn install_once(folder: &Path, version: &str, rustup_output: RustupOutput) -> Result<()> {
    let _lock = lock(folder)?;
    ensure!(!has_failed_recently(folder), "another command has just tried it");
    let result = run_rustup(version, rustup_output);
    if let Err(error) = &result {
        fs::write(folder.join("failed"), format!("{error:#}"))?;
    }
    result
}

fn has_failed_recently(folder: &Path) -> bool {
    let failed_at = fs::metadata(folder.join("failed")).and_then(|file| file.modified());
    failed_at.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < RETRY_DELAY))
}

fn run_rustup(version: &str, rustup_output: RustupOutput) -> Result<()> {
    let mut command = Command::new("rustup");
    command.args(["toolchain", "install", version, "--profile", "minimal", "--no-self-update"]);
    // These end a download that stalls halfway.
    command.env("RUSTUP_DOWNLOAD_TIMEOUT", TIMEOUT.as_secs().to_string());
    command.env("RUSTUP_MAX_RETRIES", "0").env("RUST_BACKTRACE", "0");
    command.env("RUSTUP_TERM_COLOR", "never");
    // rustup draws its progress bars on stdout, which `bundle --stdout` needs for the file.
    let stdout =
        if rustup_output == RustupOutput::Shown { io::stderr().into() } else { Stdio::null() };
    let mut rustup = command.stdin(Stdio::null()).stdout(stdout).stderr(Stdio::piped()).spawn()?;

    let result = follow(stderr_lines(&mut rustup), rustup_output);
    if result.is_err() {
        rustup.kill()?;
    }
    let status = rustup.wait()?;
    let error = result?;
    ensure!(status.success(), error.unwrap_or(format!("rustup failed ({status})")));
    Ok(())
}

/// Reads rustup's messages to their end, and returns its error message if it has one.
///
/// rustup prints one line at its start, and a second one when the server has answered. From then
/// on, a slow download may be silent for a long time.
fn follow(lines: Receiver<String>, rustup_output: RustupOutput) -> Result<Option<String>> {
    let deadline = Instant::now() + TIMEOUT;
    let mut error = None;
    for count in 0.. {
        let time_left = deadline.saturating_duration_since(Instant::now());
        let line = match lines.recv_timeout(if count < 2 { time_left } else { Duration::MAX }) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => bail!("the server did not answer"),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        error = error.or(line.strip_prefix("error: ").map(String::from));
        if error.is_none() && rustup_output == RustupOutput::Shown {
            output::detail(line);
        }
    }
    Ok(error)
}

fn stderr_lines(child: &mut Child) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    if let Some(stderr) = child.stderr.take() {
        let mut lines = BufReader::new(stderr).lines().map_while(Result::ok);
        thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
    }
    receiver
}
