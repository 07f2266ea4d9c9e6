//! Estimates what a macro call generates, from its tokens and without expanding it.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};

use super::mentions::Mentions;
use crate::imports::{Import, imports};
use crate::tokens::{each_level, is, is_braces, split_words};
use crate::tree::{Id, Tree};

const DEFINERS: [&str; 8] = ["fn", "mod", "struct", "enum", "trait", "type", "const", "static"];

/// A `pub use` with several variables is tried with no more choices of arguments than this.
const MAX_CHOICES: usize = 1000;

#[derive(Default)]
pub struct Expansion {
    /// The items that it may define.
    pub names: BTreeSet<String>,
    /// The functions that it may define, in a trait, in an impl or alone.
    pub functions: BTreeSet<String>,
    pub has_trait: bool,
    /// The `name` of each `struct $name` or `enum $name`.
    pub type_variables: BTreeSet<String>,
    /// The trait and the type of each impl.
    pub headers: Vec<TokenStream>,
    /// What it may re-export.
    pub exports: Vec<Import>,
}

impl Expansion {
    /// `involved` is the call, and then the macros that it leads to.
    pub fn of(involved: &[Id], tree: &Tree, mentions: &HashMap<Id, Mentions>) -> Self {
        let arguments = &mentions[&involved[0]].members;
        let mut expansion = Self::default();
        for &id in involved {
            expansion.has_trait |= mentions[&id].paths.contains(&vec!["trait".to_owned()]);
            expansion.scan(tree[id].tokens.clone(), arguments);
            each_level(tree[id].tokens.clone(), &mut |tokens| {
                for pair in tokens.windows(2).filter(|pair| is(pair.first(), "fn")) {
                    expansion.functions.insert(pair[1].to_string());
                }
            });
        }
        expansion
    }

    fn scan(&mut self, stream: TokenStream, arguments: &BTreeSet<String>) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = &tokens[..];
        while let [token, after @ ..] = rest {
            rest = after;
            if let TokenTree::Group(group) = token {
                self.scan(group.stream(), arguments);
            } else if is(Some(token), "impl")
                && after.iter().any(|next| is_braces(next) || is(Some(next), "for"))
            {
                // The body of an impl defines no names in the module.
                let end = after.iter().position(is_braces).unwrap_or(after.len());
                self.headers.push(header(&after[..end]));
                rest = after.get(end + 1..).unwrap_or_default();
            } else if is(Some(token), "pub") && is(after.first(), "use") {
                let tree = after[1..].iter().take_while(|&token| !is(Some(token), ";"));
                self.exports.extend(filled_in(tree.cloned().collect(), arguments));
            } else if let Some(definer) = DEFINERS.iter().find(|word| is(Some(token), word)) {
                match after.iter().find(|&next| !is(Some(next), "mut")) {
                    Some(TokenTree::Ident(name)) => self.names.extend([name.to_string()]),
                    name if is(name, "$") => {
                        let is_type = ["struct", "enum"].contains(definer);
                        let variable = after.get(1).filter(|_| is_type);
                        self.type_variables.extend(variable.map(ToString::to_string));
                        let is_upper = !["fn", "mod"].contains(definer);
                        let fits =
                            |name: &&String| name.starts_with(char::is_uppercase) == is_upper;
                        self.names.extend(arguments.iter().filter(fits).cloned());
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The imports of a `use` tree such as `$name::*`, with the arguments instead of its variables.
fn filled_in(tree: TokenStream, arguments: &BTreeSet<String>) -> Vec<Import> {
    let mut texts = vec![tree.to_string().replace("$ ", "$").replace("$crate", "crate")];
    while let Some((_, rest)) = texts.first().and_then(|text| text.split_once('$')) {
        let variable = format!("${}", split_words(rest).next().unwrap_or_default());
        let choices = texts.iter().cartesian_product(arguments).take(MAX_CHOICES);
        texts = choices.map(|(text, argument)| text.replace(&variable, argument)).collect();
    }
    texts.iter().flat_map(|text| syn::parse_str(text)).flat_map(|tree| imports(&tree)).collect()
}

/// `Trait for Type`, out of `<generics> Trait for Type where bounds`.
pub fn header(tokens: &[TokenTree]) -> TokenStream {
    let mut depth = 0;
    let mut previous = None;
    let in_generics = |token: &&TokenTree| {
        let is_arrow = is(previous.replace((*token).clone()).as_ref(), "-");
        let was_inside = depth > 0;
        depth += i32::from(is(Some(token), "<")) - i32::from(is(Some(token), ">") && !is_arrow);
        was_inside || depth > 0
    };
    let header = tokens.iter().skip_while(in_generics);
    header.take_while(|&token| !is(Some(token), "where")).cloned().collect()
}
