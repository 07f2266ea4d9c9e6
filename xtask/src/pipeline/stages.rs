//! The stages in their order. Each adds the faults that it finds, and the gate has the last word.

use std::path::Path;
use std::{panic, thread};

use anyhow::{Error, Result, ensure};
use bundler::DebugPrints;
use itertools::Itertools;
use verdict::{Case, Check, Data, Rejected, Report, Verdict, shown, write_whole};

use super::overflow::{self, Search};
use super::{Outcome, Pipeline, Plan, Stop};
use crate::gate::{self, Fault};
use crate::{output, submission, templates};

struct Stages<'a> {
    pipeline: &'a Pipeline<'a>,
    plan: &'a Plan<'a>,
    cases: Vec<Case>,
    /// The reports of the last program that ran the cases.
    reports: Vec<Report>,
    faults: Vec<Fault>,
}

/// The file, before the gate.
struct Draft {
    text: String,
    report: String,
    remarks: Vec<String>,
}

/// Which cases are shown.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    All,
    Failed,
}

pub fn run(pipeline: &Pipeline, plan: &Plan) -> Result<Outcome> {
    let cases = cases(pipeline, plan)?;
    let mut stages = Stages { pipeline, plan, cases, reports: Vec::new(), faults: Vec::new() };
    let draft = match pipeline.rejection(stages.all())? {
        Ok(draft) => draft,
        Err(message) => stages.reject(Fault::Rejected, &message).map(|()| None)?,
    };
    let held_by = stages.held_by();
    let draft = draft.filter(|_| held_by.is_none());
    if let Some(Draft { text, .. }) = &draft {
        write_whole(&submission::path(pipeline.compiler.project, &pipeline.solution.name), text)?;
    }
    Ok(Outcome {
        verdicts: stages.verdicts(),
        faults: stages.faults,
        held_by,
        remarks: draft.iter().flat_map(|draft| draft.remarks.clone()).collect(),
        report: draft.map(|draft| draft.report),
    })
}

/// A file can be made without samples, but a verdict cannot.
fn cases(pipeline: &Pipeline, plan: &Plan) -> Result<Vec<Case>> {
    let Pipeline { solution, settings, compiler, .. } = pipeline;
    templates::start_checks(compiler.project, &settings.check)?;
    let folder = plan.data.unwrap_or(&solution.folder);
    let needs_cases = plan.stop == Stop::Verdicts;
    let Data { cases, warnings } = match needs_cases || folder.exists() {
        true => verdict::cases(folder, settings)?,
        false => Data::default(),
    };
    warnings.iter().for_each(|warning| pipeline.warn(warning));
    let remedy = "add X.in with X.out or X.ans, or X.in alone for an interactor";
    ensure!(!needs_cases || !cases.is_empty(), "{} has no cases: {remedy}", shown(folder));
    Ok(cases)
}

impl Stages<'_> {
    fn all(&mut self) -> Result<Option<Draft>> {
        let Pipeline { solution, compiler, .. } = self.pipeline;
        self.pipeline.announce_first_build();
        let build_checked = || overflow::build(&solution.source, compiler);
        // The build with overflow checks runs beside the last stage, so it delays no earlier one.
        let (draft, checked) = if self.plan.stop == Stop::Verdicts {
            together(|| self.judge().map(|()| None), build_checked)
        } else {
            if self.shows_rows() {
                self.judge()?;
            }
            together(
                || if self.held_by().is_none() { self.bundle() } else { Ok(None) },
                build_checked,
            )
        };
        let draft = draft?;
        match checked {
            Ok(Some(program)) => self.look_for_overflow(&program)?,
            // With a fault, the real build has failed too, and has said why.
            Err(error) if self.faults.is_empty() => {
                self.pipeline.warn(format!("the overflow check failed: {error:#}"))
            }
            _ => {}
        }
        Ok(draft)
    }

    fn judge(&mut self) -> Result<()> {
        let Self { pipeline, plan, .. } = *self;
        let Pipeline { solution, compiler, .. } = pipeline;
        let (program, is_suspect) = together(
            || match plan.starts_at_bundle {
                true => pipeline.build_bundle(DebugPrints::Silent),
                false => pipeline.build(),
            },
            || bundler::may_be_too_new(&solution.source, compiler),
        );
        if is_suspect && program.is_ok() && !plan.force {
            let bundle = pipeline.bundle(DebugPrints::Silent);
            let uses = bundle.and_then(|bundle| bundle.too_new(&solution.source, compiler));
            // If it cannot be bundled or checked, the next stage says so.
            if let Some(uses) = uses.ok().filter(|uses| !uses.is_empty()) {
                return self.reject(Fault::TooNew, &uses.join("\n"));
            }
        }
        match program {
            // The next stage meets the same error, and tells the gate.
            Err(error) if self.plan.stop != Stop::Verdicts && needs_judges_platform(&error) => {
                Ok(())
            }
            program => self.assess(&program?, Rows::All),
        }
    }

    fn bundle(&mut self) -> Result<Option<Draft>> {
        let Pipeline { solution, compiler, settings, .. } = self.pipeline;
        let bundle = self.pipeline.bundle(DebugPrints::Silent)?;
        let size = match bundle.size() {
            Ok(size) => size,
            Err(too_large) => {
                self.add(Fault::TooLarge, too_large);
                return Ok(None);
            }
        };
        let (program, too_new) = together(
            || self.pipeline.compile(&bundle),
            || bundle.too_new(&solution.source, compiler),
        );
        let checks = match program {
            Err(error) if needs_judges_platform(&error) => {
                self.add(Fault::NotRun, format!("{error:#}"));
                "unchecked: it was neither compiled nor run".into()
            }
            program => {
                let program = program?;
                let checker = self.checker(too_new)?;
                if !self.faults.contains(&Fault::TooNew) || self.plan.force {
                    self.assess(&program, Rows::Failed)?;
                }
                format!("checked by {checker}; {}", self.describe_samples())
            }
        };
        bundle.doubts.iter().for_each(|doubt| self.add(Fault::MayDiffer, doubt));
        if settings.forbids_published_crates() && !bundle.published_crates.is_empty() {
            self.faults.push(Fault::PublishedCrates(bundle.published_crates.iter().join(", ")));
        }
        let is_compared = self.verdicts().contains(&Verdict::Accepted);
        let needs_comparing =
            self.plan.stop == Stop::Clipboard && !matches!(settings.check, Check::Nothing);
        if needs_comparing && !is_compared {
            self.faults.push(Fault::NothingCompared);
        }
        let mut remarks = Vec::from_iter(bundle.is_minified.then(|| "minified to fit".into()));
        if !compiler.is_judges {
            remarks.push(format!("not checked by rustc {}", compiler.site.rules().rustc));
        }
        Ok(Some(Draft { text: bundle.text, report: format!("{size}\n{checks}"), remarks }))
    }

    /// Takes what Clippy found, and says in a few words what checked the file.
    fn checker(&mut self, too_new: Result<Vec<String>>) -> Result<String> {
        let compiler = &self.pipeline.compiler;
        let mut checker = compiler.to_string();
        match too_new {
            Err(_) => self.faults.push(Fault::Unverified),
            Ok(uses) if !uses.is_empty() => self.reject(Fault::TooNew, &uses.join("\n"))?,
            Ok(_) if compiler.is_too_new => checker += " and Clippy",
            Ok(_) => {}
        }
        if !compiler.is_judges {
            let rules = compiler.site.rules();
            checker += &format!(", not by {}'s rustc {}", rules.name, rules.rustc);
        }
        Ok(checker)
    }

    /// The one loop over cases.
    fn assess(&mut self, program: &Path, rows: Rows) -> Result<()> {
        let Self { pipeline, plan, .. } = *self;
        self.reports.clear();
        let Some(width) = self.cases.iter().map(|case| case.name.chars().count()).max() else {
            return Ok(());
        };
        let examiner = pipeline.examiner()?;
        for case in &self.cases {
            let report = examiner.assess(program, case)?;
            let input = shown(&case.input);
            if rows == Rows::All {
                output::row(&format!("{:width$}", case.name), &report, plan.verbose)?;
            } else if has_failed(report.verdict) && !self.shows_failure() {
                output::remark(format!("{} on {input}{}", report.verdict, report.details(false)));
            } else if report.verdict == Verdict::NoAnswer && plan.starts_at_bundle {
                pipeline.warn(format!("{input} has no answer, so it went unchecked"));
            }
            if let Some(doubt) = &report.doubt {
                // One doubt of each kind is enough, however many cases share it.
                let mut earlier = self.reports.iter().flat_map(|report| &report.doubt);
                if earlier.all(|other| other.is_grave != doubt.is_grave) {
                    pipeline.warn(format!("{}: {}", case.name, doubt.text));
                }
                self.faults.extend(doubt.is_grave.then_some(Fault::LoosePass));
            }
            self.reports.push(report);
        }
        let failed = Vec::from_iter(self.verdicts().into_iter().filter(|&found| has_failed(found)));
        if !failed.is_empty() {
            self.faults.push(Fault::Failed(output::counts(&failed, |found| found.to_string())));
        }
        Ok(())
    }

    fn look_for_overflow(&mut self, program: &Path) -> Result<()> {
        let is_for_gate = self.plan.stop != Stop::Verdicts;
        let is_thorough = is_for_gate && (self.plan.force || self.faults.is_empty());
        let search = Search::new(self.pipeline, program, is_thorough)?;
        match search.first(&self.cases, &self.reports)? {
            Some(place) if is_for_gate => self.add(Fault::Overflow, place),
            Some(place) => self.pipeline.warn(place),
            None => {}
        }
        Ok(())
    }

    /// Adds a fault, and shows the details that the gate's one sentence has no room for.
    fn add(&mut self, fault: Fault, details: impl ToString) {
        output::remark(details.to_string());
        self.faults.push(fault);
    }

    /// Adds a fault that a judge would call CE.
    fn reject(&mut self, fault: Fault, message: &str) -> Result<()> {
        self.faults.push(fault);
        self.reports.clear();
        if self.shows_rows() {
            return output::compile_error(message);
        }
        output::compile_error_on_stderr(message);
        Ok(())
    }

    fn held_by(&self) -> Option<Fault> {
        gate::decide(&self.faults, self.plan.force)
    }

    fn shows_rows(&self) -> bool {
        self.plan.stop == Stop::Verdicts || !self.plan.starts_at_bundle
    }

    /// Whether the rows of an earlier stage show a failed case.
    fn shows_failure(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault, Fault::Failed(_)))
    }

    fn verdicts(&self) -> Vec<Verdict> {
        self.reports.iter().map(|report| report.verdict).collect()
    }

    fn describe_samples(&self) -> String {
        let count = |verdict: Verdict| self.verdicts().iter().filter(|&&v| v == verdict).count();
        match (count(Verdict::Accepted), count(Verdict::Unchecked)) {
            _ if self.cases.is_empty() => {
                format!(
                    "output unchecked: {} has no samples",
                    shown(&self.pipeline.solution.folder)
                )
            }
            (0, 0) if !self.shows_failure() => "output unchecked: no sample has an answer".into(),
            (passed, 0) => format!("samples passed locally: {passed}"),
            (_, ran) => format!("samples run: {ran}, output unchecked (compare = false)"),
        }
    }
}

/// Runs `aside` on a second thread while this one runs `main`.
fn together<A, B: Send>(main: impl FnOnce() -> A, aside: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let aside = scope.spawn(aside);
        (main(), aside.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

fn needs_judges_platform(error: &Error) -> bool {
    error.downcast_ref().is_some_and(|rejected: &Rejected| rejected.needs_judges_platform)
}

fn has_failed(verdict: Verdict) -> bool {
    verdict > Verdict::NoAnswer
}
