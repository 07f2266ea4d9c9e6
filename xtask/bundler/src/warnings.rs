//! What in the finished file may behave otherwise than cargo's build does.

use std::collections::BTreeMap;

use anyhow::Result;
use cargo_metadata::PackageId;
use itertools::Itertools;
use verdict::diagnostic::{bytes, quoted};
use verdict::{Compiler, printable};

use crate::check::check;
use crate::inline::Program;
use crate::print::Draft;
use crate::source::range;
use crate::tokens::{each_level, is, split_words, starts_with_call};

/// Macros whose value depends on where the code stands.
const POSITIONS: [&str; 4] = ["line", "column", "file", "module_path"];

pub fn about(program: &Program, draft: &Draft) -> Result<Vec<String>> {
    let doubts = program.doubts.iter().filter(|(id, _)| draft.kept.contains(id));
    let doubts = doubts
        .map(|&(id, doubt)| format!("warning: {} {}", program.tree.describe(id), doubt.words()));
    Ok(doubts.unique().chain(position(program, draft)?).collect())
}

fn position(program: &Program, draft: &Draft) -> Result<Option<String>> {
    if !POSITIONS.iter().any(|name| draft.source.text().contains(&format!("{name}!"))) {
        return Ok(None);
    }
    let mut found = None;
    let is_defined =
        |name: &str| program.tree.ids().any(|id| program.tree.macro_name(id) == Some(name));
    each_level(draft.source.tokens()?, &mut |tokens| {
        for call in tokens.windows(3).filter(|call| starts_with_call(&call[1..])) {
            let name = POSITIONS.iter().find(|name| is(call.first(), name) && !is_defined(name));
            let item = || draft.item_at(range(&call[0]).start);
            found = found
                .or(name.filter(|_| item().and_then(|id| program.dependency_of(id)).is_none()));
        }
    });
    Ok(found.map(|name| {
        format!("warning: `{name}!` gives a place in the bundle, not in your own files")
    }))
}

/// The first `dbg!` that the judge would compile. rustc finds it: under another name, a call fails
/// unless `cfg` drops it or the user has defined the macro.
pub fn dbg(draft: &Draft, links: &[String], compiler: &Compiler) -> Result<Option<String>> {
    const RENAMED: &str = "dbG";
    if !split_words(draft.source.text()).any(|word| word == "dbg") {
        return Ok(None);
    }
    let mut edits = draft.source.edit();
    each_level(draft.source.tokens()?, &mut |tokens| {
        for token in tokens.iter().filter(|token| is(Some(token), "dbg")) {
            edits.replace(range(token), RENAMED);
        }
    });
    let checks = check(&edits.apply(), &[links, &["--edition=2024".into()]].concat(), compiler)?;
    let errors = checks.into_iter().take(1).filter_map(|outcome| outcome.result.err());
    let call = errors.flat_map(|error| error.spans).find(|span| quoted(span).contains(RENAMED));
    Ok(call.map(|span| {
        let line = draft.source.text()[bytes(&span).start..].lines().next().unwrap_or_default();
        let start = printable(&String::from_iter(line.chars().take(60)));
        format!("warning: the judge would compile a `dbg!`, which is slow: {start}")
    }))
}

/// The published crates that the file leaves to the judge.
pub fn crates_needed(
    external: &BTreeMap<String, PackageId>,
    draft: &Draft,
    compiler: &Compiler,
) -> Option<String> {
    let used = external.iter().filter(|(name, _)| draft.source.text().contains(*name));
    let used = used.map(|(_, id)| &compiler.project.metadata[id]);
    let used = used.map(|package| format!("{} {}", package.name, package.version)).join(", ");
    (!used.is_empty()).then(|| format!("note: {} must have {used}", compiler.site.rules().name))
}
