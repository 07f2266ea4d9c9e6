//! The items that act although nothing names them: a `#[global_allocator]`, a `#[used]` static, an
//! exported symbol, and a function with an `impl` inside.

use proc_macro2::{TokenStream, TokenTree};

use super::expansion::header;
use super::graph::Graph;
use crate::tokens::{each_level, is, is_braces, words};
use crate::tree::{Id, Kind};

/// The first of `involved` is needed once all the items of one of these lists are. The others are
/// the macros that it leads to.
pub fn conditions(involved: &[Id], is_own: bool, graph: &Graph) -> Vec<Vec<Id>> {
    let (tree, item) = (graph.tree, involved[0]);
    if tree.is_macro(item) {
        return Vec::new();
    }
    if involved.iter().any(|id| graph.mentions[id].has_acting_attribute) {
        // Someone else's crate counts only if the solution comes to use it.
        return vec![Vec::from_iter(tree.root_of(item).filter(|_| !is_own))];
    }
    if matches!(tree[item].kind, Kind::Expansion) {
        return Vec::new();
    }
    let with_impls = involved.iter().filter(|id| graph.mentions[id].has_impl);
    let headers = with_impls.flat_map(|&id| outward_impls(tree[id].tokens.clone()));
    let types = headers.map(|header| graph.types(tree.module_of(item), &header, 0));
    types.filter(|types| !types.is_empty()).collect()
}

/// The header of each impl in `stream`, unless it is for a type or a trait that is defined there.
fn outward_impls(stream: TokenStream) -> Vec<TokenStream> {
    let (mut headers, mut local) = (Vec::new(), Vec::new());
    each_level(stream, &mut |tokens| {
        for (at, token) in tokens.iter().enumerate() {
            let (previous, after) = (tokens[..at].last(), &tokens[at + 1..]);
            if ["struct", "enum", "trait"].iter().any(|word| is(Some(token), word)) {
                local.extend(after.iter().find(|&name| !is(Some(name), "$")).cloned());
            } else if is(Some(token), "impl")
                && starts_an_item(previous)
                && let Some(end) = after.iter().position(is_braces)
            {
                headers.push(header(&after[..end]));
            }
        }
    });
    headers.retain(|header| {
        let names = words(header.clone());
        !local.iter().any(|name| names.contains(&name.to_string()))
    });
    headers
}

/// Tells an impl from the type in `-> impl Trait`.
fn starts_an_item(previous: Option<&TokenTree>) -> bool {
    matches!(previous, None | Some(TokenTree::Group(_)))
        || is(previous, ";")
        || is(previous, "unsafe")
}
