//! Looks for an integer overflow, which the judge's build passes over in silence.

use std::iter::zip;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use fs_err as fs;
use verdict::runner::Ending;
use verdict::{Bytes, Case, Compiler, Examiner, Panic, Profile, Report, printable};

/// A case is run a second time only if its input is within this.
const SMALL_INPUT: Bytes = Bytes(64 << 10);

/// The limit of that second run, which is not optimised.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// A program that panics where the solution overflows. A build for debugging does that itself.
pub fn build(source: &Path, compiler: &Compiler) -> Result<Option<PathBuf>> {
    let is_needed = compiler.profile != Profile::Debug;
    is_needed.then(|| compiler.local().overflow_checked(source)).transpose()
}

/// The place of the first overflow. One case that takes too long ends the search.
pub fn find(
    program: &Path,
    cases: &[Case],
    reports: &[Report],
    examiner: Examiner,
) -> Option<String> {
    let mut examiner = examiner.for_unoptimised();
    examiner.wants_backtraces = true;
    for (case, _) in zip(cases, reports).filter(|(case, report)| is_cheap(case, report)) {
        // An interactor may fail once the solution has panicked, which is no news.
        let Ok(run) = examiner.run(program, case, TIME_LIMIT) else { continue };
        let panic = Panic::of(&run.end_of_stderr);
        if let Some(panic) = panic.filter(|panic| panic.message.ends_with(" with overflow")) {
            let place = panic.place().unwrap_or("the solution".into());
            return Some(printable(&format!("{place}: {}, on case {}", panic.message, case.name)));
        } else if run.ending == Ending::OverTime {
            break;
        }
    }
    None
}

fn is_cheap(case: &Case, Report { run, .. }: &Report) -> bool {
    let is_small = fs::metadata(&case.input).is_ok_and(|file| Bytes(file.len()) <= SMALL_INPUT);
    is_small && matches!(run.ending, Ending::Exit(_) | Ending::Crash(_))
}
