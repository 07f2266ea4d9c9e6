//! Runs the file to submit on a sample with CRLF line ends, which some judges' tests have.

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::Result;
use fs_err as fs;
use verdict::{Case, Check, Limit, Settings, display_path};

use super::{Pipeline, Results, overflow};
use crate::gate::{Fault, Finding};

/// With this much more time and memory, a solution that is only close to a limit still passes.
const LIMIT_FACTOR: NonZeroU32 = NonZeroU32::new(3).unwrap();

impl Pipeline<'_> {
    pub(super) fn check_crlf(&self, program: &Path, results: &Results) -> Result<Option<Finding>> {
        let Settings { site, check, time_ms, memory_mib, lacks_interactor, .. } = &self.settings;
        if !site.rules().has_crlf || *lacks_interactor || matches!(check, Check::Interactor(..)) {
            return Ok(None);
        }
        let mut passed = results.0.iter().filter(|(_, report)| report.verdict.is_pass());
        let Some((case, _)) = passed.find(|(case, _)| overflow::is_small(case) && has_lf(case))
        else {
            return Ok(None);
        };
        let mut settings = self.settings.clone();
        (settings.time_ms, settings.memory_mib) = (relaxed(time_ms), relaxed(memory_mib));
        let mut grader = self.grader_with(&settings)?;
        grader.wants_crlf = true;
        let report = grader.run_case(program, case)?;
        let (verdict, input) = (report.verdict, display_path(&case.input));
        let details = format!("{verdict} on {input} with CRLF line ends{}", report.details(false));
        Ok((!verdict.is_pass()).then(|| Finding::new(Fault::FailsWithCrlf, details)))
    }
}

fn has_lf(case: &Case) -> bool {
    fs::read(&case.input).is_ok_and(|input| input.contains(&b'\n'))
}

fn relaxed(limit: &Limit) -> Limit {
    let origin = format!("{LIMIT_FACTOR} times the problem's limit");
    Limit { value: limit.value.saturating_mul(LIMIT_FACTOR), origin }
}
