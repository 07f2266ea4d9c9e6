//! A failed build: whose fault it is, and what to do about it.

use std::fmt::{self, Display};

use anyhow::{Error, anyhow};
use itertools::Itertools;

use crate::json::{Diagnostic, Span};

pub const OUTSIDE_DATA: &str = "`env!`, `include!`, `include_bytes!` or `include_str!` reads what \
    a judge does not have: put the content in the source";

/// The source is at fault, not the tools: a judge would say CE.
#[derive(Debug)]
pub struct Rejected {
    pub message: String,
    /// The places that rustc blames.
    pub spans: Vec<Span>,
    /// Its warnings, one line each.
    pub warnings: Vec<String>,
}

impl Rejected {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), spans: Vec::new(), warnings: Vec::new() }
    }

    /// Separates this kind of failure from those of the tools.
    pub fn catch<T>(result: anyhow::Result<T>) -> anyhow::Result<Result<T, Self>> {
        result.map(Ok).or_else(|error| error.downcast().map(Err))
    }
}

impl Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.trim_end())
    }
}

impl std::error::Error for Rejected {}

/// An error that points at no source and has no code, such as a full disk, is the tools' own.
pub fn failure(mut errors: Vec<Diagnostic>, what: &str, stderr: &str) -> Error {
    let warnings = super::warnings::brief(&errors);
    errors.retain(|error| error.level == "error");
    let rendered = errors.iter().filter_map(|error| error.rendered.as_ref()).join("");
    if errors.iter().all(|error| error.spans.is_empty() && error.code().is_none()) {
        return anyhow!("{what}\n{}", if errors.is_empty() { stderr } else { &rendered });
    }
    let advice = errors.iter().filter_map(advice).unique();
    let message = rendered + &advice.map(|advice| format!("help: {advice}\n")).join("");
    let spans = errors.into_iter().flat_map(|error| error.spans);
    let spans = spans.filter(|span| span.is_primary).collect();
    Rejected { message, spans, warnings }.into()
}

fn advice(error: &Diagnostic) -> Option<String> {
    let span = error.spans.iter().find(|span| span.is_primary)?;
    let (before, text) = split(span)?;
    let name = text.trim_start_matches("extern crate ").trim_end_matches(';');
    let is_crate =
        !before.ends_with("::") && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
    match error.code() {
        // An import, a path or a crate that cannot be found.
        Some("E0432" | "E0433" | "E0463") if is_crate => Some(format!(
            "if `{name}` is a crate, add it with `cargo add {}`",
            if name == "ac_library" { "ac-library-rs" } else { name }
        )),
        None => {
            let (name, _) = text.split_once('!')?;
            (name == "env" || name.starts_with("include")).then(|| OUTSIDE_DATA.into())
        }
        _ => None,
    }
}

/// The source that `span` covers, as far as its first line goes.
pub fn quoted(span: &Span) -> String {
    split(span).unwrap_or_default().1
}

fn split(span: &Span) -> Option<(String, String)> {
    let line = span.text.first()?;
    let mut chars = line.text.chars().take(line.highlight_end - 1);
    Some((chars.by_ref().take(line.highlight_start - 1).collect(), chars.collect()))
}
