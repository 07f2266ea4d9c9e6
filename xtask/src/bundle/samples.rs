//! The compiled file is run on the samples, as a judge would run it.

use std::path::Path;

use anyhow::{Error, Result, ensure};
use verdict::runner::Runner;
use verdict::{Check, Rejected, Verdict, remark, shown};

use crate::overflow::SmallCases;
use crate::trial::Trial;

/// Describes what passed. A failed sample is an error, or with `force` a warning.
pub fn run(
    program: &Path,
    trial: &Trial,
    force: bool,
    runner: &mut Runner,
    small: &mut SmallCases,
) -> Result<String> {
    let Trial { solution, settings, .. } = trial;
    let cases = match solution.folder.exists() {
        true => verdict::cases(&solution.folder, settings).map_err(failed)?,
        false => Vec::new(),
    };
    if cases.is_empty() {
        remark!("warning: {} has no samples, so the file was not run", shown(&solution.folder));
        return Ok("not run".into());
    }
    let mut examiner = trial.examiner(runner)?;
    let (mut count, mut failures) = (cases.len(), 0);
    for case in &cases {
        if !matches!(settings.check, Check::Nothing) {
            case.answer().map_err(failed)?;
        }
        let report = examiner.assess(program, case)?;
        small.consider(case, &report.run);
        if report.verdict == Verdict::NoAnswer {
            remark!("warning: {} has no answer, so its output went unchecked", shown(&case.input));
            count -= 1;
        } else if !report.verdict.is_pass() {
            let failure =
                format!("{} on {}{}", report.verdict, shown(&case.input), report.details(false));
            ensure!(force, Rejected::new(failure + "\n`--force` writes the file all the same."));
            remark!("warning: {failure}");
            failures += 1;
        }
    }
    Ok(match settings.check {
        _ if failures > 0 => {
            format!("samples FAILED: {failures} of {count}; written because of --force")
        }
        Check::Nothing => format!("samples run: {count}, output unchecked (compare = false)"),
        _ => format!("samples passed locally: {count}"),
    })
}

/// A mistake in the problem's folder counts as a failed bundle, not as a fault of the tools.
pub fn failed(error: Error) -> Rejected {
    Rejected::new(format!("{error:#}"))
}
