//! The compiler's warnings, short enough to stand beside a verdict.

use cargo_metadata::diagnostic::DiagnosticLevel;
use itertools::Itertools;

use crate::diagnostic::{Diagnostic, blamed, code};
use crate::{printable, shown};

const MOST: usize = 5;

/// A template is full of these, and they seldom mean a bug. So they come last.
const HABITS: [&str; 4] = ["dead_code", "non_snake_case", "unused_imports", "unused_macros"];

pub fn brief(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |warning: &Diagnostic| {
        let mut span = blamed(warning).next()?;
        // The user can only change the call of someone else's macro.
        while let Some(expansion) = &span.expansion {
            span = &expansion.span;
        }
        let (file, line) = (shown(span.file_name.as_ref()), span.line_start);
        Some(printable(&format!("{file}:{line}: {}", warning.message)))
    };
    let warnings = diagnostics.iter().filter(|found| found.level == DiagnosticLevel::Warning);
    let is_habit = |warning: &&Diagnostic| code(warning).is_some_and(|code| HABITS.contains(&code));
    let mut lines = warnings.sorted_by_key(is_habit).filter_map(line).unique().collect_vec();
    if lines.len() > MOST {
        let more = lines.drain(MOST..).count();
        lines.push(format!("and {more} more, which `cargo check` shows"));
    }
    lines
}
