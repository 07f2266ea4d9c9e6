//! The names that some tokens use. If it is unclear whether a word is a name, it is included.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::imports::{Import, Path, imports_after_use};
use crate::tokens::{
    SIDE_EFFECT_ATTRIBUTES, ends_with_colons, is, split_words, starts_with_call,
    starts_with_colons, words,
};

#[derive(Default)]
pub struct Mentions {
    pub paths: BTreeSet<Path>,
    pub calls: BTreeSet<Path>,
    /// Each word that may be a method or another member: `.name()`, `::name`, or a macro's
    /// argument.
    pub members: BTreeSet<String>,
    /// `use` inside a block or a macro.
    pub imports: Vec<Import>,
    /// Whether there is a `$name!(..)`, which calls a macro that was passed by name.
    pub calls_a_variable: bool,
    pub has_impl: bool,
    /// Whether there is one of the [`SIDE_EFFECT_ATTRIBUTES`].
    pub has_side_effect_attribute: bool,
}

impl Mentions {
    pub fn of(stream: &TokenStream) -> Self {
        let mut mentions = Self::default();
        mentions.scan(stream.clone(), false);
        mentions
    }

    fn scan(&mut self, stream: TokenStream, in_call: bool) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            match token {
                TokenTree::Group(group) => {
                    self.has_side_effect_attribute |= is(before.last(), "#")
                        && words(group.stream())
                            .iter()
                            .any(|word| SIDE_EFFECT_ATTRIBUTES.contains(&&**word));
                    let is_call = matches!(before, [.., name @ TokenTree::Ident(_), bang]
                        if is(Some(bang), "!") && !is(Some(name), "if"));
                    self.scan(group.stream(), in_call || is_call);
                }
                TokenTree::Literal(literal) if in_call => self.format_string(&literal.to_string()),
                TokenTree::Ident(word) if word == "use" => {
                    self.imports.extend(imports_after_use(after))
                }
                TokenTree::Ident(word) => self.word(word.to_string(), before, after, in_call),
                _ => {}
            }
        }
    }

    fn word(&mut self, word: String, before: &[TokenTree], mut after: &[TokenTree], in_call: bool) {
        let previous = before.last();
        let after_dot = is(previous, ".") && !is(before.iter().nth_back(1), ".");
        let is_called = starts_with_colons(after)
            || matches!(after, [TokenTree::Group(g), ..] if g.delimiter() == Delimiter::Parenthesis);
        if in_call || ends_with_colons(before) || after_dot && is_called {
            self.members.insert(word.clone());
        }
        let is_variable = is(previous, "$") && word != "crate";
        self.calls_a_variable |= is_variable && starts_with_call(after);
        self.has_impl |= word == "impl";
        if after_dot || is_variable || ends_with_colons(before) || is(previous, "fn") {
            return;
        }
        let mut path = vec![word];
        while let [_, _, TokenTree::Ident(segment), rest @ ..] = after
            && starts_with_colons(after)
        {
            path.push(segment.to_string());
            after = rest;
        }
        if starts_with_call(after) {
            self.calls.insert(path)
        } else {
            self.paths.insert(path)
        };
    }

    /// `format!("{X:>WIDTH$}")` uses `X` and `WIDTH`.
    fn format_string(&mut self, literal: &str) {
        let placeholders = literal.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
        let words = placeholders.flat_map(|(text, _)| split_words(text));
        // `{:0WIDTH$}` pads with zeros.
        let names = words.map(|word| word.trim_start_matches('0')).filter(|name| !name.is_empty());
        self.paths.extend(names.map(|name| vec![name.into()]));
    }
}
