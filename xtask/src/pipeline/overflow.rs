//! Looks for an integer overflow, which the judge's build ignores.
//!
//! The gate runs a full check on the file to submit. `judge`, and a failed preview in `watch`, run
//! a quick check on the linked build, because an overflow often explains a wrong answer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use bundler::Bundle;
use fs_err as fs;
use verdict::runner::{ExitReason, Limits};
use verdict::{Bytes, Case, Compiler, OptLevel, Panic, Profile, Report, escape_controls, progress};

use super::{Pipeline, Results};
use crate::gate::{Fault, Finding};

/// The quick check, and the check of line ends, skip a case whose input is larger than this.
const SMALL_INPUT: Bytes = Bytes(64 << 10);

/// How long a case may take without optimisation, unless a tenth of its time limit is more.
const QUICK_TIME: Duration = Duration::from_secs(1);

/// Overflow checks prevent many optimisations, such as turning a recursion into a loop. So a
/// correct solution may need much more time and stack than it does on the judge.
const TIME_FACTOR: u32 = 20;
const MIN_TIME: Duration = Duration::from_secs(10);
const MIN_MEMORY: Bytes = Bytes::mib(4096);

enum SearchResult {
    Clean,
    Overflow(Overflow),
    /// The case at `index` ran to its end in the judge's build, but not with overflow checks.
    Unfinished {
        index: usize,
        reason: String,
    },
}

struct Overflow {
    /// Such as `src/bin/a.rs:3:5`, the innermost call first.
    places: Vec<String>,
    /// Such as `attempt to add with overflow, on case 1`.
    message: String,
}

/// The program for [`Pipeline::quick_overflow_check`]. A debug build has overflow checks already.
pub fn build_linked(source: &Path, compiler: &Compiler) -> Option<PathBuf> {
    let is_needed = compiler.profile != Profile::Debug;
    // The quick check only adds a hint. The full check reports a build that fails.
    is_needed.then(|| compiler.build_solution_with_checks(source).ok()).flatten()
}

impl Pipeline<'_> {
    pub fn quick_overflow_check(
        &self,
        program: Option<PathBuf>,
        results: &Results,
    ) -> Result<Option<Finding>> {
        let Some(program) = program else { return Ok(None) };
        let cases = cases_to_check(results, is_small);
        Ok(match self.search(&program, &cases, quick_limits)? {
            SearchResult::Overflow(overflow) => Some(overflow.finding(|place| Some(place.into()))),
            _ => None,
        })
    }

    /// `unoptimised` is the build of `bundle` that is tried first, because it is ready sooner.
    pub(super) fn full_overflow_check(
        &self,
        bundle: &Bundle,
        unoptimised: Result<PathBuf>,
        results: &Results,
    ) -> Result<Option<Finding>> {
        let unchecked = |details: String| Some(Finding::new(Fault::OverflowUnchecked, details));
        let program = match unoptimised {
            Ok(program) => program,
            Err(error) => return Ok(unchecked(format!("{error:#}"))),
        };
        let cases = cases_to_check(results, |_| true);
        let mut result = self.search(&program, &cases, quick_limits)?;
        if let SearchResult::Unfinished { index, .. } = result {
            result = match bundle.build_with_checks(&self.compiler, OptLevel::Full) {
                Ok(program) => self.search(&program, &cases[index..], generous_limits)?,
                Err(error) => return Ok(unchecked(format!("{error:#}"))),
            };
        }
        Ok(match result {
            SearchResult::Clean => None,
            SearchResult::Unfinished { reason, .. } => unchecked(reason),
            SearchResult::Overflow(overflow) => {
                let (source, compiler) = (&self.solution.source, &self.compiler);
                Some(overflow.finding(|place| bundle.original_place(place, source, compiler)))
            }
        })
    }

    /// Runs the cases until one overflows or does not finish.
    fn search(
        &self,
        program: &Path,
        cases: &[&(Case, Report)],
        limits: fn(Limits) -> Limits,
    ) -> Result<SearchResult> {
        let _activity = progress::start("checking for integer overflow");
        let mut grader = self.grader()?;
        grader.wants_backtraces = true;
        for (index, (case, report)) in cases.iter().enumerate() {
            let cause = match grader.run(program, case, limits) {
                Ok(run) => match Overflow::find(&run.stderr, case) {
                    Some(overflow) => return Ok(SearchResult::Overflow(overflow)),
                    None if run.exit_reason == ExitReason::SUCCESS => continue,
                    None => run.exit_reason.to_string(),
                },
                // The interactor has failed.
                Err(error) => format!("{error:#}"),
            };
            if report.run.exit_reason == ExitReason::SUCCESS {
                let reason = format!("with overflow checks, case {} fails: {cause}", case.name);
                return Ok(SearchResult::Unfinished { index, reason });
            }
        }
        Ok(SearchResult::Clean)
    }
}

impl Overflow {
    /// The panic of one thread is often followed by a panic of another, so this reads all of them.
    fn find(stderr: &str, case: &Case) -> Option<Self> {
        let mut panics = stderr.split("\nthread '").filter_map(Panic::of);
        let panic = panics.find(|panic| panic.message.ends_with(" with overflow"))?;
        let message = format!("{}, on case {}", panic.message, case.name);
        Some(Self { places: panic.places(), message })
    }

    /// `locate` finds a place in the user's own files.
    fn finding(&self, locate: impl Fn(&str) -> Option<String>) -> Finding {
        let place = self.places.iter().find_map(|place| locate(place));
        let place = place.as_deref().unwrap_or("the solution");
        Finding::new(Fault::Overflow, escape_controls(&format!("{place}: {}", self.message)))
    }
}

/// The first case that timed out, because an overflow can make a loop endless, and then the cases
/// that were not stopped at a limit.
fn cases_to_check(results: &Results, is_wanted: fn(&Case) -> bool) -> Vec<&(Case, Report)> {
    let wanted = || results.0.iter().filter(|(case, _)| is_wanted(case));
    let timed_out = wanted().find(|(_, report)| report.run.exit_reason == ExitReason::OverTime);
    let finished = wanted().filter(|(_, report)| {
        matches!(report.run.exit_reason, ExitReason::Exit(_) | ExitReason::Crash(_))
    });
    timed_out.into_iter().chain(finished).collect()
}

pub(super) fn is_small(case: &Case) -> bool {
    fs::metadata(&case.input).is_ok_and(|file| Bytes(file.len()) <= SMALL_INPUT)
}

fn quick_limits(judges: Limits) -> Limits {
    Limits {
        time: QUICK_TIME.max(judges.time / 10),
        stack: judges.stack.max(judges.memory),
        ..judges
    }
}

fn generous_limits(judges: Limits) -> Limits {
    let memory = judges.memory.max(MIN_MEMORY);
    Limits { time: MIN_TIME.max(judges.time * TIME_FACTOR), memory, stack: memory, ..judges }
}
