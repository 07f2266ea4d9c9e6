//! Reading the compiler's errors and warnings.

use std::ops::Range;

pub use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan as Span};

/// The number of an error, or the name of a lint.
pub fn code(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.code.as_ref().map(|code| code.code.as_str())
}

/// The warnings of one lint.
pub fn lint<'a>(all: &'a [Diagnostic], name: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
    all.iter().filter(move |warning| code(warning) == Some(name))
}

/// The main locations of a diagnostic.
pub fn primary_spans(diagnostic: &Diagnostic) -> impl Iterator<Item = &Span> {
    diagnostic.spans.iter().filter(|span| span.is_primary)
}

pub fn bytes(span: &Span) -> Range<usize> {
    span.byte_start as usize..span.byte_end as usize
}

/// The source that `span` covers, as far as its first line goes.
pub fn span_text(span: &Span) -> String {
    split(span).unwrap_or_default().1
}

/// The text before `span` on its first line, and the text that it covers there.
pub(crate) fn split(span: &Span) -> Option<(String, String)> {
    let line = span.text.first()?;
    let mut chars = line.text.chars().take(line.highlight_end - 1);
    Some((chars.by_ref().take(line.highlight_start - 1).collect(), chars.collect()))
}
