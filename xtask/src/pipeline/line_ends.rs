//! Finds a solution that passes a sample, but fails with the line ends that the judge may send.
//!
//! A correct solution may print something different on each run. So the line ends count as the cause
//! only if it keeps passing with LF and failing with CRLF.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use fs_err as fs;
use itertools::Itertools;
use verdict::{Case, Check, Grader, Report, Settings, decode, display_path, progress};

use super::Results;
use super::overflow::is_small;
use crate::gate::{Fault, Finding};

/// After a failure, both runs are repeated this many times, or until `REPEAT_TIME` has passed.
const REPEATS: usize = 20;
const REPEAT_TIME: Duration = Duration::from_secs(2);

/// `grader` made the `results`, and must have `wants_tokens` set.
pub fn check(
    grader: &Grader,
    settings: &Settings,
    program: &Path,
    results: &Results,
) -> Result<Option<Finding>> {
    if !settings.site.rules().has_crlf || matches!(settings.check, Check::Interactor(..)) {
        return Ok(None);
    }
    let _activity = progress::start("checking with CRLF line ends");
    let passed = results.0.iter().filter(|(_, report)| report.verdict.is_pass());
    for (case, first) in passed.filter(|(case, _)| is_small(case)) {
        let run = |input: &[u8]| grader.rerun(program, case, input);
        if let Some(finding) = check_sample(case, first, run)? {
            return Ok(Some(finding));
        }
    }
    Ok(None)
}

/// `first` is the result on the sample as the user saved it.
fn check_sample(
    case: &Case,
    first: &Report,
    run: impl Fn(&[u8]) -> Result<Report>,
) -> Result<Option<Finding>> {
    let saved = decode(fs::read(&case.input)?);
    let lf = saved.iter().copied().filter(|&byte| byte != b'\r').collect_vec();
    let crlf = with_line_ends(&lf, b"\r\n");

    // With `compare = false`, the output with LF takes the place of the answer.
    let expected = if first.tokens.is_some() && saved != lf { &run(&lf)? } else { first };
    let found = if saved == crlf { first } else { &run(&crlf)? };
    // If CRLF causes a failed verdict, the output with LF may vary from run to run.
    let has_failed = !found.verdict.is_pass();
    let passes = |report: &Report| {
        report.verdict.is_pass() && (has_failed || report.tokens == expected.tokens)
    };
    if passes(found) {
        return Ok(None);
    }
    let start = Instant::now();
    for _ in (0..REPEATS).take_while(|_| start.elapsed() < REPEAT_TIME) {
        if passes(&run(&crlf)?) || !passes(&run(&lf)?) {
            return Ok(None);
        }
    }

    // The cause may be the line end that was added to the last line, even without its CR.
    let ended = if lf.ends_with(b"\n") { expected } else { &run(&with_line_ends(&lf, b"\n"))? };
    let is_same_failure = !passes(ended) && ended.tokens == found.tokens;
    let (cause, found) =
        if is_same_failure { ("a final line end", ended) } else { ("CRLF line ends", found) };
    let input = display_path(&case.input);
    let details = if found.verdict.is_pass() {
        format!("the output on {input} changes with {cause}{}", found.difference_from(expected))
    } else {
        format!("{} on {input} with {cause}{}", found.verdict, found.details(false))
    };
    Ok(Some(Finding::new(Fault::FailsWithLineEnds(cause.into()), details)))
}

/// Ends each line with `end`, even if the last line has no LF.
fn with_line_ends(text: &[u8], end: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| [line.strip_suffix(b"\n").unwrap_or(line), end].concat()).collect()
}
