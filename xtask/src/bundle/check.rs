//! Stage 5: the compiled file is run on the samples, as a judge would run it.

use std::path::Path;

use anyhow::{Result, ensure};
use verdict::runner::Runner;
use verdict::{Check, Compiler, Examiner, Helper, Rejected, Settings, Solution, remark, shown};

/// Describes what passed. A failed sample is an error, or with `force` a warning.
pub fn samples(
    program: &Path,
    solution: &Solution,
    settings: &Settings,
    compiler: &Compiler,
    runner: Runner,
    force: bool,
) -> Result<String> {
    let cases = match solution.folder.exists() {
        true => verdict::cases(&solution.folder, settings)?,
        false => Vec::new(),
    };
    if cases.is_empty() {
        remark!(
            "warning: {} has no samples, so the file was not run",
            shown(&solution.folder)
        );
        return Ok("not run".into());
    }
    let mut examiner = Examiner::new(runner, settings, |source| Helper::build(source, compiler))?;
    let (count, mut failed) = (cases.len(), 0);
    for case in &cases {
        let report = examiner.assess(program, case)?;
        if !report.verdict.is_pass() {
            let failure = format!(
                "{} on {}{}",
                report.verdict,
                shown(&case.input),
                report.details(false)
            );
            ensure!(
                force,
                Rejected::new(failure + "\n`--force` writes the file all the same.")
            );
            remark!("warning: {failure}");
            failed += 1;
        }
    }
    Ok(match settings.check {
        _ if failed > 0 => {
            format!("samples FAILED: {failed} of {count}; written because of --force")
        }
        Check::Nothing => format!("samples run: {count}, output unchecked (compare = false)"),
        _ => format!("samples passed locally: {count}"),
    })
}
