//! Resolves the `cfg` conditions that depend on cargo: features, build scripts and tests.
//!
//! The judge's rustc does not know the first two, and tests only take space. All other conditions
//! are left to rustc. With the feature `a` on, `cfg!(any(feature = "a", unix))` becomes
//! `cfg!(any(all(), unix))`.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use crate::incompatibility::Incompatibility;
use crate::outline::Outline;
use crate::source::{Source, range};
use crate::tokens::{each_place, is};

/// The conditions that cargo sets for a crate, as `feature="x"` or `name`.
#[derive(Default)]
pub struct KnownCfg(pub Vec<String>);

/// A part of a condition, or a macro's argument that may become one.
pub struct CfgTest {
    /// Its text, without spaces.
    text: String,
    pub range: Range<usize>,
    is_argument: bool,
}

impl CfgTest {
    /// Whether the feature's name is a macro variable.
    pub fn is_open(&self) -> bool {
        self.text.starts_with("feature=$")
    }
}

pub fn tests_in(stream: TokenStream) -> Vec<CfgTest> {
    let mut tests = BTreeMap::new();
    each_place(stream, &mut |before, token, _| {
        let TokenTree::Group(list) = token else { return };
        let is_call = is(before.last(), "!");
        let name = before.iter().nth_back(is_call.into());
        let is_argument = !is(name, "cfg") && !is(name, "cfg_attr");
        if !is_argument || is_call && matches!(name, Some(TokenTree::Ident(_))) {
            let found = parts_of(list.stream(), is_argument);
            tests.extend(found.into_iter().map(|test| (test.range.start, test)));
        }
    });
    tests.into_values().collect()
}

/// Each `name` and `name = value` that appears between separators, at any depth.
fn parts_of(list: TokenStream, is_argument: bool) -> Vec<CfgTest> {
    let mut tests = Vec::new();
    let is_separator = |token: Option<&TokenTree>| token.is_none() || is(token, ",");
    let is_value =
        |token: &TokenTree| matches!(token, TokenTree::Literal(_)) || is(Some(token), "$");
    each_place(list, &mut |before, name, after| {
        let TokenTree::Ident(_) = name else { return };
        let (text, last) = match after {
            [equals, value, ..] if is(Some(equals), "=") && is_value(value) => {
                (format!("{name}={value}"), value)
            }
            _ if is_separator(before.last()) && is_separator(after.first()) => {
                (name.to_string(), name)
            }
            _ => return,
        };
        tests.push(CfgTest { text, range: range(name).start..range(last).end, is_argument });
    });
    tests
}

impl KnownCfg {
    /// Whether `attribute` keeps its item or drops it, where that is known.
    pub fn keeps(&self, attribute: &Attribute) -> Option<bool> {
        if attribute.path().is_ident("cfg") {
            self.holds(&attribute.parse_args().ok()?)
        } else {
            attribute.path().is_ident("test").then_some(false)
        }
    }

    /// Turns each of these conditions into `all()`, also inside macros and in their arguments.
    /// Exported macros wait until [their callers](crate::inline) are known.
    pub fn substitute(&self, source: &Source) -> Result<Source> {
        let mut edits = source.edit();
        if self.0.is_empty() {
            return Ok(edits.apply());
        }
        let outline = Outline::of(source.tokens()?);
        let exported: Vec<_> = outline.exported().map(|rules| range(&rules.body)).collect();
        let mut tests = tests_in(source.tokens()?);
        // A macro with the pattern `feature = $name` would not match an argument made `all()`.
        let is_taken_apart = tests.iter().any(CfgTest::is_open);
        tests.retain(|test| !exported.iter().any(|body| body.contains(&test.range.start)));
        for test in tests.iter().filter(|test| self.may_hold(test)) {
            if test.is_open() || test.is_argument && (is_taken_apart || !test.text.contains('=')) {
                edits.insert(test.range.start, Incompatibility::Feature.comment());
            } else {
                edits.replace(test.range.clone(), "all()");
            }
        }
        Ok(edits.apply())
    }

    pub fn may_hold(&self, test: &CfgTest) -> bool {
        if test.is_open() {
            self.0.iter().any(|cfg| cfg.starts_with("feature="))
        } else {
            self.0.contains(&test.text)
        }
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
                if parts.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    (!parts.contains(&None)).then_some(!decisive)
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

#[test]
fn a_feature_is_settled_in_a_macros_arguments_unless_a_macro_takes_it_apart() {
    let known_cfg = KnownCfg(vec!["feature=\"a\"".into()]);
    let escaped = |text: &str| known_cfg.substitute(&Source::new(text)).unwrap().text().to_owned();
    assert_eq!(
        escaped(r#"m!(not(feature = "a"), feature = "b");"#),
        r#"m!(not(all()), feature = "b");"#
    );
    let open = escaped(
        r#"macro_rules! m { (feature = $f:tt) => { cfg!(feature = $f) } } m!(feature = "a");"#,
    );
    assert_eq!((Incompatibility::all_in(&open).count(), open.contains("all()")), (2, false));
}
