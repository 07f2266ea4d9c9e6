//! Runs each solution on every case in `samples/NAME/`, as a test called `NAME/CASE`.
//!
//! The verdicts are those of `cargo xtask judge`, on cargo's own build and with more time.

use std::fmt::Display;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, Once};

use anyhow::{Result, bail, ensure};
use fs_err as fs;
use itertools::Itertools;
use libtest_mimic::{Arguments, Completion, Trial};
use verdict::runner::{self, Runner};
use verdict::{
    Case, Check, Compiler, Grader, Helper, Level, Message, Profile, Project, Settings, Solution,
    TestData, Verdict,
};

fn main() -> Result<ExitCode> {
    runner::supervise_if_asked();
    let project = Project::outline()?;
    let mut trials = vec![trial("control".into(), a_wrong_output_fails)];
    let folders: Vec<PathBuf> =
        fs::read_dir("samples")?.map_ok(|entry| entry.path()).try_collect()?;
    for folder in folders.iter().filter(|path| path.is_dir()).sorted() {
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            let failure = |error| vec![trial(name.clone(), || Err(error))];
            trials.extend(problem_trials(&project, &name, folder).unwrap_or_else(failure));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn problem_trials(project: &Project, name: &str, folder: &Path) -> Result<Vec<Trial>> {
    // Cargo leaves the binary of a deleted solution in place, so ask for the source.
    let Some(solution) = project.solution(name) else {
        bail!("samples/{name} has no solution: add src/bin/{name}.rs or remove the folder");
    };
    let is_template = |template| project.is_template(&solution.source, template);
    if ["solution", "plain", "interactive"].into_iter().any(is_template) {
        return Ok(vec![ignored(name.into(), "the solution is still its template")]);
    }
    let settings = Settings::load(folder, None)?;
    if let Check::Interactor(interactor, _) = &settings.check
        && project.is_template(interactor, "interactor")
    {
        return Ok(vec![ignored(name.into(), "complete the interactor: it is still its template")]);
    }
    let TestData { cases, warnings } = verdict::cases(folder, &settings)?;
    warnings.iter().for_each(warn);
    if cases.is_empty() && warnings.is_empty() {
        return Ok(vec![ignored(name.into(), "it has no samples")]);
    }
    let needs_answers = matches!(settings.check, Check::Compare(_) | Check::Checker(_));
    let lacks_answer = |case: &Case| needs_answers && case.answers.is_empty();
    ensure!(
        !cases.iter().all(lacks_answer),
        "no case in samples/{name} has an answer: add X.out beside X.in, or set `compare = false`"
    );

    let remark =
        if matches!(settings.check, Check::Nothing) { " (output not checked)" } else { "" };
    let targets = project.package.targets.iter().filter(|target| target.name == name);
    let features = targets.flat_map(|target| &target.required_features).join(",");
    let case_trial = |case: Case| {
        let title = format!("{name}/{}{remark}", case.name);
        if lacks_answer(&case) {
            return ignored(title, "the input has no answer");
        }
        let (solution, settings, features) = (solution.clone(), settings.clone(), features.clone());
        trial(title, move || {
            run_case(&solution, &binary(&solution.name, &features)?, &case, &settings)
        })
    };
    Ok(cases.into_iter().map(case_trial).collect())
}

/// Cargo has just built each binary, but for one that requires features.
fn binary(name: &str, required_features: &str) -> Result<PathBuf> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    if required_features.is_empty() {
        return Ok(Path::new(env!("CARGO_BIN_EXE_grid-solvers")).with_file_name(file));
    }
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("with-features");
    let mut cargo = verdict::cargo();
    cargo.args(["build", "--bin", name, "--features", required_features]);
    verdict::build_executable(cargo.arg("--target-dir").arg(target))
}

fn warn(text: impl Display) {
    eprintln!("{}", Message::new(Level::Warning, text));
}

fn ignored(name: String, reason: &'static str) -> Trial {
    Trial::ignorable_test(name, move || Ok(Completion::ignored_with(reason)))
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

fn run_case(solution: &Solution, program: &Path, case: &Case, settings: &Settings) -> Result<()> {
    let runner = &Runner::start(env!("CARGO_TARGET_TMPDIR").as_ref())?;
    let scratch = runner.scratch().to_owned();
    let helper =
        |source: &Path| build(settings, &scratch, |compiler| Helper::build(source, compiler));
    let mut report =
        Grader::new(runner, settings, helper)?.for_unoptimised().run_case(program, case)?;
    // Unoptimised code takes more stack, so only the judge's build can tell an MLE.
    if report.verdict == Verdict::MemoryLimit {
        let program =
            build(settings, &scratch, |compiler| compiler.build_solution(&solution.source))?;
        report = Grader::new(runner, settings, helper)?.run_case(&program.path, case)?;
    }
    report.warning.iter().for_each(|warning| warn(format!("{}: {}", case.name, warning.text)));
    let (verdict, input) = (report.verdict, verdict::display_path(&case.input));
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
    static WARNED: Once = Once::new();
    let mut project = PROJECT.lock().unwrap();
    let located = project.take().map_or_else(Project::locate, Ok)?;
    let compiler =
        Compiler::new(project.insert(located), settings.site, Profile::Release, scratch)?;
    if let Some(warning) = &compiler.warning {
        WARNED.call_once(|| warn(warning));
    }
    make(&compiler)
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
    let solution = Solution::at(Path::new(""), "table-recovery");
    let outcome = run_case(&solution, &binary(&solution.name, "")?, &case, &settings);
    ensure!(outcome.is_err_and(|error| error.to_string().starts_with("WA on")), "it passed");
    Ok(())
}
