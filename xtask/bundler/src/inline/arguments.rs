//! Handles a crate name that is passed to a macro as an argument.
//!
//! In `export!(adder)`, the macro may need a single identifier, so the name cannot be replaced by a
//! path. Instead, the module gets a glob import of that name. Any item with the same name takes
//! priority over it.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};

use crate::source::{Edits, range};
use crate::tokens::{ends_with_colons, is, starts_with_colons};

/// `module` ends at the byte `end`. `crates` has each crate's new path, by its name.
pub fn import_crates(
    module: TokenStream,
    end: usize,
    crates: &BTreeMap<String, String>,
    edits: &mut Edits,
) {
    if crates.is_empty() {
        return;
    }
    let mut given = BTreeSet::new();
    let mut pending = vec![(module, false)];
    while let Some((stream, in_call)) = pending.pop() {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            match token {
                TokenTree::Group(inner) if is(before.iter().nth_back(1), "mod") && !in_call => {
                    import_crates(inner.stream(), range(inner).end - 1, crates, edits);
                }
                TokenTree::Group(inner) => {
                    pending.push((inner.stream(), in_call || is(before.last(), "!")));
                }
                TokenTree::Ident(word)
                    if in_call && !ends_with_colons(before) && !starts_with_colons(after) =>
                {
                    given.extend(crates.get_key_value(&word.to_string()));
                }
                _ => {}
            }
        }
    }
    if !given.is_empty() {
        let imports =
            given.iter().map(|(name, path)| format!("pub use {path} as {name};")).join("\n");
        edits.insert(end, format!("\nmod __crates {{ {imports} }} pub use self::__crates::*;"));
    }
}
