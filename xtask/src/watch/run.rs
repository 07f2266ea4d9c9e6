//! One run of `watch`: a quick preview of the verdict, and then the file to submit.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use verdict::{Case, Verdict};

use crate::gate::{self, Fault, Finding};
use crate::output::{self, Stream};
use crate::pipeline::{Pipeline, Results, Review, Rows, SubmitOptions, Target, overflow};

/// What `watch` needs for the last line.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub held_by: Option<Fault>,
    /// What would hold the file back without `force`.
    pub forced: Option<Fault>,
    /// The result of the checks, in a few words.
    pub checks: String,
    /// Whether there are cases, and the output of each one was checked and passed.
    pub is_compared: bool,
    /// The files that the build read.
    pub sources: Vec<PathBuf>,
}

pub fn judge_and_submit(pipeline: &Pipeline, options: SubmitOptions) -> Result<Outcome> {
    let Pipeline { solution, settings, compiler, .. } = pipeline;
    let cases = pipeline.samples()?;
    let mut review = preview(pipeline, &cases, options)?;
    if may_be_slowed_by_debug_output(&review.results) {
        output::note(
            "debug output may have caused the TLE; running the file to submit, which has none",
        );
        review = pipeline.review(&cases, options, Rows::Brief)?;
    } else if gate::decide(&review.findings, options.force).is_some() {
        review.findings.extend(overflow_hint(pipeline, &review.results)?);
    } else {
        let has_shown_failures = review.results.failures().next().is_some();
        review = pipeline.review(&cases, options, Rows::Hidden)?;
        if !has_shown_failures && review.results.failures().next().is_some() {
            review.results.show_problems();
        }
    }
    review.findings.iter().try_for_each(|finding| output::finding(finding, Stream::Stdout))?;
    let held_by = pipeline.submit(&review, options.force)?;
    if let Some(help) = held_by.as_ref().and_then(|fault| fault.help(solution, compiler)) {
        output::help(help)?;
    } else if held_by.is_some() && review.may_have_several_answers(settings) {
        output::help("if several answers are correct, type `any` to stop comparing the output")?;
    } else if settings.lacks_interactor && cases.is_empty() {
        output::help(gate::ADD_INTERACTOR)?;
    }
    Ok(Outcome {
        held_by,
        is_compared: review.results.verdicts().iter().all_equal_value() == Ok(&Verdict::Accepted),
        forced: gate::decide(&review.findings, false),
        checks: describe(&review),
        sources: pipeline.sources.take(),
    })
}

/// Runs the linked build, which is ready sooner than the file and keeps the debug output.
fn preview(pipeline: &Pipeline, cases: &[Case], options: SubmitOptions) -> Result<Review> {
    let program = if options.force {
        pipeline.build_in_any_version(Target::Linked)?
    } else {
        pipeline.build(Target::Linked)?
    };
    match program {
        Ok(program) => {
            Ok(pipeline.run_cases(&pipeline.grader()?, &program, cases, Rows::Brief)?.into())
        }
        // The review of the file reports this, together with the file's other faults.
        Err(finding) if finding.fault == Fault::NotRun => Ok(Review::default()),
        Err(finding) => Ok(finding.into()),
    }
}

/// An overflow often explains a failed preview. After a compile error, there is nothing to run.
fn overflow_hint(pipeline: &Pipeline, results: &Results) -> Result<Option<Finding>> {
    if results.0.is_empty() {
        return Ok(None);
    }
    let with_checks = overflow::build_linked(&pipeline.solution.source, &pipeline.compiler);
    pipeline.quick_overflow_check(with_checks, results)
}

/// Whether the preview has failed only with TLE, and has printed to stderr.
fn may_be_slowed_by_debug_output(results: &Results) -> bool {
    results.fails_only_with(Verdict::TimeLimit)
        && results.0.iter().any(|(_, report)| !report.run.stderr.is_empty())
}

fn describe(Review { results, file, .. }: &Review) -> String {
    let mut verdicts = results.verdicts();
    verdicts.retain(|&verdict| verdict != Verdict::NoAnswer);
    let counts = output::counts(&verdicts, |verdict| verdict.to_string());
    let mut parts = vec![match results.count(Verdict::NotCompared) {
        _ if results.0.is_empty() => "no sample was run".into(),
        _ if verdicts.is_empty() => "no output was compared".into(),
        0 => format!("{counts} locally"),
        _ => format!("{counts}, but the output was not compared"),
    }];
    match results.count(Verdict::NoAnswer) {
        0 => {}
        1 => parts.push("and 1 case has no answer".into()),
        count => parts.push(format!("and {count} cases have no answer")),
    }
    parts.extend(file.iter().flat_map(|file| file.remarks.clone()));
    parts.join(", ")
}
