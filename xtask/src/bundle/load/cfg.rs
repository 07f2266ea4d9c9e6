//! The part of `cfg` that must be settled before bundling: features and tests.
//!
//! Bare rustc knows no features, and tests are dead weight. Any other condition is left to it.

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use crate::bundle::edit::{Edits, range};
use crate::bundle::tokens::{each_level, is};

pub struct Features(pub Vec<String>);

impl Features {
    /// Whether `attribute` keeps its item or drops it, where that is known.
    pub fn keeps(&self, attribute: &Attribute) -> Option<bool> {
        if attribute.path().is_ident("cfg") {
            self.holds(&attribute.parse_args().ok()?)
        } else {
            attribute.path().is_ident("test").then_some(false)
        }
    }

    /// Turns each enabled `feature = "x"` into `all()`, also where a macro passes it along.
    pub fn spell_out(&self, stream: TokenStream, edits: &mut Edits) {
        let mut replace = |tokens: &[TokenTree]| {
            for window in tokens.windows(3) {
                if is(window.first(), "feature") && is(window.get(1), "=") && self.has(&window[2]) {
                    edits.replace(range(&window[0]).start..range(&window[2]).end, "all()");
                }
            }
        };
        each_level(stream, &mut |tokens| {
            for (at, token) in tokens.iter().enumerate() {
                if (is(Some(token), "cfg") || is(Some(token), "cfg_attr"))
                    && let Some(TokenTree::Group(condition)) =
                        tokens[at + 1..].iter().find(|&next| !is(Some(next), "!"))
                {
                    each_level(condition.stream(), &mut replace);
                }
            }
        });
    }

    fn has(&self, literal: &impl quote::ToTokens) -> bool {
        let name = syn::parse2::<syn::LitStr>(literal.to_token_stream());
        name.is_ok_and(|name| self.0.contains(&name.value()))
    }

    fn holds(&self, condition: &Meta) -> Option<bool> {
        match (
            condition.path().get_ident()?.to_string().as_str(),
            condition,
        ) {
            ("test" | "doc" | "doctest", Meta::Path(_)) => Some(false),
            ("feature", Meta::NameValue(feature)) => Some(self.has(&feature.value)),
            ("not", Meta::List(list)) => Some(!self.holds(&list.parse_args().ok()?)?),
            (operator @ ("all" | "any"), Meta::List(list)) => {
                let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
                let parts: Vec<_> = parts.ok()?.iter().map(|part| self.holds(part)).collect();
                let decisive = operator == "any";
                match parts.contains(&Some(decisive)) {
                    true => Some(decisive),
                    false => (!parts.contains(&None)).then_some(!decisive),
                }
            }
            _ => None,
        }
    }
}
