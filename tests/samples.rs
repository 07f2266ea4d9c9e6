//! Runs each solution on every case in `samples/NAME/`, as a test called `NAME/CASE`.
//!
//! The verdicts are those of `cargo xtask judge`, on cargo's own build and with more time.

use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use fs_err as fs;
use itertools::Itertools;
use libtest_mimic::{Arguments, Trial};
use verdict::runner::{self, Runner};
use verdict::{Case, Check, Compiler, Examiner, Helper, Profile, Project, Settings};

fn main() -> Result<ExitCode> {
    runner::supervise_if_asked();
    let mut trials = vec![trial("control".into(), a_wrong_output_fails)];
    let folders: Vec<PathBuf> =
        fs::read_dir("samples")?.map_ok(|entry| entry.path()).try_collect()?;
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
    let sources = [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs")];
    ensure!(
        sources.iter().any(|source| Path::new(source).is_file()),
        "samples/{name} has no solution: add src/bin/{name}.rs or remove the folder"
    );
    let settings = Settings::load(folder, None)?;
    let remark = match settings.check {
        Check::Nothing => " (output unchecked)",
        _ => "",
    };
    let case_trial = |case: Case| {
        let (binary, settings) = (binary(name), settings.clone());
        trial(format!("{name}/{}{remark}", case.name), move || assess(&binary, &case, &settings))
    };
    let cases = verdict::cases(folder, &settings)?;
    Ok(cases.into_iter().map(case_trial).collect())
}

fn binary(name: &str) -> PathBuf {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    Path::new(env!("CARGO_BIN_EXE_grid-solvers")).with_file_name(file)
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

fn assess(binary: &Path, case: &Case, settings: &Settings) -> Result<()> {
    // Cases wait for each other here, so that a helper is built once.
    static PROJECT: Mutex<Option<Project>> = Mutex::new(None);
    let runner = &mut Runner::start(env!("CARGO_TARGET_TMPDIR").as_ref())?;
    let scratch = runner.scratch().to_owned();
    let build = |source: &Path| {
        let mut project = PROJECT.lock().unwrap();
        let located = project.take().map_or_else(Project::locate, Ok)?;
        let compiler =
            Compiler::new(project.insert(located), settings.site, Profile::Release, &scratch)?;
        Helper::build(source, &compiler)
    };
    let report = Examiner::new(runner, settings, build)?.for_unoptimised().assess(binary, case)?;
    let (verdict, input) = (report.verdict, verdict::shown(&case.input));
    ensure!(verdict.is_pass(), "{verdict} on {input}{}", report.details(false));
    Ok(())
}

/// Shows that the other tests here can fail.
fn a_wrong_output_fails() -> Result<()> {
    let folder = path::absolute("tests/cases/table-recovery")?;
    let case = Case {
        name: String::new(),
        input: folder.join("clean.in"),
        answers: vec![folder.join("saved-bom-crlf.out")],
    };
    let outcome = assess(&binary("table-recovery"), &case, &Settings::load(&folder, None)?);
    ensure!(outcome.is_err_and(|error| error.to_string().starts_with("WA on")), "it passed");
    Ok(())
}
