//! Helpers for matching a token and its neighbours. Macros contain tokens and not syntax, so the
//! stages that look inside macros work on tokens.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::Attribute;

/// An item with one of these attributes has an effect even if no code names it.
pub const SIDE_EFFECT_ATTRIBUTES: [&str; 5] =
    ["global_allocator", "used", "no_mangle", "export_name", "link_section"];

/// Calls `visit` with the tokens of `stream`, and then of each group inside it.
pub fn each_level(stream: TokenStream, visit: &mut impl FnMut(&[TokenTree])) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    visit(&tokens);
    for token in tokens {
        if let TokenTree::Group(group) = token {
            each_level(group.stream(), visit);
        }
    }
}

/// Calls `visit` with each token at any depth, and with the tokens before and after it.
pub fn each_place(
    stream: TokenStream,
    visit: &mut impl FnMut(&[TokenTree], &TokenTree, &[TokenTree]),
) {
    each_level(stream, &mut |tokens| {
        for (at, token) in tokens.iter().enumerate() {
            visit(&tokens[..at], token, &tokens[at + 1..]);
        }
    });
}

/// Every name in `stream`.
pub fn words(stream: TokenStream) -> HashSet<String> {
    let mut words = HashSet::new();
    each_level(stream, &mut |tokens| {
        let names = tokens.iter().filter(|token| matches!(token, TokenTree::Ident(_)));
        words.extend(names.map(ToString::to_string));
    });
    words
}

pub fn has_word(stream: TokenStream, word: &str) -> bool {
    stream.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_word(group.stream(), word),
        _ => is(Some(&token), word),
    })
}

/// The names of the built-in types in `stream`, in order.
pub fn primitives(stream: &TokenStream) -> Vec<String> {
    let is_primitive = |word: &&str| {
        let width = word.strip_prefix(['i', 'u', 'f']).unwrap_or_default();
        ["8", "16", "32", "64", "128", "size"].contains(&width)
            || ["bool", "char", "str", "String"].contains(word)
    };
    split_words(&stream.to_string()).filter(is_primitive).map(String::from).collect()
}

/// Splits any text into words. The text does not have to be valid Rust.
pub fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Whether `token` is this word or this one punctuation mark.
pub fn is(token: Option<&TokenTree>, text: &str) -> bool {
    match token {
        Some(TokenTree::Ident(word)) => word == text,
        Some(TokenTree::Punct(mark)) => {
            text.len() == 1 && text.as_bytes()[0] == mark.as_char() as u8
        }
        _ => false,
    }
}

/// Whether `tokens` start with `::`.
pub fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(a), TokenTree::Punct(b), ..]
        if (a.as_char(), a.spacing(), b.as_char()) == (':', Spacing::Joint, ':'))
}

pub fn ends_with_colons(tokens: &[TokenTree]) -> bool {
    starts_with_colons(&tokens[tokens.len().saturating_sub(2)..])
}

/// Tells the `a` of `a::b` from the `use` of `use ::b`.
pub fn is_path_segment(token: Option<&TokenTree>) -> bool {
    token.is_some_and(|token| syn::parse2::<syn::Path>(token.clone().into()).is_ok())
}

/// Whether `tokens` start with the `!(...)` of a macro call.
pub fn starts_with_call(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [bang, TokenTree::Group(_), ..] if is(Some(bang), "!"))
}

pub fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

pub fn find_attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|a| a.path().is_ident(name))
}
