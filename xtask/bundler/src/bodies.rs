//! Hides the bodies of functions from syn, which would spend most of its time on them.
//!
//! ```text
//! fn f() { 1 + 2 }   is parsed as   fn f() { __body! { 1 + 2 } }
//! ```

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::tokens::{is, is_braces};

pub fn hide(stream: TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(stream);
    for item in tokens.split_inclusive_mut(|token| is_braces(token) || is(Some(token), ";")) {
        let Some((TokenTree::Group(body), head)) = item.split_last_mut() else { continue };
        let is_function = head.windows(2).any(names_a_function);
        if body.delimiter() == Delimiter::Brace {
            let inside = if is_function { quote!(__body! #body) } else { hide(body.stream()) };
            *body = refilled(body, inside);
        }
    }
    tokens.into_iter().collect()
}

/// Undoes [`hide`].
pub fn show(stream: TokenStream) -> TokenStream {
    let shown = |token| match token {
        TokenTree::Group(braces) if braces.delimiter() == Delimiter::Brace => {
            match &Vec::from_iter(braces.stream())[..] {
                [name, _, body] if is(Some(name), "__body") => body.clone(),
                _ => refilled(&braces, show(braces.stream())).into(),
            }
        }
        _ => token,
    };
    stream.into_iter().map(shown).collect()
}

/// Tells `fn f` from the type `fn(u8)`.
fn names_a_function(pair: &[TokenTree]) -> bool {
    matches!(pair, [word, TokenTree::Ident(_)] if is(Some(word), "fn"))
}

fn refilled(group: &Group, stream: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), stream);
    new.set_span(group.span());
    new
}

#[test]
fn only_the_bodies_of_functions_are_hidden_and_they_come_back() {
    let source = quote! {
        trait T { fn f(); const N: u8 = { 1 }; }
        impl T for fn(u8) { fn f() -> A<{ 2 }> { 3 } fn g() { fn h() {} } }
    };
    let hidden = quote! {
        trait T { fn f(); const N: u8 = { 1 }; }
        impl T for fn(u8) { fn f() -> A<{ __body! { 2 } }> { 3 } fn g() { __body! { fn h() {} } } }
    };
    assert_eq!(hide(source.clone()).to_string(), hidden.to_string());
    assert_eq!(show(hidden).to_string(), source.to_string());
}
