//! Rewrites paths and macro calls to refer to the inlined crates, inside macros too.

use std::collections::BTreeMap;

use proc_macro2::{Group, TokenStream, TokenTree};

use crate::source::{Edits, range};
use crate::tokens::{ends_with_colons, is, is_path_segment, starts_with_call, starts_with_colons};
use crate::tree::LIB_MODULE;

/// What the start of a path, or the name in a macro call, has to become.
pub struct Renames {
    /// What `crate` becomes; `None` in the solution.
    pub root: Option<String>,
    pub crates: BTreeMap<String, String>,
    pub macro_calls: BTreeMap<String, String>,
}

pub fn path_to(library: &str) -> String {
    format!("crate::{LIB_MODULE}::{library}")
}

impl Renames {
    pub fn add_macros<'a>(&mut self, names: impl Iterator<Item = &'a String>, library: &str) {
        let with_path = |name: &String| (name.clone(), format!("{}::{name}", path_to(library)));
        self.macro_calls.extend(names.map(with_path));
    }

    pub fn apply(&self, stream: TokenStream, edits: &mut Edits) {
        self.rename(stream, self.root.is_none(), edits);
    }

    /// `sees_crates` is true in the solution's root module, whose glob import brings the crates
    /// into scope.
    fn rename(&self, stream: TokenStream, sees_crates: bool, edits: &mut Edits) {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            match token {
                TokenTree::Group(group) => self.rename_inside(group, before, sees_crates, edits),
                TokenTree::Ident(word) => {
                    if let Some(path) = self.new_path(&word.to_string(), before, after, sees_crates)
                    {
                        // The leading `::` of `::name` is replaced too.
                        let first = if ends_with_colons(before) { &tokens[at - 2] } else { token };
                        edits.replace(range(first).start..range(token).end, path);
                    }
                }
                _ => {}
            }
        }
    }

    fn rename_inside(
        &self,
        group: &Group,
        before: &[TokenTree],
        sees_crates: bool,
        edits: &mut Edits,
    ) {
        let follows = |word, distance: usize| is(before.iter().nth_back(distance - 1), word);
        if follows("pub", 1) && group.stream().to_string() == "crate" {
            // `pub(crate)` would now make the item visible to the solution, where it could hide the
            // solution's own methods.
            if let Some(root) = &self.root {
                edits.replace(range(group), format!("(in {root})"));
            }
        } else if !ends_with_colons(before) && !follows("stringify", 2) {
            // The `b` of `use a::{b::c}` starts no path, and `stringify!` keeps its text.
            let is_elsewhere = follows("mod", 2) || follows("macro_rules", 3);
            self.rename(group.stream(), sees_crates && !is_elsewhere, edits);
        }
    }

    fn new_path(
        &self,
        word: &str,
        before: &[TokenTree],
        after: &[TokenTree],
        sees_crates: bool,
    ) -> Option<&String> {
        if word == "crate" {
            return self.root.as_ref().filter(|_| !is(before.last(), "extern"));
        }
        let (krate, call) = (self.crates.get(word), self.macro_calls.get(word));
        krate.or(call)?;
        let after_colons = ends_with_colons(before);
        if is(before.last(), "$") || after_colons && is_path_segment(before.iter().nth_back(2)) {
            return None;
        }
        let is_imported =
            is(before.last(), "use") && (is(after.first(), ";") || is(after.first(), "as"));
        // `name::<2>()` calls a function that has the crate's name.
        let starts_path = starts_with_colons(after) && !is(after.get(2), "<");
        match krate {
            Some(path) if starts_path || is_imported => {
                let is_found =
                    sees_crates && *path == path_to(word) && !after_colons && !is_imported;
                (!is_found).then_some(path)
            }
            _ => call.filter(|_| starts_with_call(after) || is_imported),
        }
    }
}
