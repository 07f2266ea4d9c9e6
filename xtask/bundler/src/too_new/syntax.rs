//! Finds new syntax that Clippy does not report. It searches tokens, so it covers macros too.

use proc_macro2::{Delimiter, TokenTree};

use crate::tokens::{each_place, is, is_braces, starts_with_call, starts_with_colons};

pub struct NewSyntax {
    pub name: &'static str,
    /// It was added in Rust 1.`minor`.
    pub minor: u64,
    /// Whether the syntax is at a token, given the tokens before and after it.
    is_at: fn(&[TokenTree], &TokenTree, &[TokenTree]) -> bool,
}

static NEW_SYNTAX: [NewSyntax; 4] = [
    NewSyntax { name: "[T; _]", minor: 89, is_at: is_inferred_length },
    NewSyntax { name: "if let .. =>", minor: 95, is_at: is_let_guard },
    NewSyntax { name: "cfg_select!", minor: 95, is_at: is_cfg_select },
    NewSyntax { name: "bool::try_from", minor: 95, is_at: is_bool_from_number },
];

/// What Rust 1.`minor` lacks in `text`, each with its line.
pub fn newer_than(minor: u64, text: &str) -> Vec<(usize, &'static NewSyntax)> {
    let is_defined = |syntax: &NewSyntax| {
        let name = syntax.name.trim_end_matches('!');
        ["", " "].iter().any(|space| text.contains(&format!("macro_rules!{space}{name}")))
    };
    let newer = NEW_SYNTAX.iter().filter(|syntax| syntax.minor > minor && !is_defined(syntax));
    let newer: Vec<_> = newer.collect();
    let mut found = Vec::new();
    each_place(text.parse().unwrap_or_default(), &mut |before, token, after| {
        let here = newer.iter().filter(|syntax| (syntax.is_at)(before, token, after));
        found.extend(here.map(|&syntax| (token.span().start().line, syntax)));
    });
    found
}

fn is_inferred_length(_: &[TokenTree], token: &TokenTree, _: &[TokenTree]) -> bool {
    let TokenTree::Group(group) = token else { return false };
    group.delimiter() == Delimiter::Bracket
        && matches!(&group.stream().into_iter().collect::<Vec<_>>()[..],
            [.., mark, length] if is(Some(mark), ";") && is(Some(length), "_"))
}

/// Any other `if let` has a block after it. A guard ends at `=>`, or with its `matches!`.
fn is_let_guard(before: &[TokenTree], token: &TokenTree, after: &[TokenTree]) -> bool {
    if !is(Some(token), "let") || !(is(before.last(), "if") || is(before.last(), "&")) {
        return false;
    }
    let Some(equals) = after.iter().position(|next| is(Some(next), "=")) else { return false };
    let value = &after[equals + 1..];
    let arrow = value.windows(2).position(|pair| is(pair.first(), "=") && is(pair.last(), ">"));
    // In a macro, a `$` may stand for the block.
    let ends_an_if = |next: &TokenTree| {
        is_braces(next) || is(Some(next), ";") || arrow.is_none() && is(Some(next), "$")
    };
    !value[..arrow.unwrap_or(value.len())].iter().any(ends_an_if)
}

fn is_cfg_select(_: &[TokenTree], token: &TokenTree, after: &[TokenTree]) -> bool {
    is(Some(token), "cfg_select") && starts_with_call(after)
}

fn is_bool_from_number(_: &[TokenTree], token: &TokenTree, after: &[TokenTree]) -> bool {
    is(Some(token), "bool") && starts_with_colons(after) && is(after.get(2), "try_from")
}

#[test]
fn only_the_newer_forms_are_found() {
    for (text, count) in [
        ("let a: [u8; _] = [0; 3];", 1),
        ("match a { Some(P { x }) if let Q { y } = x && y > 0 => {} }", 1),
        ("match a { x if x > 0 && let Some(y) = f::<A, B>(x) => y }", 1),
        ("matches!(a, x if let Some(1) = x)", 1),
        ("std::cfg_select! { _ => {} } bool::try_from(1u8)", 2),
        ("match a { [_, _] => if let A = b { 1 } else { 2 } _ => 3 }", 0),
        ("if a && let Some(b) = c {} while let Some(a) = b {}", 0),
        ("macro_rules! m { ($p:pat, $b:block) => { if let $p = f() $b } }", 0),
        ("macro_rules! cfg_select { () => {} } cfg_select!(); \"[u8; _]\"", 0),
    ] {
        assert_eq!(newer_than(88, text).len(), count, "{text}");
    }
    assert!(newer_than(89, "[0; _]").is_empty());
}
