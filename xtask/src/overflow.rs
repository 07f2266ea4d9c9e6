//! Looks for an integer overflow, which the judge's build passes over in silence.

use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use fs_err as fs;
use verdict::runner::{Ending, Run, Runner};
use verdict::{Bytes, Case, Panic, Profile, printable, remark};

use crate::trial::Trial;

/// A case is run a second time only if it was within both of these.
const SMALL_INPUT: Bytes = Bytes(64 << 10);
const SHORT_RUN: Duration = Duration::from_millis(if cfg!(windows) { 200 } else { 50 });

/// The limit of that second run, which is not optimised.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// The cases that were cheap enough to run again.
#[derive(Default)]
pub struct SmallCases(Vec<Case>);

/// Runs `work` while a second, checked program is built, and then tries that on the small cases.
pub fn watch_over<T>(
    trial: &Trial,
    runner: &mut Runner,
    work: impl FnOnce(&mut Runner, &mut SmallCases) -> Result<T>,
) -> Result<T> {
    let mut small = SmallCases::default();
    // A build for debugging has the checks itself.
    if trial.compiler.profile == Profile::Debug {
        return work(runner, &mut small);
    }
    let (outcome, checked) = thread::scope(|scope| {
        let checked =
            scope.spawn(|| trial.compiler.local().overflow_checked(&trial.solution.source));
        (work(runner, &mut small), checked.join())
    });
    // If that build fails, so does the real one, which says why.
    if let Ok(Ok(program)) = checked
        && !small.0.is_empty()
    {
        warn(&program, &small.0, trial, runner)?;
    }
    outcome
}

impl SmallCases {
    pub fn consider(&mut self, case: &Case, run: &Run) {
        let is_small = fs::metadata(&case.input).is_ok_and(|file| Bytes(file.len()) <= SMALL_INPUT);
        let has_ended = matches!(run.ending, Ending::Exit(_) | Ending::Crash(_));
        if is_small && has_ended && run.time <= SHORT_RUN {
            self.0.push(case.clone());
        }
    }
}

/// One overflow is enough, and so is one case that takes too long.
fn warn(program: &Path, cases: &[Case], trial: &Trial, runner: &mut Runner) -> Result<()> {
    let mut examiner = trial.examiner(runner)?.for_unoptimised();
    examiner.wants_backtraces = true;
    for case in cases {
        // An interactor may fail once the solution has panicked, which is no news.
        let Ok(run) = examiner.run(program, case, TIME_LIMIT) else { continue };
        let panic = Panic::of(&run.end_of_stderr);
        if let Some(panic) = panic.filter(|panic| panic.message.ends_with(" with overflow")) {
            let place = panic.place().unwrap_or_else(|| trial.solution.name.clone());
            remark!(
                "warning: {}: {}, on case {}",
                printable(&place),
                printable(panic.message),
                case.name
            );
            break;
        } else if run.ending == Ending::OverTime {
            break;
        }
    }
    Ok(())
}
