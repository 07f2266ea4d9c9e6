//! Finds code that the user's rustc accepts and the judge's older rustc does not.
//!
//! The result depends on the bundle, because that contains only what the solution needs. The user's
//! own files are checked to decide whether a bundle is needed, and to find the line.

mod syntax;

use std::path::Path;

use anyhow::Result;
use fs_err as fs;
use itertools::Itertools;
use verdict::diagnostic::{Diagnostic, lint, primary_spans, span_text};
use verdict::{Compiler, Solution, display_path};
use walkdir::WalkDir;

use crate::source::Source;
use crate::tokens::split_words;
use crate::{Bundle, links_to};

const EDITION: &str = "--edition=2024";

/// One use of something new.
struct TooNewUse {
    /// Such as `src/bin/a.rs:3`.
    place: String,
    name: String,
    /// The first version of Rust that supports it.
    version: String,
}

/// Whether the solution or the user's library has such code, needed or not.
pub fn may_be_too_new(solution: &Path, compiler: &Compiler) -> bool {
    compiler.is_newer_than_judges
        && in_own_files(solution, compiler.local()).is_ok_and(|uses| !uses.is_empty())
}

impl Bundle {
    /// One line for each use of something too new. It fails if Clippy cannot run.
    pub fn too_new(&self, solution: &Path, compiler: &Compiler) -> Result<Vec<String>> {
        if !compiler.is_newer_than_judges {
            return Ok(Vec::new());
        }
        let compiler = compiler.local();
        let file = compiler.folder_with(&self.text_to_compile)?.join("main.rs");
        let mut flags = links_to(&self.external, compiler)?;
        flags.push(EDITION.into());
        let mut needed = in_std(&file, &flags, compiler)?;
        needed.extend(in_syntax(&file, compiler));
        if needed.is_empty() {
            return Ok(Vec::new());
        }
        let own = in_own_files(solution, compiler).unwrap_or_default();
        let rules = compiler.site.rules();
        let mut lines = Vec::new();
        for TooNewUse { name, version, .. } in needed {
            let uses = own.iter().filter(|used| used.name == name);
            let mut places = uses.map(|used| used.place.clone()).collect_vec();
            if places.is_empty() {
                places.push(first_mention(&name, compiler).unwrap_or("an inlined crate".into()));
            }
            let judge = format!("{} has {}", rules.name, rules.rustc);
            let line =
                |place: String| format!("{place}: `{name}` needs Rust {version}, and {judge}");
            lines.extend(places.into_iter().map(line));
        }
        Ok(lines.into_iter().unique().collect())
    }
}

fn in_own_files(solution: &Path, compiler: &Compiler) -> Result<Vec<TooNewUse>> {
    let crates = compiler.crates()?;
    let mut flags = crates.links_to(crates.uses(&compiler.project.package.id, true));
    flags.push(EDITION.into());
    let mut uses = in_std(solution, &flags, compiler)?;
    let files = WalkDir::new(Solution::home(solution)).into_iter().flatten();
    uses.extend(files.flat_map(|file| in_syntax(file.path(), compiler)));
    uses.extend(in_library(compiler)?);
    Ok(uses)
}

/// A library without such code is not checked again until it changes.
fn in_library(compiler: &Compiler) -> Result<Vec<TooNewUse>> {
    let (crates, project) = (compiler.crates()?, compiler.project);
    let passed = project.build_dir().join(format!("library-passed-{}", compiler.site.keyword()));
    if fs::read_to_string(&passed).ok() == Some(crates.stamp.to_string()) {
        return Ok(Vec::new());
    }
    let mut uses = crates.own_files.iter().flat_map(|file| in_syntax(file, compiler)).collect_vec();
    for id in crates.ids().filter(|id| verdict::is_own(&project.metadata[id])) {
        let target = &crates[id].target;
        let mut flags = crates.flags_of(id);
        flags.push(format!("--edition={}", target.edition));
        // Some crates compile only under cargo. Their code is still checked as part of the bundle.
        uses.extend(in_std(target.src_path.as_ref(), &flags, compiler).unwrap_or_default());
    }
    if uses.is_empty() {
        fs::write(passed, crates.stamp.to_string())?;
    }
    Ok(uses)
}

fn in_std(source: &Path, flags: &[String], compiler: &Compiler) -> Result<Vec<TooNewUse>> {
    let read = |warning: &Diagnostic| {
        let span = primary_spans(warning).next()?;
        let text = span_text(span);
        let path = text.split('(').next()?.split("::<").next()?;
        Some(TooNewUse {
            place: format!("{}:{}", display_path(span.file_name.as_ref()), span.line_start),
            name: path.rsplit("::").next()?.trim().into(),
            // The message ends with the version, in backticks.
            version: warning.message.rsplit('`').nth(1).unwrap_or_default().into(),
        })
    };
    let warnings = compiler.lint_newer_std(source, flags)?;
    Ok(lint(&warnings, "clippy::incompatible_msrv").filter_map(read).collect())
}

fn in_syntax(file: &Path, compiler: &Compiler) -> Vec<TooNewUse> {
    let is_source = file.extension() == Some("rs".as_ref());
    let text = if is_source { fs::read_to_string(file).unwrap_or_default() } else { String::new() };
    // The newest syntax may be unknown to syn, but its tokens can still be searched.
    let source = Source::of_file(&text).unwrap_or(Source::new(text));
    let found = syntax::newer_than(compiler.site.rules().rustc.minor, source.text());
    let read = |(line, syntax): (usize, &syntax::NewSyntax)| TooNewUse {
        place: format!("{}:{line}", display_path(file)),
        name: syntax.name.into(),
        version: format!("1.{}.0", syntax.minor),
    };
    found.into_iter().map(read).collect()
}

/// Clippy does not see into a library's macro until it is called, so its text is searched.
fn first_mention(name: &str, compiler: &Compiler) -> Option<String> {
    compiler.crates().ok()?.own_files.iter().find_map(|file| {
        let text = fs::read_to_string(file).ok()?;
        let index = text.lines().position(|line| split_words(line).contains(name))?;
        Some(format!("{}:{}", display_path(file), index + 1))
    })
}
