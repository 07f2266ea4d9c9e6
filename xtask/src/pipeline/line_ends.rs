//! Finds a solution that passes a sample, but fails with the line ends that the judge may send.
//!
//! Each of three checks makes one change to a sample: it ends every line with LF, it replaces LF
//! with CRLF, or it adds only the final LF.

use std::path::Path;

use anyhow::Result;
use fs_err as fs;
use verdict::{Case, Check, Grader, Report, Settings, Verdict, decode, display_path, progress};

use super::Results;
use super::overflow::is_small;
use crate::gate::{Fault, Finding};

/// A correct solution's output may vary from run to run, so a failure must repeat this many times.
const ROUNDS: usize = 8;

/// One form of a sample's input, and the result on it.
struct Trial {
    input: Vec<u8>,
    report: Report,
}

/// `grader` made the `results`, and must have `wants_tokens` set.
pub fn check(
    grader: &Grader,
    settings: &Settings,
    program: &Path,
    results: &Results,
) -> Result<Option<Finding>> {
    if matches!(settings.check, Check::Interactor(..)) {
        return Ok(None);
    }
    let _activity = progress::start("checking with the judge's line ends");
    let passed = results.0.iter().filter(|(_, report)| report.verdict.is_pass());
    for (case, first) in passed.filter(|(case, _)| is_small(case)) {
        let run = |input: &[u8]| grader.rerun(program, case, input);
        if let Some(finding) = check_sample(case, first, settings.site.rules().has_crlf, run)? {
            return Ok(Some(finding));
        }
    }
    Ok(None)
}

/// `first` is the result on the sample as the user saved it.
fn check_sample(
    case: &Case,
    first: &Report,
    has_crlf: bool,
    run: impl Fn(&[u8]) -> Result<Report>,
) -> Result<Option<Finding>> {
    let saved = Trial { input: decode(fs::read(&case.input)?), report: first.clone() };
    let try_form = |input: Vec<u8>| -> Result<Trial> {
        let report = if input == saved.input { first.clone() } else { run(&input)? };
        Ok(Trial { input, report })
    };

    let lf = try_form(with_line_ends(&saved.input, b"\n"))?;
    if step_fails(&saved, &lf, false, &run)? {
        let only_adds_final_lf = lf.input.starts_with(&saved.input);
        let cause = if only_adds_final_lf { "a final line end" } else { "LF line ends" };
        return Ok(Some(finding(case, cause, first, &lf.report)));
    }

    if has_crlf {
        let crlf = try_form(with_line_ends(&saved.input, b"\r\n"))?;
        if step_fails(&lf, &crlf, true, &run)? {
            return Ok(Some(finding(case, "CRLF line ends", &lf.report, &crlf.report)));
        }
    }

    // With `compare = false`, the user has checked by eye a sample that has no final line end. So
    // the LF form must give the same tokens with and without its last LF, unless its output with
    // that LF equals the answer.
    let is_answer = !case.answers.is_empty() && !lf.report.differs_from_answer();
    if lf.report.tokens.is_some() && !saved.input.ends_with(b"\n") && !is_answer {
        let before = try_form(lf.input.strip_suffix(b"\n").unwrap_or_default().into())?;
        if step_fails(&before, &lf, true, &run)? {
            return Ok(Some(finding(case, "a final line end", &before.report, &lf.report)));
        }
    }
    Ok(None)
}

/// Whether the solution keeps passing with the input of `before`, and failing with that of `after`.
/// Only a report with `compare = false` has tokens to compare.
fn step_fails(
    before: &Trial,
    after: &Trial,
    compares_tokens: bool,
    run: impl Fn(&[u8]) -> Result<Report>,
) -> Result<bool> {
    // An output that varies from run to run must not hide a failed verdict.
    let ignores_tokens = !compares_tokens || !after.report.verdict.is_pass();
    let passes = |report: &Report| {
        report.verdict.is_pass() && (ignores_tokens || report.tokens == before.report.tokens)
    };
    if passes(&after.report) {
        return Ok(false);
    }
    let rounds = if after.report.verdict == Verdict::TimeLimit { 1 } else { ROUNDS };
    for _ in 0..rounds {
        if passes(&run(&after.input)?) || !passes(&run(&before.input)?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn finding(case: &Case, cause: &str, before: &Report, after: &Report) -> Finding {
    let input = display_path(&case.input);
    let details = if after.verdict.is_pass() {
        format!("the output on {input} changes with {cause}{}", after.difference_from(before))
    } else {
        format!("{} on {input} with {cause}{}", after.verdict, after.details(false))
    };
    Finding::new(Fault::FailsWithLineEnds(cause.into()), details)
}

/// Ends each line with `end`, even the last one. A CR is part of a line end only before an LF.
fn with_line_ends(text: &[u8], end: &[u8]) -> Vec<u8> {
    let replace_end = |line: &[u8]| {
        [line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line), end].concat()
    };
    text.split_inclusive(|&byte| byte == b'\n').flat_map(replace_end).collect()
}
