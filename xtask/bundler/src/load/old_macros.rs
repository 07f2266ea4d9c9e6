//! Finds the exported macros that may mean something else in edition 2024.
//!
//! Under cargo, a macro keeps the edition of its own crate wherever it is called. In a single file
//! it does not. rustc checks only the calls inside the crate, so this module looks for these
//! patterns:
//!
//! ```text
//! { let a = f(); g().size() }      the value of `g()` is dropped before `a`, not after it
//! if let .. = f() { } else { }     the value of `f()` is dropped before the `else`
//! [1, 2].into_iter()               gives values, not references, since edition 2021
//! ```

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

use crate::incompatibility::Incompatibility;
use crate::outline::Outline;
use crate::source::{Source, range};
use crate::tokens::{each_level, is, is_braces, words};

/// A macro in a published crate is marked only if it names a type for which that crate implements
/// `Drop`.
pub fn mark(source: &Source, edition: &str, is_own: bool) -> Result<Source> {
    let (mut edits, dropped) = (source.edit(), types_with_drop(source.tokens()?));
    let outline = Outline::of(source.tokens()?);
    for rules in outline.exported() {
        let names = words(rules.body.stream());
        let start = range(&rules.body).start;
        let may_matter = is_own || dropped.iter().any(|name| names.contains(name));
        if may_matter && edition < "2021" && names.contains("into_iter") {
            edits.insert(start, Incompatibility::OldMacro.comment());
        } else if may_matter && reorders(rules.body.stream()) {
            edits.insert(start, Incompatibility::DropOrder.comment());
        }
    }
    Ok(edits.apply())
}

fn types_with_drop(stream: TokenStream) -> Vec<String> {
    let mut types = Vec::new();
    each_level(stream, &mut |tokens| {
        let impls = tokens.windows(3).filter(|w| is(w.first(), "Drop") && is(w.get(1), "for"));
        types.extend(impls.map(|header| header[2].to_string()));
    });
    types
}

fn reorders(rules: TokenStream) -> bool {
    let mut found = false;
    each_level(rules, &mut |tokens| {
        let has = |word| tokens.iter().any(|token| is(Some(token), word));
        let has_if_let = tokens.windows(2).any(|w| is(w.first(), "if") && is(w.get(1), "let"));
        let tail = tokens.rsplit(|token| is(Some(token), ";")).next().unwrap_or_default();
        found |= has_if_let && has("else") || has("let") && may_hold_a_temporary(tail);
        // Before edition 2024, the temporaries of such a block lived until the end of the caller's
        // statement.
        if let [block @ TokenTree::Group(inner)] = tokens {
            let inner: Vec<_> = inner.stream().into_iter().collect();
            found |= is_braces(block)
                && !inner.iter().any(|token| is(Some(token), ";"))
                && may_hold_a_temporary(&inner);
        }
    });
    found
}

/// Whether an expression borrows something, outside the blocks in it.
fn may_hold_a_temporary(expression: &[TokenTree]) -> bool {
    let is_variable = expression.len() == 2 && is(expression.first(), "$");
    is_variable
        || expression.iter().any(|token| match token {
            TokenTree::Group(group) if !is_braces(token) => {
                let inner: Vec<_> = group.stream().into_iter().collect();
                inner.len() > 2 && may_hold_a_temporary(&inner)
            }
            _ => is(Some(token), ".") || is(Some(token), "&"),
        })
}

#[test]
fn only_a_macro_that_may_change_is_marked() {
    for (body, is_marked) in [
        ("{ let a = f(); g($x).size() }", true),
        ("{ let a = f(); $x }", true),
        ("{ g(&f($x)) }", true),
        ("if let Some(a) = $x { a } else { f() }", true),
        ("{ let a = $x.len(); if a > b { b = a; true } else { false } }", false),
        ("{ let a = f().g(); a }", false),
        ("$x.max(1)", false),
    ] {
        let text = format!("#[macro_export] macro_rules! m {{ ($x:expr) => {{ {body} }} }}");
        let incompatibilities = |is_own| {
            Incompatibility::all_in(mark(&Source::new(&text), "2021", is_own).unwrap().text())
                .count()
        };
        assert_eq!(
            [incompatibilities(true), incompatibilities(false)],
            [is_marked.into(), 0],
            "{body}"
        );
    }
}
