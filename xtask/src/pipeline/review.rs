//! The step that makes the file to submit, and finds all that is wrong with it.

use std::path::PathBuf;

use anyhow::Result;
use bundler::{Bundle, DebugPrints};
use itertools::Itertools;
use verdict::{Case, Check, OptLevel, Settings, Verdict, display_path, progress};

use super::{Pipeline, Results, Rows, StepResult, build, line_ends, parallel};
use crate::gate::{Fault, Finding};

const NOT_RUN: &str = "not checked: the file was neither compiled nor run";

/// What the user has asked for.
#[derive(Clone, Copy)]
pub struct SubmitOptions {
    /// Whether the file is for the clipboard.
    pub copy: bool,
    pub force: bool,
}

#[derive(Default)]
pub struct Review {
    /// `None` if there is no file that the judge would take.
    pub file: Option<Submission>,
    pub results: Results,
    pub findings: Vec<Finding>,
}

pub struct Submission {
    pub text: String,
    /// Lines that give its size, and say what checked it.
    pub report: String,
    /// What the last line of `watch` must say about it, such as "minified to fit".
    pub remarks: Vec<String>,
}

/// The results of the three compiler runs on a bundle, which happen in parallel.
struct Builds {
    /// The judge's build.
    program: Result<PathBuf, Finding>,
    with_overflow_checks: Result<PathBuf>,
    /// Each use of something too new. It is an error if Clippy is needed and cannot run.
    too_new: Result<Vec<String>>,
}

impl Pipeline<'_> {
    pub fn review(&self, cases: &[Case], options: SubmitOptions, rows: Rows) -> Result<Review> {
        let (bundle, size) = match self.bundle_within_limit()? {
            Ok(bundle) => bundle,
            Err(finding) => return Ok(finding.into()),
        };
        let _activity = progress::start("checking the file to submit");
        let Builds { program, with_overflow_checks, too_new } = self.builds_of(&bundle)?;

        let (mut review, checks) = match program {
            Ok(program) => {
                let mut grader = self.grader()?;
                grader.wants_tokens = true;
                let results = self.run_cases(&grader, &program, cases, rows)?;
                let overflow = self.full_overflow_check(&bundle, with_overflow_checks, &results)?;
                let line_ends = line_ends::check(&grader, &self.settings, &program, &results)?;
                let checks = self.describe_checks(too_new.is_ok(), &results);
                let mut review = Review::from(results);
                review.findings.extend(check_version(too_new));
                review.findings.extend(overflow.into_iter().chain(line_ends));
                (review, checks)
            }
            Err(finding) if finding.fault == Fault::NotRun => (finding.into(), NOT_RUN.into()),
            Err(finding) => return Ok(finding.into()),
        };
        review.findings.extend(self.check_contents(&bundle));
        if options.copy {
            review.findings.extend(self.check_comparison(&review.results));
        }

        let (report, remarks) = (format!("{size}\n{checks}"), self.remarks(&bundle));
        Ok(Review { file: Some(Submission { text: bundle.text, report, remarks }), ..review })
    }

    fn builds_of(&self, bundle: &Bundle) -> Result<Builds> {
        let Self { solution, compiler, .. } = self;
        let compile = || self.catch_compile_error(self.compile(bundle));
        let find_too_new = || bundle.too_new(&solution.source, compiler);
        let compile_with_checks = || bundle.build_with_checks(compiler, OptLevel::None);
        let (program, (too_new, with_overflow_checks)) =
            parallel(compile, || parallel(find_too_new, compile_with_checks));
        Ok(Builds { program: program?, with_overflow_checks, too_new })
    }

    /// The bundle, and its size in words.
    fn bundle_within_limit(&self) -> StepResult<(Bundle, String)> {
        let bundle = self.catch_compile_error(self.bundle(DebugPrints::Silent))?;
        Ok(bundle.and_then(|bundle| match bundle.size() {
            Ok(size) => Ok((bundle, size)),
            Err(error) => Err(Finding::new(Fault::TooLarge, error)),
        }))
    }

    fn check_contents(&self, bundle: &Bundle) -> Vec<Finding> {
        let details = bundle.incompatibilities.iter();
        let mut findings = details.map(|text| Finding::new(Fault::MayDiffer, text)).collect_vec();
        let grid = bundle.has_grid_module.then_some("the grid module");
        let names = bundle.published_crates.iter().map(String::as_str).chain(grid).join(", ");
        if self.settings.forbids_others_code() && !names.is_empty() {
            findings.push(Fault::OthersCode(names).into());
        }
        findings
    }

    /// The clipboard needs a case whose output was checked, unless the user has turned that off.
    fn check_comparison(&self, results: &Results) -> Option<Finding> {
        match self.settings.check {
            Check::Nothing => None,
            _ if results.0.iter().any(|(_, report)| report.verdict != Verdict::NoAnswer) => None,
            Check::Interactor(..) => Some(Fault::NoInteractorInput.into()),
            _ if self.settings.lacks_interactor => Some(Fault::NoInteractor.into()),
            _ => Some(Fault::NothingCompared.into()),
        }
    }

    fn describe_checks(&self, has_clippy: bool, results: &Results) -> String {
        let compilers = self.describe_compilers(has_clippy);
        format!("checked by {compilers}; {}", self.describe_samples(results))
    }

    fn describe_compilers(&self, has_clippy: bool) -> String {
        let (compiler, rules) = (&self.compiler, self.compiler.site.rules());
        if compiler.is_judges {
            return compiler.to_string();
        }
        let clippy = if compiler.is_newer_than_judges && has_clippy { " and Clippy" } else { "" };
        format!("{compiler}{clippy}, not by {}'s rustc {}", rules.name, rules.rustc)
    }

    fn describe_samples(&self, results: &Results) -> String {
        match (results.count(Verdict::Accepted), results.count(Verdict::NotCompared)) {
            _ if results.0.is_empty() => {
                format!(
                    "output not checked: {} has no samples",
                    display_path(&self.solution.folder)
                )
            }
            (0, 0) if results.failures().next().is_none() => {
                "output not checked: no sample has an answer".into()
            }
            (passed, 0) => format!("samples passed locally: {passed}"),
            (_, ran) => format!("samples run: {ran}, output not compared (compare = false)"),
        }
    }

    fn remarks(&self, bundle: &Bundle) -> Vec<String> {
        let mut remarks = Vec::new();
        if bundle.is_minified {
            remarks.push("minified to fit".into());
        }
        if !self.compiler.is_judges {
            remarks.push(format!("not checked by rustc {}", self.compiler.site.rules().rustc));
        }
        remarks
    }
}

fn check_version(too_new: Result<Vec<String>>) -> Option<Finding> {
    match too_new {
        Ok(uses) => build::too_new(&uses),
        Err(_) => Some(Fault::VersionUnchecked.into()),
    }
}

impl Review {
    /// Whether the only fault is that the output differs from the answers, in a way that no key
    /// such as `tolerance` explains.
    pub fn may_have_several_answers(&self, settings: &Settings) -> bool {
        matches!(settings.check, Check::Compare(_))
            && self.results.fails_only_with(Verdict::WrongAnswer)
            && self.results.failures().any(|(_, report)| !report.has_help())
            && self.findings.len() == 1
    }
}

/// A review that a fault has stopped before there was a file.
impl From<Finding> for Review {
    fn from(finding: Finding) -> Self {
        Self { findings: vec![finding], ..Self::default() }
    }
}

/// A review of the linked build, which makes no file.
impl From<Results> for Review {
    fn from(results: Results) -> Self {
        Self { file: None, findings: results.findings(), results }
    }
}
