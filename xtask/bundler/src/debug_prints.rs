//! Makes `eprint!`, `eprintln!` and `dbg!` evaluate their arguments and print nothing.
//!
//! A short macro shadows each one that the file calls. It stands before the solution's first item.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use proc_macro2::TokenTree;

use crate::outline::Outline;
use crate::source::{Source, range};
use crate::tokens::{each_place, ends_with_colons, has_word, is, starts_with_call};
use crate::tree::{Ids, Tree};

const MACROS: [(&str, &[&str]); 3] = [
    ("eprint", &["($($t:tt)*) => {{ _ = format_args!($($t)*); }}"]),
    ("eprintln", &["() => { () }", "($($t:tt)*) => {{ _ = format_args!($($t)*); }}"]),
    (
        "dbg",
        &["($x:expr $(,)?) => { match $x { x => x } }", "($($x:expr),* $(,)?) => { ($($x),*) }"],
    ),
];

/// Whether debug prints print.
#[derive(Clone, Copy, PartialEq)]
pub enum DebugPrints {
    Shown,
    Silent,
}

/// Turns `std::dbg!` into `dbg!`, which can be shadowed. A crate with its own `dbg!` is left alone.
pub fn drop_paths(source: &Source) -> Result<Source> {
    let outline = Outline::of(source.tokens()?);
    let mut edits = source.edit();
    each_place(source.tokens()?, &mut |before, token, after| {
        let is_named = |(name, _): &(&str, _)| is(Some(token), name) && !outline.defines(name);
        if starts_with_call(after)
            && MACROS.iter().any(is_named)
            && let Some(path) = path_to_std(before)
        {
            edits.replace(path, "");
        }
    });
    Ok(edits.apply())
}

/// The `std::` or `::std::` that `tokens` end with.
fn path_to_std(tokens: &[TokenTree]) -> Option<Range<usize>> {
    let [before @ .., name, _, last] = tokens else { return None };
    let first = if ends_with_colons(before) { &before[before.len() - 2] } else { name };
    (is(Some(name), "std") && ends_with_colons(tokens)).then(|| range(first).start..range(last).end)
}

/// The macros that the `kept` items need.
pub fn macros(tree: &Tree, kept: &Ids) -> String {
    let is_needed = |(name, _): &&(&str, &[&str])| {
        // A library's macro of that name may be imported, and must not be shadowed.
        let is_exported = |&id: &_| id > tree.home && tree.macro_name(id) == Some(name);
        kept.iter().any(|&id| has_word(tree[id].tokens.clone(), name))
            && !kept.iter().any(is_exported)
    };
    let definition = |(name, rules): &(&str, &[&str])| {
        format!("#[allow(unused)]\nmacro_rules! {name} {{\n    {};\n}}\n", rules.join(";\n    "))
    };
    MACROS.iter().filter(is_needed).map(definition).join("")
}
