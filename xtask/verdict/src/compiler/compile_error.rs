//! Turns a failed build into an error, with advice where possible.

use std::fmt::{self, Display};

use anyhow::{Error, anyhow};
use cargo_metadata::diagnostic::DiagnosticLevel;
use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Span, code, primary_spans, split};
use crate::{Level, Message, Site};

pub const OUTSIDE_DATA: &str = "`env!`, `include!`, `include_bytes!` or `include_str!` reads local \
            data that the judge does not have: put the content in the source";

const OTHER_PLATFORM: &str =
    "this part of `std::os` exists on the judge's platform, but not on this one";

/// An error in the source, and not in the tools. A judge would report CE.
#[derive(Debug)]
pub struct CompileError {
    pub message: String,
    /// The places that rustc's errors point to.
    pub spans: Vec<Span>,
    /// Its warnings, one line each.
    pub warnings: Vec<String>,
    /// The build failed only because it needs the judge's platform, so it may compile on the judge.
    pub needs_judges_platform: bool,
}

impl CompileError {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            spans: Vec::new(),
            warnings: Vec::new(),
            needs_judges_platform: false,
        }
    }

    /// Separates a compile error from a failure of the tools.
    pub fn catch<T>(result: anyhow::Result<T>) -> anyhow::Result<Result<T, Self>> {
        result.map(Ok).or_else(|error| error.downcast().map(Err))
    }
}

impl Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.trim_end())
    }
}

impl std::error::Error for CompileError {}

/// An error without a source location and without a code, such as a full disk, is a failure of the
/// tools.
pub fn failure(mut errors: Vec<Diagnostic>, site: Site, what: &str, stderr: &str) -> Error {
    let warnings = super::warnings::brief(&errors);
    // The closing count includes the warnings, which are not shown with the errors.
    let is_count = |error: &Diagnostic| error.message.starts_with("aborting due to");
    errors.retain(|error| error.level == DiagnosticLevel::Error && !is_count(error));
    let rendered = errors.iter().filter_map(|error| error.rendered.as_ref()).join("");
    if errors.iter().all(|error| error.spans.is_empty() && code(error).is_none()) {
        return anyhow!("{what}\n{}", if errors.is_empty() { stderr } else { &rendered });
    }
    let needs_judges_platform = needs_judges_platform(&errors, site);
    let advice = errors.iter().filter_map(|error| advice(error, site)).unique();
    let advice = advice.chain(needs_judges_platform.then(|| OTHER_PLATFORM.into()));
    let message = rendered
        + &advice.map(|advice| format!("{}\n", Message::new(Level::Help, advice))).join("");
    let spans = errors.iter().flat_map(primary_spans).cloned().collect();
    CompileError { message, spans, warnings, needs_judges_platform }.into()
}

fn needs_judges_platform(errors: &[Diagnostic], site: Site) -> bool {
    let lacks_module = |error: &Diagnostic| {
        let text = error.rendered.as_deref().unwrap_or("");
        site.rules().os_modules().any(|module| text.contains(&format!("`{module}` in `os`")))
    };
    // If the module is missing, so are the methods of its traits.
    let follows = |error: &Diagnostic| code(error) == Some("E0599");
    errors.iter().any(lacks_module)
        && errors.iter().all(|error| lacks_module(error) || follows(error))
}

fn advice(error: &Diagnostic, site: Site) -> Option<String> {
    let (before, text) = split(primary_spans(error).next()?)?;
    let name = text.trim_start_matches("extern crate ").trim_end_matches(';');
    let is_crate =
        !before.ends_with("::") && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
    match code(error) {
        // An import, a path or a crate that cannot be found.
        Some("E0432" | "E0433" | "E0463") if is_crate => {
            let package = if name == "ac_library" { "ac-library-rs" } else { name };
            let judges = site.rules().find_crate(package);
            let command = judges.map_or(format!("cargo add {package}"), |it| it.cargo_add());
            Some(format!("if `{name}` is a crate, add it with `{command}`"))
        }
        None => {
            let (name, _) = text.split_once('!')?;
            (name == "env" || name.starts_with("include")).then(|| OUTSIDE_DATA.into())
        }
        _ => None,
    }
}
