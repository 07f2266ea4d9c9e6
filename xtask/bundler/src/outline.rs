//! Finds the items that loading and inlining need. It works on tokens, without a full parse.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::source::range;
use crate::tokens::{is, starts_with_call};

pub struct Outlines {
    pub solution: Outline,
    pub libraries: BTreeMap<String, Outline>,
}

#[derive(Default)]
pub struct Outline {
    pub inner_attributes: Vec<Attribute>,
    pub macros: Vec<MacroRules>,
    pub extern_crates: Vec<ExternCrate>,
    /// Whether there is a `$name!(..)`, which calls a macro that was passed by name.
    pub calls_a_variable: bool,
}

pub struct Attribute {
    pub name: String,
    pub range: Range<usize>,
}

pub struct MacroRules {
    pub name: String,
    pub name_range: Range<usize>,
    /// Where its first attribute starts, or else `macro_rules`.
    pub start: usize,
    pub body: Group,
    /// Its `#[macro_export]`.
    pub export: Option<Range<usize>>,
}

pub struct ExternCrate {
    pub name: String,
    pub name_range: Range<usize>,
    pub alias: Option<String>,
    pub visibility: String,
    pub has_macro_use: bool,
    /// The whole item, with its attributes.
    pub range: Range<usize>,
}

impl Outline {
    pub fn of(stream: TokenStream) -> Self {
        let mut outline = Self::default();
        let tokens: Vec<_> = stream.clone().into_iter().collect();
        let is_inner = |three: &&[TokenTree]| is(three.first(), "#") && is(three.get(1), "!");
        outline.inner_attributes =
            tokens.chunks(3).take_while(is_inner).filter_map(attribute).collect();
        outline.scan(stream, false);
        outline
    }

    pub fn exported(&self) -> impl Iterator<Item = &MacroRules> {
        self.macros.iter().filter(|rules| rules.export.is_some())
    }

    pub fn exported_names(&self) -> impl Iterator<Item = &String> {
        self.exported().map(|rules| &rules.name)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.macros.iter().any(|rules| rules.name == name)
    }

    fn scan(&mut self, stream: TokenStream, in_macro: bool) {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            match (token, after) {
                (TokenTree::Group(group), _) => {
                    let is_macro =
                        is(before.last(), "!") || is(before.iter().nth_back(2), "macro_rules");
                    self.scan(group.stream(), in_macro || is_macro);
                }
                (
                    TokenTree::Ident(word),
                    [_, TokenTree::Ident(name), TokenTree::Group(body), ..],
                ) if word == "macro_rules" && !in_macro => {
                    let export = attributes(before).find(|found| found.name == "macro_export");
                    let export = export.map(|found| found.range);
                    self.macros.push(MacroRules {
                        name: name.to_string(),
                        name_range: range(name),
                        start: attributes(before)
                            .last()
                            .map_or(range(word), |first| first.range)
                            .start,
                        body: body.clone(),
                        export,
                    });
                }
                (TokenTree::Ident(word), [next, TokenTree::Ident(_), ..])
                    if word == "extern" && is(Some(next), "crate") =>
                {
                    self.extern_crates.extend(extern_crate(before, &tokens[at..]));
                }
                (TokenTree::Punct(mark), [TokenTree::Ident(_), rest @ ..]) => {
                    self.calls_a_variable |= mark.as_char() == '$' && starts_with_call(rest);
                }
                _ => {}
            }
        }
    }
}

/// `item` starts at the word `extern`.
fn extern_crate(before: &[TokenTree], item: &[TokenTree]) -> Option<ExternCrate> {
    let end = item.iter().position(|token| is(Some(token), ";"))?;
    let visibility = (1..=2).find(|&length| is(before.iter().nth_back(length - 1), "pub"));
    let (before, visibility) = before.split_at(before.len() - visibility.unwrap_or(0));
    let start = attributes(before).last().map(|first| first.range);
    Some(ExternCrate {
        name: item[2].to_string(),
        name_range: range(&item[2]),
        alias: is(item.get(3), "as")
            .then(|| item[4..end].iter().map(ToString::to_string).collect()),
        visibility: visibility.iter().cloned().collect::<TokenStream>().to_string(),
        has_macro_use: attributes(before).any(|found| found.name == "macro_use"),
        range: start.unwrap_or(range(visibility.first().unwrap_or(&item[0]))).start
            ..range(&item[end]).end,
    })
}

/// The attributes that `tokens` end with, last first.
fn attributes(tokens: &[TokenTree]) -> impl Iterator<Item = Attribute> {
    tokens.rchunks(2).map_while(|pair| attribute(pair).filter(|_| is(pair.first(), "#")))
}

/// `tokens` are `#[..]` or `#![..]`.
fn attribute(tokens: &[TokenTree]) -> Option<Attribute> {
    match tokens {
        [hash, .., TokenTree::Group(group)] if group.delimiter() == Delimiter::Bracket => {
            Some(Attribute {
                name: group.stream().into_iter().next()?.to_string(),
                range: range(hash).start..range(group).end,
            })
        }
        _ => None,
    }
}
