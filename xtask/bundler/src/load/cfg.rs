//! The part of `cfg` that must be settled before bundling: features, build scripts and tests.
//!
//! Bare rustc knows nothing of the first two, and tests are dead weight. Any other condition is
//! left to it. With the feature `a` on, `cfg!(any(feature = "a", unix))` becomes
//! `cfg!(any(all(), unix))`.

use anyhow::Result;
use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use crate::source::{Source, range};
use crate::tokens::{each_level, is};

/// The conditions that cargo sets for a crate, as `feature="x"` or `name`.
#[derive(Default)]
pub struct Settled(pub Vec<String>);

impl Settled {
    /// Whether `attribute` keeps its item or drops it, where that is known.
    pub fn keeps(&self, attribute: &Attribute) -> Option<bool> {
        if attribute.path().is_ident("cfg") {
            self.holds(&attribute.parse_args().ok()?)
        } else {
            attribute.path().is_ident("test").then_some(false)
        }
    }

    /// Turns each of these conditions into `all()`, also inside macros.
    pub fn spell_out(&self, source: &Source) -> Result<Source> {
        let mut edits = source.edit();
        let mut replace = |tokens: &[TokenTree]| {
            for condition in tokens.split(|token| is(Some(token), ",")) {
                if let (Some(first), Some(last)) = (condition.first(), condition.last())
                    && self.0.contains(&condition.iter().map(ToString::to_string).collect())
                {
                    edits.replace(range(first).start..range(last).end, "all()");
                }
            }
        };
        each_level(source.tokens()?, &mut |tokens| {
            for (at, token) in tokens.iter().enumerate() {
                if (is(Some(token), "cfg") || is(Some(token), "cfg_attr"))
                    && let Some(TokenTree::Group(condition)) =
                        tokens[at + 1..].iter().find(|&next| !is(Some(next), "!"))
                {
                    each_level(condition.stream(), &mut replace);
                }
            }
        });
        Ok(edits.apply())
    }

    pub fn holds(&self, condition: &Meta) -> Option<bool> {
        let is_set = self.0.contains(&condition.to_token_stream().to_string().replace(" = ", "="));
        match (condition.path().get_ident()?.to_string().as_str(), condition) {
            _ if is_set => Some(true),
            ("feature" | "test" | "doc" | "doctest" | "docsrs", _) => Some(false),
            ("not", Meta::List(list)) => Some(!self.holds(&list.parse_args().ok()?)?),
            (operator @ ("all" | "any"), Meta::List(_)) => {
                let parts: Vec<_> =
                    arguments(condition)?.iter().map(|part| self.holds(part)).collect();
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

/// The `a` and `b` of `name(a, b)`.
pub fn arguments(meta: &Meta) -> Option<Vec<Meta>> {
    let parts =
        meta.require_list().ok()?.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    Some(parts.ok()?.into_iter().collect())
}
