//! Runs each solution on every pair in `samples/NAME/`, as a test called `NAME/STEM`.

mod common;
#[expect(dead_code, unused_imports, reason = "xtask uses the rest")]
#[path = "../xtask/src/samples/mod.rs"]
mod samples;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use fs_err as fs;
use itertools::Itertools;
use libtest_mimic::{Arguments, Trial};
use samples::{Case, Comparison, Settings};
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

/// A debug build may take this many times the problem's limit before it counts as stuck.
const PATIENCE: u32 = 10;
const MAX_OUTPUT: u64 = 1 << 30;

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    let folders: Vec<PathBuf> = fs::read_dir("samples")?
        .map_ok(|entry| entry.path())
        .try_collect()?;
    for folder in folders.iter().filter(|path| path.is_dir()).sorted() {
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            let failure = |error| vec![trial(name.clone(), || Err(error))];
            trials.extend(problem_trials(&name, folder).unwrap_or_else(failure));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn problem_trials(name: &str, folder: &Path) -> Result<Vec<Trial>> {
    // Cargo leaves the binary of a deleted solution in place, so look for the source.
    let sources = [
        format!("src/bin/{name}.rs"),
        format!("src/bin/{name}/main.rs"),
    ];
    ensure!(
        sources.iter().any(|source| Path::new(source).is_file()),
        "samples/{name} has no solution: add src/bin/{name}.rs or remove the folder"
    );
    let binary = common::binary(name);
    let settings = Settings::load(folder)?;
    let limit = settings.time_limit() * PATIENCE;
    let remark = if settings.compare {
        ""
    } else {
        " (output unchecked)"
    };
    let case_trial = |case: Case| {
        let binary = binary.clone();
        trial(format!("{name}/{}{remark}", case.name), move || {
            let answer = settings.compare.then(|| case.answer()).transpose()?;
            let output = run(&binary, &case.input, limit)?;
            match answer.and_then(|answer| Comparison::Exact.difference(&answer, &output)) {
                Some(difference) => bail!("{}: wrong output at {difference}", case.input.display()),
                None => Ok(()),
            }
        })
    };
    Ok(samples::cases(folder)?
        .into_iter()
        .map(case_trial)
        .collect())
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

fn run(binary: &Path, input: &Path, limit: Duration) -> Result<Vec<u8>> {
    let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
    let mut child = Command::new(binary)
        .stdin(fs::File::open(input)?.into_file())
        .stdout(stdout.reopen()?)
        .stderr(stderr.reopen()?)
        .spawn()?;
    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.wait_timeout(Duration::from_millis(50))? {
            break status;
        }
        let written = fs::metadata(&stdout)?.len() + fs::metadata(&stderr)?.len();
        if start.elapsed() > limit || written > MAX_OUTPUT {
            child.kill()?;
            child.wait()?;
            bail!("stopped after {:.1?} and {written} bytes", start.elapsed());
        }
    };
    let errors = fs::read(&stderr)?;
    let errors = String::from_utf8_lossy(&errors[errors.len().saturating_sub(2000)..]);
    ensure!(status.success(), "{status}\n{errors}");
    Ok(fs::read(&stdout)?)
}
