//! Looks for an integer overflow, which the judge's build passes over in silence.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use fs_err as fs;
use verdict::runner::{Ending, Run};
use verdict::{Bytes, Case, Compiler, Examiner, Panic, Profile, printable};

use super::{Pipeline, Results};
use crate::gate::{Fault, Finding};

/// A quick search runs a case only if its input is within this.
const SMALL_INPUT: Bytes = Bytes(64 << 10);

/// How long a case may take without optimisation.
const QUICK: Duration = Duration::from_secs(1);

struct Search<'a> {
    pipeline: &'a Pipeline<'a>,
    examiner: Examiner<'a>,
    program: PathBuf,
    /// Whether large and slow cases are run too.
    is_thorough: bool,
}

/// A program that panics where the solution overflows. A build for debugging does that itself.
pub fn build(source: &Path, compiler: &Compiler) -> Result<Option<PathBuf>> {
    let is_needed = compiler.profile != Profile::Debug;
    is_needed.then(|| compiler.overflow_checked(source, 0)).transpose()
}

impl Pipeline<'_> {
    /// `program` is the result of [`build`].
    pub fn find_overflow(
        &self,
        program: Result<Option<PathBuf>>,
        results: &Results,
        is_thorough: bool,
    ) -> Result<Option<Finding>> {
        match program {
            Ok(Some(program)) => {
                let place = Search::new(self, &program, is_thorough)?.first(results)?;
                return Ok(place.map(|place| Finding::new(Fault::Overflow, place)));
            }
            Err(error) if !results.0.is_empty() && results.findings().is_empty() => {
                self.warn(format!("the overflow check failed: {error:#}"));
            }
            _ => {}
        }
        Ok(None)
    }
}

impl<'a> Search<'a> {
    /// `program` is the one from [`build`].
    fn new(pipeline: &'a Pipeline, program: &Path, is_thorough: bool) -> Result<Self> {
        let mut examiner = pipeline.examiner()?.for_unoptimised();
        examiner.wants_backtraces = true;
        Ok(Self { pipeline, examiner, program: program.into(), is_thorough })
    }

    /// The place of the first overflow, among the cases that ran to their end.
    fn first(mut self, results: &Results) -> Result<Option<String>> {
        let Pipeline { solution, compiler, .. } = self.pipeline;
        let mut limit = Some(QUICK);
        for (case, report) in &results.0 {
            let has_ended = matches!(report.run.ending, Ending::Exit(_) | Ending::Crash(_));
            if !has_ended || !(self.is_thorough || is_small(case)) {
                continue;
            }
            // An interactor may fail once the solution has panicked, which is no news.
            let Ok(mut run) = self.examiner.run(&self.program, case, limit) else { continue };
            if run.ending == Ending::OverTime && !self.is_thorough {
                break;
            }
            let is_cut_short =
                |run: &Run| run.ending != report.run.ending && place_in(&run.stderr).is_none();
            // Without optimisation, a right solution may pass the limit of time or of memory.
            if self.is_thorough && is_cut_short(&run) && limit.take().is_some() {
                self.program = compiler.overflow_checked(&solution.source, 2)?;
                run = self.examiner.run(&self.program, case, None).unwrap_or(run);
            }
            if let Some(place) = place_in(&run.stderr) {
                return Ok(Some(printable(&format!("{place}, on case {}", case.name))));
            }
            if self.is_thorough && is_cut_short(&run) {
                let (name, ending) = (&case.name, &run.ending);
                self.pipeline.warn(format!("{name}: the overflow check failed: {ending}"));
            }
        }
        Ok(None)
    }
}

/// The panic of one thread is often followed by that of another, so all are read.
fn place_in(stderr: &str) -> Option<String> {
    let mut panics = stderr.split("\nthread '").filter_map(Panic::of);
    let panic = panics.find(|panic| panic.message.ends_with(" with overflow"))?;
    Some(format!("{}: {}", panic.place().unwrap_or("the solution".into()), panic.message))
}

fn is_small(case: &Case) -> bool {
    fs::metadata(&case.input).is_ok_and(|file| Bytes(file.len()) <= SMALL_INPUT)
}
