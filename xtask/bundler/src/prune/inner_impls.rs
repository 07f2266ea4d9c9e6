//! Finds the impls inside a function. They apply even if the function is never called.

use proc_macro2::{TokenStream, TokenTree};

use super::expansion::header;
use crate::tokens::{each_place, is, is_braces, words};

/// The header of each impl in `stream`, unless it is for a type or a trait that is defined there.
pub fn outward_impls(stream: TokenStream) -> Vec<TokenStream> {
    let mut headers = Vec::new();
    let mut local = Vec::new();
    each_place(stream, &mut |before, token, after| {
        if ["struct", "enum", "trait"].iter().any(|word| is(Some(token), word)) {
            local.extend(after.iter().find(|&name| !is(Some(name), "$")).cloned());
        } else if is(Some(token), "impl")
            && starts_an_item(before.last())
            && let Some(end) = after.iter().position(is_braces)
        {
            headers.push(header(&after[..end]));
        }
    });
    headers.retain(|header| {
        let names = words(header.clone());
        !local.iter().any(|name| names.contains(&name.to_string()))
    });
    headers
}

/// Distinguishes an impl block from the type in `-> impl Trait`.
fn starts_an_item(previous: Option<&TokenTree>) -> bool {
    matches!(previous, None | Some(TokenTree::Group(_)))
        || is(previous, ";")
        || is(previous, "unsafe")
}
