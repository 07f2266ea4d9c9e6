//! Drops the imports that are only a template's habit, so that their crates cost nothing.
//!
//! rustc finds them, against the real crates. An import goes only if no configuration uses it.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{ItemExternCrate, ItemUse, Visibility};
use verdict::Compiler;
use verdict::json::Diagnostic;
use verdict::json::PackageId;

use super::outside::blanked;
use crate::bundle::configurations::{self, Need, Outcome, lint};
use crate::bundle::edit::{Edits, range};
use crate::bundle::imports::{Import, STD, imports};
use crate::bundle::tokens::{find_attribute, split_words};

const IMPORTS: &str = "unused_imports";
const CRATES: &str = "unused_crate_dependencies";

/// The crates that some code names.
pub struct Usage {
    pub on_the_judge: Vec<String>,
    /// In any configuration.
    pub anywhere: Vec<String>,
}

struct Trimmer<'a> {
    text: &'a str,
    edits: Edits<'a>,
    /// For each configuration that compiles, the places of its unused imports.
    unused: Vec<Vec<Range<usize>>>,
    /// Whether some code could not be checked on this machine.
    has_blind_spot: bool,
}

/// `text` is a solution of package `id`, or else its library.
pub fn trim(
    text: &str,
    id: &PackageId,
    is_solution: bool,
    compiler: &Compiler,
) -> Result<(String, Usage)> {
    let crates = compiler.crates()?;
    let mut flags = crates.links_to(crates.uses(id, is_solution));
    flags.extend(["--edition=2024", "--cap-lints=allow"].map(String::from));
    flags.extend([IMPORTS, CRATES].map(|lint| format!("--force-warn={lint}")));
    flags.extend((!is_solution).then(|| "--crate-type=lib".into()));
    let checked = if is_solution { text.into() } else { blanked(text)? };
    let outcomes = configurations::check(&checked, &flags, compiler)?;

    let is_blind = |outcome: &Outcome| outcome.result.is_err() && !outcome.is_conclusive;
    let used_by = |counts: &dyn Fn(&Outcome) -> bool| {
        let is_used = |name: &&String| {
            let is_unused = |warning: &Diagnostic| warning.message.split('`').nth(1) == Some(name);
            let uses = |outcome: &Outcome| match &outcome.result {
                Ok(warnings) => !lint(warnings, CRATES).any(is_unused),
                Err(_) => is_blind(outcome),
            };
            outcomes.iter().any(|outcome| counts(outcome) && uses(outcome))
        };
        crates.uses(id, is_solution).map(|(name, _)| name).filter(is_used).cloned().collect()
    };
    let usage = Usage {
        on_the_judge: used_by(&|outcome| outcome.need == Need::Required),
        anywhere: used_by(&|_| true),
    };
    let places = |warnings: &Vec<Diagnostic>| {
        let spans = lint(warnings, IMPORTS).flat_map(|warning| &warning.spans);
        let spans = spans.filter(|span| span.is_primary && span.expansion.is_none());
        spans.map(|span| span.byte_start..span.byte_end).collect()
    };
    let mut trimmer = Trimmer {
        text,
        edits: Edits::new(text),
        unused: outcomes.iter().flat_map(|outcome| &outcome.result).map(places).collect(),
        has_blind_spot: outcomes.iter().any(is_blind),
    };
    // A library's faults matter only in the parts that are kept, and pruning finds those.
    if is_solution {
        configurations::judge(outcomes)?;
    }
    trimmer.visit_file(&syn::parse_str(text)?);
    Ok((trimmer.edits.apply(), usage))
}

impl Trimmer<'_> {
    fn is_unused(&self, at: usize) -> bool {
        let is_among = |places: &Vec<Range<usize>>| places.iter().any(|place| place.contains(&at));
        !self.unused.is_empty() && self.unused.iter().all(is_among)
    }

    /// Whether the text has `name` anywhere besides `item`.
    fn is_named(&self, name: &str, item: &impl Spanned) -> bool {
        let Range { start, end } = range(item);
        split_words(&self.text[..start])
            .chain(split_words(&self.text[end..]))
            .any(|word| word == name)
    }

    fn can_drop(&self, import: &Import, item: &ItemUse) -> bool {
        let is_std = import.path.first().is_some_and(|root| STD.contains(&&**root));
        // Unchecked code may use a trait or a glob without naming it.
        let is_out_of_reach =
            || import.name.starts_with(char::is_lowercase) && !self.is_named(&import.name, item);
        !is_std && self.is_unused(import.at) && (!self.has_blind_spot || is_out_of_reach())
    }
}

impl Visit<'_> for Trimmer<'_> {
    /// A dependency is in scope even without `extern crate`. So the item goes, unless it imports
    /// macros, renames or exports the crate, or is reached by a path such as `crate::NAME`.
    fn visit_item_extern_crate(&mut self, item: &ItemExternCrate) {
        let macros = find_attribute(&item.attrs, "macro_use");
        let gives_macros = macros
            .is_some_and(|macros| self.has_blind_spot || !self.is_unused(range(macros).start));
        let is_private = matches!(item.vis, Visibility::Inherited);
        let name = item.ident.to_string();
        let is_reached = self.text.contains(&format!("::{name}"));
        if is_private
            && item.rename.is_none()
            && !gives_macros
            && !is_reached
            && !STD.contains(&&*name)
        {
            self.edits.remove(item);
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            imports(&item.tree).into_iter().partition(|import| self.can_drop(import, item));
        if kept.is_empty() {
            self.edits.remove(item);
        } else if !dropped.is_empty() {
            let mut paths =
                kept.iter().map(|import| import.tokens.to_string().replace(" :: ", "::"));
            let list = paths.join(", ");
            let tree = if kept.len() == 1 { list } else { format!("{{{list}}}") };
            self.edits.replace(range(&item.tree), tree);
        }
    }
}
