//! Points paths and macro calls at the inlined crates, inside macros too.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::bundle::edit::{Edits, range};
use crate::bundle::tokens::{ends_with_colons, is, starts_with_call, starts_with_colons};
use crate::bundle::tree::HOME;

/// What the start of a path, or the name in a macro call, has to become.
pub struct Renames {
    /// What `crate` becomes; `None` in the solution.
    pub own: Option<String>,
    pub crates: BTreeMap<String, String>,
    pub macros: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The solution's root module, where the glob import already finds the crates.
    Top,
    Elsewhere,
}

pub fn path_to(library: &str) -> String {
    format!("crate::{HOME}::{library}")
}

impl Renames {
    pub fn add_macros(&mut self, names: impl Iterator<Item = String>, library: &str) {
        let with_path = |name: String| (name.clone(), format!("{}::{name}", path_to(library)));
        self.macros.extend(names.map(with_path));
    }

    pub fn apply(&self, stream: TokenStream, place: Place, edits: &mut Edits) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            let back = |by: usize| at.checked_sub(by).map(|at| &tokens[at]);
            let word = match token {
                TokenTree::Ident(word) => word.to_string(),
                TokenTree::Group(group) => {
                    let is_visibility = is(back(1), "pub")
                        && group.delimiter() == Delimiter::Parenthesis
                        && group.stream().to_string() == "crate";
                    let leaves_top = is(back(2), "mod") || is(back(3), "macro_rules");
                    // No path starts inside the braces of `use a::{b::c}`.
                    let is_inert = ends_with_colons(before) || is(back(2), "stringify");
                    match &self.own {
                        // Or the solution would see the crate's private methods.
                        Some(own) if is_visibility => {
                            edits.replace(range(group), format!("(in {own})"))
                        }
                        _ if is_visibility || is_inert => {}
                        _ if leaves_top => self.apply(group.stream(), Place::Elsewhere, edits),
                        _ => self.apply(group.stream(), place, edits),
                    }
                    continue;
                }
                _ => continue,
            };
            let is_imported =
                is(back(1), "use") && (is(after.first(), ";") || is(after.first(), "as"));
            let after_colons = ends_with_colons(before);
            let renamed = if word == "crate" {
                self.own.as_ref().filter(|_| !is(back(1), "extern"))
            } else if is(back(1), "$") || after_colons && is_path_segment(back(3)) {
                None
            } else if let Some(path) = self.crates.get(&word)
                && (starts_with_colons(after) || is_imported)
            {
                let is_found = place == Place::Top && *path == path_to(&word);
                (!is_found || after_colons || is_imported).then_some(path)
            } else {
                (self.macros.get(&word)).filter(|_| starts_with_call(after) || is_imported)
            };
            if let Some(path) = renamed {
                let first = back(2).filter(|_| after_colons).unwrap_or(token);
                edits.replace(range(first).start..range(token).end, path);
            }
        }
    }
}

/// Tells `a::b` from `use ::b`.
fn is_path_segment(token: Option<&TokenTree>) -> bool {
    token.is_some_and(|token| syn::parse2::<syn::Path>(token.clone().into()).is_ok())
}
