//! What a macro call writes, as far as its tokens and those of the macro tell without expanding it.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{TokenStream, TokenTree};

use super::mentions::Mentions;
use crate::tokens::{each_level, is, is_braces};
use crate::tree::{Id, Kind, Tree};

const DEFINERS: [&str; 8] = ["fn", "mod", "struct", "enum", "trait", "type", "const", "static"];

#[derive(Default)]
pub struct Expansion {
    /// The items that it may define.
    pub names: BTreeSet<String>,
    /// The functions that it may define, in a trait, in an impl or alone.
    pub functions: BTreeSet<String>,
    pub has_trait: bool,
    /// Whether it defines a struct or an enum that one of its arguments names.
    pub has_type: bool,
    /// The trait and the type of each impl.
    pub headers: Vec<TokenStream>,
}

impl Expansion {
    pub fn of(
        call: Id,
        tree: &Tree,
        mentions: &HashMap<Id, Mentions>,
        definitions: &HashMap<&str, Vec<Id>>,
    ) -> Self {
        // The call, then every macro that it may lead to.
        let (mut involved, mut done) = (vec![call], 0);
        while let Some(&caller) = involved.get(done) {
            done += 1;
            let called: Vec<&String> =
                mentions[&caller].calls.iter().filter_map(|p| p.last()).collect();
            for &id in called.iter().filter_map(|name| definitions.get(name.as_str())).flatten() {
                // Another crate's macro can only be meant if it is exported.
                let is_exported = matches!(tree[id].kind, Kind::Macro { is_exported: true });
                if !involved.contains(&id)
                    && (is_exported || tree.root_of(id) == tree.root_of(caller))
                {
                    involved.push(id);
                }
            }
        }

        let arguments = &mentions[&call].members;
        let mut expansion = Self::default();
        for id in involved {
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
                // What stands in an impl's body defines nothing in the module.
                let end = after.iter().position(is_braces).unwrap_or(after.len());
                self.headers.push(header(&after[..end]));
                rest = after.get(end + 1..).unwrap_or_default();
            } else if let Some(definer) = DEFINERS.iter().find(|word| is(Some(token), word)) {
                match after.iter().find(|&next| !is(Some(next), "mut")) {
                    Some(TokenTree::Ident(name)) => self.names.extend([name.to_string()]),
                    name if is(name, "$") => {
                        self.has_type |= ["struct", "enum"].contains(definer);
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

/// `Trait for Type`, out of `<generics> Trait for Type where bounds`.
fn header(tokens: &[TokenTree]) -> TokenStream {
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
