//! Runs each solution on every case in `samples/NAME/`, as a test called `NAME/CASE`.
//!
//! The verdicts are those of `cargo xtask judge`, on cargo's own build and with more time.

use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Result, bail, ensure};
use fs_err as fs;
use itertools::Itertools;
use libtest_mimic::{Arguments, Trial};
use verdict::runner::{self, Runner};
use verdict::{
    Case, Check, Compiler, Data, Examiner, Helper, Profile, Project, Settings, Solution, Verdict,
};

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
    let Some(solution) = Solution::find(Path::new(""), name) else {
        bail!("samples/{name} has no solution: add src/bin/{name}.rs or remove the folder");
    };
    let settings = Settings::load(folder, None)?;
    let remark = match settings.check {
        Check::Nothing => " (output unchecked)",
        _ => "",
    };
    let case_trial = |case: Case| {
        let (solution, settings) = (solution.clone(), settings.clone());
        trial(format!("{name}/{}{remark}", case.name), move || assess(&solution, &case, &settings))
    };
    let Data { cases, warnings } = verdict::cases(folder, &settings)?;
    warnings.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(cases.into_iter().map(case_trial).collect())
}

fn binary(name: &str) -> PathBuf {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    Path::new(env!("CARGO_BIN_EXE_grid-solvers")).with_file_name(file)
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

fn assess(solution: &Solution, case: &Case, settings: &Settings) -> Result<()> {
    let runner = &Runner::start(env!("CARGO_TARGET_TMPDIR").as_ref())?;
    let scratch = runner.scratch().to_owned();
    let helper =
        |source: &Path| build(settings, &scratch, |compiler| Helper::build(source, compiler));
    let mut report = Examiner::new(runner, settings, helper)?
        .for_unoptimised()
        .assess(&binary(&solution.name), case)?;
    // Unoptimised code takes more stack, so only the judge's build can tell an MLE.
    if report.verdict == Verdict::MemoryLimit {
        let program = build(settings, &scratch, |compiler| compiler.solution(&solution.source))?;
        report = Examiner::new(runner, settings, helper)?.assess(&program.path, case)?;
    }
    report.doubt.iter().for_each(|doubt| eprintln!("warning: {}: {}", case.name, doubt.text));
    let (verdict, input) = (report.verdict, verdict::shown(&case.input));
    ensure!(verdict.is_pass(), "{verdict} on {input}{}", report.details(false));
    Ok(())
}

/// Cases wait for each other here, so that a program is built once.
fn build<T>(
    settings: &Settings,
    scratch: &Path,
    make: impl FnOnce(&Compiler) -> Result<T>,
) -> Result<T> {
    static PROJECT: Mutex<Option<Project>> = Mutex::new(None);
    let mut project = PROJECT.lock().unwrap();
    let located = project.take().map_or_else(Project::locate, Ok)?;
    make(&Compiler::new(project.insert(located), settings.site, Profile::Release, scratch)?)
}

/// Shows that the other tests here can fail.
fn a_wrong_output_fails() -> Result<()> {
    let folder = path::absolute("tests/cases/table-recovery")?;
    let case = Case {
        name: String::new(),
        input: folder.join("clean.in"),
        answers: vec![folder.join("saved-bom-crlf.out")],
    };
    let settings = Settings::load(&folder, None)?;
    let outcome = assess(&Solution::at(Path::new(""), "table-recovery"), &case, &settings);
    ensure!(outcome.is_err_and(|error| error.to_string().starts_with("WA on")), "it passed");
    Ok(())
}
