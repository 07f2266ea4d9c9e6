//! Stage 5: the file is measured, compiled and run as a judge would.

use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::Bundle;
use crate::compiler::Compiler;
use crate::project::{Project, Solution};
use crate::samples::{self, Settings};
use crate::site::Rules;
use crate::verdict;

/// Describes the size against the limit.
pub fn size(bundle: &Bundle, rules: &Rules) -> Result<String> {
    let (size, limit, site) = (bundle.text.len(), rules.max_source_bytes, rules.name);
    let largest = bundle.contributors.iter().take(6);
    ensure!(
        size <= limit,
        "{size} bytes is over {site}'s limit of {limit}. The largest parts:\n{}",
        (largest.map(|(name, bytes)| format!("{bytes:>8}  {name}"))).join("\n")
    );
    Ok(format!("{size} of {site}'s {limit} bytes"))
}

/// Compiles the bundle and runs it on the samples. Describes what passed.
pub fn samples(
    project: &Project,
    solution: &Solution,
    settings: &Settings,
    bundle: &Bundle,
    compiler: &Compiler,
) -> Result<String> {
    let scratch = project.scratch()?;
    let program = (compiler.build(&bundle.text, scratch.path()))
        .with_context(|| format!("{compiler} does not compile the bundle"))?;
    let cases = match solution.folder.exists() {
        true => samples::cases(&solution.folder)?,
        false => Vec::new(),
    };
    for case in &cases {
        let report = verdict::assess(&program, case, settings, scratch.path())?;
        ensure!(
            !report.verdict.is_failure(),
            "{} on {}{}",
            report.verdict,
            project.relative(&case.input).display(),
            report
                .details()
                .iter()
                .map(|line| format!("\n  {line}"))
                .join("")
        );
    }
    Ok(match cases.len() {
        0 => {
            let folder = project.relative(&solution.folder).display();
            eprintln!("warning: {folder} has no samples, so the file was not run");
            "not run".into()
        }
        count if settings.compare => format!("samples passed locally: {count}"),
        count => format!("samples run: {count}, output unchecked (compare = false)"),
    })
}
