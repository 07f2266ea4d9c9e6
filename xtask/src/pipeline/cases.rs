//! The step that runs a program on the cases.

use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use verdict::{
    Case, Check, Grader, Helper, Profile, Report, Severity, TestData, Verdict, display_path,
    progress,
};

use super::Pipeline;
use crate::gate::{ADD_INTERACTOR, Fault, Finding};
use crate::{output, templates};

/// Each case with its report, in the order in which they ran.
#[derive(Default)]
pub struct Results(pub Vec<(Case, Report)>);

/// How the cases are shown while they run.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    Hidden,
    Brief,
    Verbose,
}

impl Pipeline<'_> {
    /// The solution's samples. There may be none.
    pub fn samples(&self) -> Result<Vec<Case>> {
        let folder = &self.solution.folder;
        if folder.exists() { self.prepare_cases(folder) } else { Ok(Vec::new()) }
    }

    /// The cases in a folder, or the one case of a file. It is an error if there are none.
    pub fn required_cases(&self, path: &Path) -> Result<Vec<Case>> {
        let cases = self.prepare_cases(path)?;
        let help = match self.settings.check {
            _ if self.settings.lacks_interactor => ADD_INTERACTOR,
            Check::Compare(_) | Check::Checker(_) => "add an input as 1.in and its answer as 1.out",
            Check::Interactor(..) | Check::Nothing => "add an input as 1.in",
        };
        ensure!(!cases.is_empty(), "{} has no cases: {help}", display_path(path));
        Ok(cases)
    }

    /// Creates a missing checker or interactor from its template, and then finds the cases.
    fn prepare_cases(&self, path: &Path) -> Result<Vec<Case>> {
        templates::create_missing_checker(self.compiler.project, &self.settings.check)?;
        let TestData { cases, warnings } = verdict::cases(path, &self.settings)?;
        warnings.iter().for_each(|warning| self.warn(warning));
        Ok(cases)
    }

    pub fn run_cases(
        &self,
        grader: &Grader,
        program: &Path,
        cases: &[Case],
        rows: Rows,
    ) -> Result<Results> {
        let Some(width) = cases.iter().map(|case| case.name.chars().count()).max() else {
            return Ok(Results::default());
        };
        let _activity = progress::start("running the cases");
        let mut results = Results::default();
        for case in cases {
            let report = grader.run_case(program, case)?;
            if rows != Rows::Hidden {
                output::row(&format!("{:width$}", case.name), &report, rows == Rows::Verbose)?;
            }
            // One warning of each severity is enough, however many cases share it.
            if let Some(warning) = &report.warning
                && !results.has_warning(warning.severity)
            {
                self.warn(format!("{}: {}", case.name, warning.text));
            }
            results.0.push((case.clone(), report));
        }
        Ok(results)
    }

    pub fn grader(&self) -> Result<Grader<'_>> {
        let build = |source: &Path| Helper::build(source, &self.compiler);
        let mut grader = Grader::new(&self.runner, &self.settings, build)?;
        grader.wants_backtraces = self.compiler.profile == Profile::Debug;
        Ok(grader)
    }
}

impl Results {
    pub fn verdicts(&self) -> Vec<Verdict> {
        self.0.iter().map(|(_, report)| report.verdict).collect()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.0.iter().filter(|(_, report)| report.verdict == verdict).count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &(Case, Report)> {
        self.0.iter().filter(|(_, report)| has_failed(report))
    }

    /// Whether a case has failed, and every failed case has this verdict.
    pub fn fails_only_with(&self, verdict: Verdict) -> bool {
        self.failures().map(|(_, report)| report.verdict).all_equal_value() == Ok(verdict)
    }

    /// The reasons that these results give to hold a file back.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        let failed = self.failures().map(|(_, report)| report.verdict).collect_vec();
        if !failed.is_empty() {
            let counts = output::counts(&failed, |verdict| verdict.to_string());
            findings.push(Fault::Failed(counts).into());
        }
        if self.has_warning(Severity::Serious) {
            findings.push(Fault::ToleranceTooWide.into());
        }
        findings
    }

    /// For a run whose rows were hidden: shows on stderr each case that failed or differs from
    /// its answer.
    pub fn show_problems(&self) {
        let needs_a_look = |report: &Report| has_failed(report) || report.differs_from_answer();
        for (case, report) in self.0.iter().filter(|(_, report)| needs_a_look(report)) {
            let input = display_path(&case.input);
            output::detail(format!("{} on {input}{}", report.verdict, report.details(false)));
        }
    }

    fn has_warning(&self, severity: Severity) -> bool {
        self.0
            .iter()
            .flat_map(|(_, report)| &report.warning)
            .any(|warning| warning.severity == severity)
    }
}

fn has_failed(report: &Report) -> bool {
    report.verdict > Verdict::NoAnswer
}
