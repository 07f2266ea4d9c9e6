//! Shortens the compiler's warnings, so that they fit next to a verdict.

use cargo_metadata::diagnostic::DiagnosticLevel;
use itertools::Itertools;

use crate::diagnostic::{Diagnostic, code, primary_spans};
use crate::{display_path, escape_controls};

const MAX_WARNINGS: usize = 5;

/// Templates cause many of these warnings, and they seldom indicate a bug. So they are shown last.
const NOISY_LINTS: [&str; 4] = ["dead_code", "non_snake_case", "unused_imports", "unused_macros"];

pub fn brief(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |warning: &Diagnostic| {
        let mut span = primary_spans(warning).next()?;
        // The user can only change the call of a published macro.
        while let Some(expansion) = &span.expansion {
            span = &expansion.span;
        }
        let (file, line) = (display_path(span.file_name.as_ref()), span.line_start);
        Some(escape_controls(&format!("{file}:{line}: {}", warning.message)))
    };
    let warnings = diagnostics.iter().filter(|found| found.level == DiagnosticLevel::Warning);
    let is_noisy =
        |warning: &&Diagnostic| code(warning).is_some_and(|code| NOISY_LINTS.contains(&code));
    let mut lines = warnings.sorted_by_key(is_noisy).filter_map(line).unique().collect_vec();
    if lines.len() > MAX_WARNINGS {
        let more = lines.drain(MAX_WARNINGS..).count();
        lines.push(format!("{more} more warnings; run `cargo check` to see them"));
    }
    lines
}
