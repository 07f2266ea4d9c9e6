//! Makes `eprint!`, `eprintln!` and `dbg!` evaluate their arguments and print nothing.
//!
//! Each call is renamed, as in `__silent_dbg!(x)`, and the file starts with a short macro of that
//! name. Shadowing the original name would conflict with imports such as `use std::*`. An import
//! under another name, such as `use std::dbg as show`, is changed to import the silent macro.

use anyhow::Result;
use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};

use crate::imports::{Import, imports_after_use};
use crate::source::{Edits, Source, range};
use crate::tokens::{
    each_place, ends_with_colons, has_word, is, is_path_segment, starts_with_call,
};
use crate::tree::{Ids, Tree};

pub const SILENT_PREFIX: &str = "__silent_";

const IGNORE_TEXT: &str = "($($t:tt)*) => {{ _ = ::std::format_args!($($t)*); }}";

/// Each macro, with the rules of its silent version.
const MACROS: [(&str, &[&str]); 3] = [
    ("eprint", &[IGNORE_TEXT]),
    ("eprintln", &["() => { () }", IGNORE_TEXT]),
    (
        "dbg",
        &[
            "($x:expr $(,)?) => { match $x { __value => __value } }",
            "($($x:expr),* $(,)?) => { ($($x),*) }",
        ],
    ),
];

/// Whether debug prints print.
#[derive(Clone, Copy, PartialEq)]
pub enum DebugPrints {
    Shown,
    Silent,
}

/// Renames the calls in one crate. If the crate has its own macro with one of the names, only a
/// call with a path, such as `std::dbg!`, surely means the standard one.
pub fn silence(source: Source) -> Result<Source> {
    let mut edits = source.edit();
    for (name, _) in MACROS.iter().filter(|(name, _)| source.text().contains(name)) {
        let is_standard = !is_redefined(name, source.tokens()?);
        each_place(source.tokens()?, &mut |before, token, after| {
            if !is(Some(token), name) || !starts_with_call(after) || is(before.last(), "$") {
                return;
            }
            if let Some(start) = start_of_std_path(before) {
                edits.replace(start..range(token).start, SILENT_PREFIX);
            } else if is_standard && !ends_with_colons(before) {
                edits.insert(range(token).start, SILENT_PREFIX);
            }
        });
    }
    if MACROS.iter().any(|(name, _)| source.text().contains(name)) {
        silence_imports(source.tokens()?, &mut edits);
    }
    Ok(edits.apply())
}

/// A `use` that renames one of the macros is written again, with a full path for each import.
fn silence_imports(tokens: TokenStream, edits: &mut Edits) {
    let silent = |Import { name: alias, path, .. }: &Import| {
        let is_renamed = |name: &&str| {
            alias != name
                && (*path == ["std", name]
                    || *path == [*name] && !is_redefined(name, tokens.clone()))
        };
        let name = MACROS.iter().map(|&(name, _)| name).find(is_renamed)?;
        Some(format!("crate::{SILENT_PREFIX}{name} as {alias}"))
    };
    each_place(tokens.clone(), &mut |_, token, after| {
        let imports = if is(Some(token), "use") { imports_after_use(after) } else { Vec::new() };
        if imports.iter().any(|import| silent(import).is_some())
            && let Some(end) = after.iter().find(|token| is(Some(token), ";"))
        {
            let text = |import: &Import| {
                silent(import).unwrap_or(import.tokens.to_string().replace(" :: ", "::"))
            };
            let list = imports.iter().map(text).join(", ");
            let tree = if imports.len() > 1 { format!("{{{list}}}") } else { list };
            edits.replace(range(&after[0]).start..range(end).start, tree);
        }
    });
}

/// Whether `tokens` may define a macro called `name`, or import one that is not the standard one.
fn is_redefined(name: &str, tokens: TokenStream) -> bool {
    let (mut is_defined, mut has_macro_with_variable_name) = (false, false);
    let mut is_plain_word = false;
    each_place(tokens, &mut |before, token, after| {
        if is(Some(token), "use") {
            let mut imports = imports_after_use(after).into_iter();
            is_defined |= imports.any(|import| import.name == name && import.path != ["std", name]);
        } else if is(Some(token), "macro_rules") {
            is_defined |= is(after.get(1), name);
            has_macro_with_variable_name |= is(after.get(1), "$");
        } else if is(Some(token), name) {
            is_defined |= is(before.last(), "as");
            is_plain_word |= !starts_with_call(after);
        }
    });
    is_defined || has_macro_with_variable_name && is_plain_word
}

/// The first byte of the `std::` or `::std::` that `tokens` end with.
fn start_of_std_path(tokens: &[TokenTree]) -> Option<usize> {
    let [before @ .., name, _, _] = tokens else { return None };
    let first = if ends_with_colons(before) { &before[before.len() - 2] } else { name };
    let is_inner_module = ends_with_colons(before) && is_path_segment(before.iter().nth_back(2));
    let is_std = is(Some(name), "std") && ends_with_colons(tokens) && !is_inner_module;
    is_std.then(|| range(first).start)
}

/// The definitions of the silent macros that the `kept` items call.
pub fn macros(tree: &Tree, kept: &Ids) -> String {
    let macros = MACROS
        .iter()
        .map(|(name, rules)| (format!("{SILENT_PREFIX}{name}"), rules.join(";\n    ")));
    macros
        .filter(|(name, _)| kept.iter().any(|&id| has_word(tree[id].tokens.clone(), name)))
        .map(|(name, rules)| format!("#[macro_export]\nmacro_rules! {name} {{\n    {rules};\n}}\n"))
        .join("")
}
