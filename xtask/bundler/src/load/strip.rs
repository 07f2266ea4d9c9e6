//! Removes documentation, lint attributes and tests, also inside macro definitions.

use anyhow::Result;
use proc_macro2::{Group, TokenStream, TokenTree};

use crate::source::{Edits, Source, range, text_of};
use crate::tokens::{each_place, is, is_braces};

/// Attributes that change nothing in the compiled program.
const IGNORED_ATTRIBUTES: [&str; 6] = ["doc", "must_use", "deprecated", "warn", "deny", "forbid"];

pub fn strip(source: &Source) -> Result<Source> {
    let mut edits = source.edit();
    scan(source.tokens()?, &mut edits);
    Ok(edits.apply())
}

/// A macro's patterns and the arguments of a call stay whole, or they might no longer match.
fn scan(stream: TokenStream, edits: &mut Edits) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        let has_bang = is(before.last(), "!");
        let hash =
            before.iter().nth_back(usize::from(has_bang)).filter(|&mark| is(Some(mark), "#"));
        let is_pattern = is(after.first(), "=") && is(after.get(1), ">");
        match hash {
            Some(hash) if is_ignored(group) => {
                edits.replace(range(hash).start..range(group).end, "")
            }
            Some(_)
                if ["test", "cfg(test)"]
                    .contains(&&*group.stream().to_string().replace(' ', "")) =>
            {
                let is_item = is(after.first(), "mod") || is(after.first(), "fn");
                if let Some(body) = after
                    .iter()
                    .take_while(|&next| !is(Some(next), ";"))
                    .find(|next| is_item && is_braces(next))
                {
                    edits.replace(range(body), "{}");
                }
            }
            None if is_pattern && !has_bang => remove_doc_comments(group.stream(), edits),
            None if !has_bang => scan(group.stream(), edits),
            _ => {}
        }
    }
}

/// rustc ignores a doc comment in a macro's pattern. The bundle would have it as `#[doc = ..]`,
/// which rustc does not ignore.
fn remove_doc_comments(pattern: TokenStream, edits: &mut Edits) {
    each_place(pattern, &mut |_, token, _| {
        if is(Some(token), "#") && text_of(token).starts_with('/') {
            edits.replace(range(token), " ");
        }
    });
}

fn is_ignored(attribute: &Group) -> bool {
    let tokens: Vec<TokenTree> = attribute.stream().into_iter().collect();
    let is_for_clippy = match &tokens[..] {
        [_, TokenTree::Group(lints)] => {
            let lints = lints.stream().to_string();
            lints.split(',').all(|lint| lint.trim().starts_with("clippy"))
        }
        _ => false,
    };
    // An attribute with a `$` may be the whole body of a repetition, which must not be empty.
    let is_literal = !tokens.iter().any(|token| is(Some(token), "$"));
    is_literal && (is_for_clippy || IGNORED_ATTRIBUTES.iter().any(|name| is(tokens.first(), name)))
}

#[test]
fn only_remarks_are_dropped() {
    let cases = [
        ("//! a\n/// b\n#[allow(clippy::c)]#[allow(d)] x", "\n\n#[allow(d)] x"),
        ("m!(#[must_use] x)", "m!(#[must_use] x)"),
        ("{ (#[must_use]) => { #[must_use]#[doc = $d] } }", "{ (#[must_use]) => { #[doc = $d] } }"),
        ("{ (/** a */$(/*! b */#[doc = $c])*) => {} }", "{ ( $( #[doc = $c])*) => {} }"),
        ("m!(/** a */ x)", "m!(/** a */ x)"),
        ("#[cfg(test)] mod $m { x }", "#[cfg(test)] mod $m {}"),
    ];
    for (text, expected) in cases {
        assert_eq!(strip(&Source::new(text)).unwrap().text(), expected);
    }
}
