//! Resolves the feature tests in exported macros.
//!
//! Such a test refers to the crate that calls the macro, not to the crate that defines it. So
//! `cfg!(feature = "a")` becomes `cfg!(all())` only if every caller has that feature.

use std::collections::BTreeSet;

use crate::incompatibility::Incompatibility;
use crate::load::{Crate, tests_in};
use crate::outline::{MacroRules, Outline, Outlines};
use crate::source::{Edits, range};
use crate::tokens::split_words;

pub fn resolve_cfg(outline: &Outline, crates: &[&Crate], all: &Outlines, edits: &mut Edits) {
    for rules in outline.exported() {
        let mut tests = tests_in(rules.body.stream());
        tests.retain(|test| crates.iter().any(|krate| krate.cfg.may_hold(test)));
        if tests.is_empty() {
            continue;
        }
        let callers = callers(&rules.name, crates, all);
        for test in tests {
            match callers.iter().filter(|krate| krate.cfg.may_hold(&test)).count() {
                0 => {}
                count if count == callers.len() && !test.is_open() => {
                    edits.replace(test.range, "all()");
                }
                _ => edits.insert(test.range.start, Incompatibility::Feature.comment()),
            }
        }
    }
}

/// The crates whose own code may lead to the macro `name`, also through other exported macros.
fn callers<'a>(name: &'a str, crates: &[&'a Crate], all: &'a Outlines) -> Vec<&'a Crate> {
    let (mut names, mut done) = (vec![name], 0);
    let mut callers = BTreeSet::new();
    while let Some(&name) = names.get(done) {
        done += 1;
        for (index, krate) in crates.iter().enumerate() {
            let outline = all.libraries.get(&krate.name);
            let exported: Vec<_> = outline.into_iter().flat_map(Outline::exported).collect();
            for at in calls(name, krate.source.text()) {
                let holds = |rules: &&&MacroRules| range(&rules.body).contains(&at);
                match exported.iter().find(holds) {
                    Some(outer) if names.contains(&&*outer.name) => {}
                    Some(outer) => names.push(&outer.name),
                    None => drop(callers.insert(index)),
                }
            }
        }
    }
    callers.into_iter().map(|index| crates[index]).collect()
}

/// Where `text` calls `name`, or imports it under another name.
fn calls(name: &str, text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(name).map(|(at, _)| at).filter(move |&at| {
        let after = text[at + name.len()..].trim_start();
        let is_whole = split_words(&text[..at]).next_back() == Some("");
        is_whole && (after.starts_with('!') || after.starts_with("as "))
    })
}
