//! The one path of a solution: build, run the cases, bundle, run the cases on the bundle, copy.
//!
//! Each command makes a [`Plan`] of how far to go, and gets one [`Outcome`].

mod overflow;

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Result, ensure};
use bundler::{Bundle, DebugPrints};
use verdict::runner::Runner;
use verdict::{
    Case, Compiler, Data, Examiner, Helper, Profile, Project, Rejected, Report, Settings, Solution,
    Verdict, printable, shown, write_whole,
};

use crate::options::Options;
use crate::{clipboard, output, submission, templates};

pub struct Pipeline<'a> {
    pub solution: Solution,
    pub settings: Settings,
    pub compiler: Compiler<'a>,
    pub runner: Runner,
    /// The warnings so far. Two builds of one solution may give the same one.
    warnings: RefCell<HashSet<String>>,
}

#[derive(Default)]
pub struct Plan<'a> {
    /// A folder of cases, or one input, in place of the solution's samples.
    pub data: Option<&'a Path>,
    /// Whether to skip the build against the crates.
    pub starts_at_bundle: bool,
    pub stop: Stop,
    pub verbose: bool,
    pub force: bool,
}

/// The last stage of a run.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stop {
    #[default]
    Verdicts,
    File,
    Clipboard,
}

/// What passed and what did not.
#[derive(Default)]
pub struct Outcome {
    /// Why a judge would not take the source.
    pub rejection: Option<String>,
    /// Those of the last program that ran the cases.
    pub verdicts: Vec<Verdict>,
    /// How the file was checked, if it was written.
    pub report: Option<String>,
}

impl<'a> Pipeline<'a> {
    pub fn new(project: &'a Project, solution: Solution, options: &Options) -> Result<Self> {
        let settings = options.settings(&solution)?;
        let runner = Runner::start(&project.build_dir())?;
        let compiler = Compiler::new(project, settings.site, options.profile(), runner.scratch())?;
        Ok(Self { solution, settings, compiler, runner, warnings: RefCell::default() })
    }

    pub fn run(&self, plan: &Plan) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        outcome.rejection = self.rejection(self.stages(plan, &mut outcome))?.err();
        Ok(outcome)
    }

    fn stages(&self, plan: &Plan, outcome: &mut Outcome) -> Result<()> {
        let Self { solution, compiler, .. } = self;
        let cases = self.cases(plan)?;
        self.announce_first_build();
        thread::scope(|scope| {
            let checked = scope.spawn(|| overflow::build(&solution.source, compiler));
            let mut reports = Vec::new();
            let shows_rows = plan.stop == Stop::Verdicts || !plan.starts_at_bundle;
            if shows_rows {
                let program = if plan.starts_at_bundle {
                    self.build_bundle(DebugPrints::Silent)
                } else {
                    self.build()
                };
                reports = self.assess(&program?, &cases, plan, Rows::All)?;
            }
            let may_go_on = |reports: &[Report]| plan.force || !reports.iter().any(has_failed);
            let mut file = None;
            if plan.stop != Stop::Verdicts && may_go_on(&reports) {
                let bundle = self.bundle(DebugPrints::Silent)?;
                let mut report = bundle.size()?;
                match bundle.build(compiler) {
                    Err(error) if needs_judges_platform(&error) => report += UNCHECKED,
                    program => {
                        reports = self.assess(&program?, &cases, plan, Rows::Failed)?;
                        report += &format!("\n  compiled by {compiler}; {}", describe(&reports));
                    }
                }
                file = may_go_on(&reports).then_some((bundle.text, report));
            }
            // If that build fails, so does the real one, which says why.
            if let Ok(Ok(Some(program))) = checked.join()
                && let Some(place) = overflow::find(&program, &cases, &reports, self.examiner()?)
            {
                self.warn(format!("warning: {place}"));
            }
            outcome.verdicts = reports.iter().map(|report| report.verdict).collect();
            outcome.report = file.map(|(text, report)| self.write(&text, report)).transpose()?;
            Ok(())
        })
    }

    fn write(&self, text: &str, mut report: String) -> Result<String> {
        let path = submission::path(self.compiler.project, &self.solution.name);
        write_whole(&path, text)?;
        let rules = self.settings.site.rules();
        if self.compiler.version.semver.minor > rules.rustc.minor {
            report += &format!(
                "\n  {}'s rustc {} is older and accepts less; JUDGE_RUSTC names another for the check",
                rules.name, rules.rustc
            );
        }
        report.extend(self.settings.url.iter().map(|url| format!("\n  {}", printable(url))));
        Ok(format!("{}\n  {report}", shown(&path)))
    }

    /// The last stage. The command calls it once it has shown the outcome.
    pub fn copy(&self) -> Result<()> {
        let project = self.compiler.project;
        clipboard::copy(project, &submission::path(project, &self.solution.name))
    }

    /// Separates the faults of the source from those of the tools.
    pub fn rejection<T>(&self, result: Result<T>) -> Result<Result<T, String>> {
        let error = match result {
            Ok(value) => return Ok(Ok(value)),
            Err(error) => error,
        };
        let Some(rejected) = error.downcast_ref::<Rejected>() else { return Err(error) };
        ensure!(!rejected.needs_judges_platform, "it cannot be run here\n{rejected}");
        rejected.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(Err(format!("{error:#}")))
    }

    /// The program that stands for the judge's build.
    pub fn build(&self) -> Result<PathBuf> {
        self.announce_first_build();
        let build = self.compiler.solution(&self.solution.source)?;
        build.warnings.iter().for_each(|warning| self.warn(warning));
        if build.may_reach_outside { self.build_bundle(DebugPrints::Shown) } else { Ok(build.path) }
    }

    /// A file over the size limit is still run.
    fn build_bundle(&self, prints: DebugPrints) -> Result<PathBuf> {
        let bundle = self.bundle(prints)?;
        if let Err(error) = bundle.size() {
            self.warn(format!("warning: {error}"));
        }
        bundle.build(&self.compiler)
    }

    fn bundle(&self, prints: DebugPrints) -> Result<Bundle> {
        let bundle = bundler::bundle(&self.solution.source, &self.compiler, prints)?;
        bundle.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(bundle)
    }

    /// A file can be made without samples, but a verdict cannot.
    fn cases(&self, plan: &Plan) -> Result<Vec<Case>> {
        templates::start_checks(self.compiler.project, &self.settings.check)?;
        let folder = plan.data.unwrap_or(&self.solution.folder);
        let needs_cases = plan.stop == Stop::Verdicts;
        let Data { cases, warnings } = match needs_cases || folder.exists() {
            true => verdict::cases(folder, &self.settings)?,
            false => Data::default(),
        };
        warnings.iter().for_each(|warning| self.warn(warning));
        let remedy = "add X.in with X.out or X.ans, or X.in alone for an interactor";
        ensure!(!needs_cases || !cases.is_empty(), "{} has no cases: {remedy}", shown(folder));
        Ok(cases)
    }

    /// The one loop over cases.
    fn assess(
        &self,
        program: &Path,
        cases: &[Case],
        plan: &Plan,
        rows: Rows,
    ) -> Result<Vec<Report>> {
        let Some(width) = cases.iter().map(|case| case.name.chars().count()).max() else {
            let folder = shown(&self.solution.folder);
            self.warn(format!("warning: {folder} has no samples, so the file was not run"));
            return Ok(Vec::new());
        };
        let examiner = self.examiner()?;
        let mut reports: Vec<Report> = Vec::new();
        for case in cases {
            let report = examiner.assess(program, case)?;
            let input = shown(&case.input);
            if rows == Rows::All {
                output::row(&format!("{:width$}", case.name), &report, plan.verbose)?;
            } else if has_failed(&report) {
                output::remark(format!("{} on {input}{}", report.verdict, report.details(false)));
            } else if report.verdict == Verdict::NoAnswer && plan.starts_at_bundle {
                self.warn(format!("warning: {input} has no answer, so its output went unchecked"));
            }
            // One doubt is enough, however many cases share it.
            if let Some(doubt) = &report.doubt
                && reports.iter().all(|earlier| earlier.doubt.is_none())
            {
                self.warn(format!("warning: {}: {doubt}", case.name));
            }
            reports.push(report);
        }
        Ok(reports)
    }

    pub fn examiner(&self) -> Result<Examiner<'_>> {
        let build = |source: &Path| Helper::build(source, &self.compiler);
        let mut examiner = Examiner::new(&self.runner, &self.settings, build)?;
        examiner.wants_backtraces = self.compiler.profile == Profile::Debug;
        Ok(examiner)
    }

    fn announce_first_build(&self) {
        if self.compiler.is_new() {
            let compiler = &self.compiler;
            self.warn(format!(
                "note: building the crates with {compiler}, which is needed only once"
            ));
        }
    }

    fn warn(&self, text: impl ToString) {
        if self.warnings.borrow_mut().insert(text.to_string()) {
            output::remark(text.to_string());
        }
    }
}

/// Which cases are shown.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    All,
    Failed,
}

const UNCHECKED: &str =
    "\n  UNCHECKED: it needs the judge's platform, so it was neither compiled nor run";

fn needs_judges_platform(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|rejected: &Rejected| rejected.needs_judges_platform)
}

fn has_failed(report: &Report) -> bool {
    report.verdict > Verdict::NoAnswer
}

fn describe(reports: &[Report]) -> String {
    let count = reports.iter().filter(|report| report.verdict != Verdict::NoAnswer).count();
    match reports.iter().filter(|report| has_failed(report)).count() {
        _ if reports.is_empty() => "not run".into(),
        0 if reports[0].verdict == Verdict::Unchecked => {
            format!("samples run: {count}, output unchecked (compare = false)")
        }
        0 => format!("samples passed locally: {count}"),
        failures => format!("samples FAILED: {failures} of {count}; written because of --force"),
    }
}
