//! Removes unused imports, which templates often have, so that their crates are not inlined.
//!
//! rustc finds them in a build with the real crates. An import is removed only if no configuration
//! uses it.

use std::ops::Range;

use anyhow::Result;
use cargo_metadata::PackageId;
use fs_err as fs;
use itertools::Itertools;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{ItemExternCrate, ItemUse, Visibility};
use verdict::diagnostic::{Diagnostic, bytes, lint, primary_spans, span_text};
use verdict::{CompileError, Compiler, is_own};

use super::modules::{MODULE_IN_MACRO, module_in_macro};
use super::outside::with_dummy_values;
use crate::check::{self, CheckedConfiguration, Requirement};
use crate::imports::{Import, STD, imports, imports_after_use};
use crate::outline::Outline;
use crate::source::{Edits, Source, range};
use crate::tokens::{
    SIDE_EFFECT_ATTRIBUTES, each_place, ends_with_colons, find_attribute, is, split_words,
    starts_with_colons,
};

const IMPORTS: &str = "unused_imports";
const CRATES: &str = "unused_crate_dependencies";

#[derive(Clone, Copy)]
pub enum CrateKind<'a> {
    Solution,
    Library(&'a PackageId),
}

/// rustc's warnings about a source, in each configuration.
pub struct LintResults {
    /// The crates that the source may use.
    crates: Vec<String>,
    with_side_effects: Vec<String>,
    checks: Vec<CheckedConfiguration>,
}

pub struct UnusedImports {
    /// Their byte ranges, for each configuration that compiles.
    places: Vec<Vec<Range<usize>>>,
    /// Whether some code could not be checked on this machine.
    has_unchecked_code: bool,
    /// The crates that may have an effect just by being imported, such as one with a global
    /// allocator.
    with_side_effects: Vec<String>,
}

struct Trimmer<'a> {
    text: &'a str,
    edits: Edits<'a>,
    unused: &'a UnusedImports,
}

impl LintResults {
    pub fn of(source: &Source, crate_kind: CrateKind, compiler: &Compiler) -> Result<Self> {
        let (id, kind, text_to_compile) = match crate_kind {
            CrateKind::Solution => (&compiler.project.package.id, "bin", source),
            CrateKind::Library(id) => (id, "lib", &with_dummy_values(source)?),
        };
        let crates = compiler.crates()?;
        let known = || crates.uses(id, matches!(crate_kind, CrateKind::Solution));
        let mut flags = crates.links_to(known());
        flags.extend(
            ["--edition=2024", "--cap-lints=allow", "--crate-type", kind].map(String::from),
        );
        if let CrateKind::Library(id) = crate_kind {
            flags.extend(crates[id].cfg.iter().map(|cfg| format!("--cfg={cfg}")));
        }
        flags.extend([IMPORTS, CRATES].map(|lint| format!("--force-warn={lint}")));
        let may_have_side_effects =
            crates.own_files.iter().flat_map(fs::read_to_string).any(has_side_effect_attribute);
        let with_side_effects = known()
            .filter(|(_, id)| may_have_side_effects && is_own(&compiler.project.metadata[id]));
        Ok(Self {
            with_side_effects: with_side_effects.map(|(name, _)| name.clone()).collect(),
            crates: known().map(|(name, _)| name.clone()).collect(),
            checks: check::check(text_to_compile, &flags, compiler)?,
        })
    }

    pub fn ensure_it_compiles(self) -> Result<(), CompileError> {
        // The warnings are left out, because they are about the lints that this check turns on.
        check::warnings(self.checks).map(drop).map_err(|errors| match module_in_macro(&errors) {
            Some(span) => CompileError::new(format!("`{}`: {MODULE_IN_MACRO}", span_text(span))),
            None => CompileError { warnings: Vec::new(), ..errors },
        })
    }

    /// The crates that the source names, as the chosen judge builds it or in any configuration.
    pub fn crates_used(&self, only_by_the_judge: bool) -> Vec<String> {
        let counts = |checked: &&CheckedConfiguration| {
            !only_by_the_judge || checked.requirement == Requirement::Required
        };
        let is_used = |name: &&String| {
            // The message has no span, so the name comes from its text.
            let is_unused = |warning: &Diagnostic| warning.message.split('`').nth(1) == Some(name);
            self.checks.iter().filter(counts).any(|checked| match &checked.result {
                Ok(warnings) => !lint(warnings, CRATES).any(is_unused),
                Err(_) => !checked.is_conclusive,
            })
        };
        self.crates.iter().filter(is_used).cloned().collect()
    }

    pub fn imports(&self) -> UnusedImports {
        let places = |warnings: &Vec<Diagnostic>| {
            let spans = lint(warnings, IMPORTS).flat_map(primary_spans);
            let spans = spans.filter(|span| span.expansion.is_none());
            spans.map(bytes).collect()
        };
        let is_unchecked =
            |checked: &CheckedConfiguration| checked.result.is_err() && !checked.is_conclusive;
        UnusedImports {
            places: self.checks.iter().flat_map(|checked| &checked.result).map(places).collect(),
            has_unchecked_code: self.checks.iter().any(is_unchecked),
            with_side_effects: self.with_side_effects.clone(),
        }
    }
}

fn has_side_effect_attribute(text: String) -> bool {
    let attributes = text.split("#[").skip(1).filter_map(|rest| rest.split(']').next());
    attributes.flat_map(split_words).any(|word| SIDE_EFFECT_ATTRIBUTES.contains(&word))
}

pub fn trim(source: &Source, unused: &UnusedImports) -> Result<Source> {
    let mut trimmer = Trimmer { text: source.text(), edits: source.edit(), unused };
    trimmer.visit_file(source.syntax()?);
    let trimmed = trimmer.edits.apply();
    drop_unused_renames(&trimmed, unused)
}

/// Removes each `extern crate nalgebra as na;` whose new name is never used. This comes after the
/// imports, because an unused `use na::Vector2` is such a path.
fn drop_unused_renames(source: &Source, unused: &UnusedImports) -> Result<Source> {
    let mut edits = source.edit();
    for item in Outline::of(source.tokens()?).extern_crates {
        let Some(alias) = item.alias.filter(|alias| alias != "_") else { continue };
        let mut is_used = false;
        each_place(source.tokens()?, &mut |before, token, after| {
            let is_path = starts_with_colons(after) || ends_with_colons(before);
            let is_import = |import: &Import| import.path.first() == Some(&alias);
            is_used |= is_path && is(Some(token), &alias)
                || is(Some(token), "use") && imports_after_use(after).iter().any(is_import);
        });
        let has_effect = item.has_macro_use || !item.visibility.is_empty();
        if !is_used && !has_effect && !unused.always_keeps(&item.name) {
            edits.remove(item.range);
        }
    }
    Ok(edits.apply())
}

impl UnusedImports {
    fn always_keeps(&self, krate: &String) -> bool {
        STD.contains(&krate.as_str()) || self.with_side_effects.contains(krate)
    }
}

impl Trimmer<'_> {
    fn is_unused(&self, at: usize) -> bool {
        let is_among = |places: &Vec<Range<usize>>| places.iter().any(|place| place.contains(&at));
        !self.unused.places.is_empty() && self.unused.places.iter().all(is_among)
    }

    /// Whether the text has `name` anywhere besides `item`.
    fn is_named(&self, name: &str, item: &impl Spanned) -> bool {
        let Range { start, end } = range(item);
        split_words(&self.text[..start])
            .chain(split_words(&self.text[end..]))
            .any(|word| word == name)
    }

    fn can_drop(&self, import: &Import, item: &ItemUse) -> bool {
        let stays = import.path.first().is_some_and(|root| self.unused.always_keeps(root));
        // Unchecked code may use a trait or a glob without naming it.
        let is_out_of_reach =
            || import.name.starts_with(char::is_lowercase) && !self.is_named(&import.name, item);
        !stays
            && self.is_unused(import.at)
            && (!self.unused.has_unchecked_code || is_out_of_reach())
    }
}

impl Visit<'_> for Trimmer<'_> {
    /// A dependency is in scope even without `extern crate`. So the item is removed, unless it
    /// imports macros, renames or exports the crate, or is used by a path such as `crate::NAME`.
    fn visit_item_extern_crate(&mut self, item: &ItemExternCrate) {
        let macros = find_attribute(&item.attrs, "macro_use");
        let gives_macros = macros.is_some_and(|macros| {
            self.unused.has_unchecked_code || !self.is_unused(range(macros).start)
        });
        let is_private = matches!(item.vis, Visibility::Inherited);
        let name = item.ident.to_string();
        let is_reached = self.text.contains(&format!("::{name}"));
        if is_private
            && item.rename.is_none()
            && !gives_macros
            && !is_reached
            && !self.unused.always_keeps(&name)
        {
            self.edits.remove(range(item));
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            imports(&item.tree).into_iter().partition(|import| self.can_drop(import, item));
        if kept.is_empty() {
            self.edits.remove(range(item));
        } else if !dropped.is_empty() {
            let mut paths =
                kept.iter().map(|import| import.tokens.to_string().replace(" :: ", "::"));
            let list = paths.join(", ");
            let tree = if kept.len() == 1 { list } else { format!("{{{list}}}") };
            self.edits.replace(range(&item.tree), tree);
        }
    }
}

#[test]
fn an_import_goes_only_if_no_configuration_uses_it() {
    let text = "use a::{Gone, Judge, Used};\nuse b::*;\nuse std::Idle;\nextern crate c;\n";
    let places = |names: &[&str]| {
        let starts = names.iter().map(|name| text.find(name).unwrap());
        starts.map(|start| start..start + 1).collect()
    };
    let places = vec![places(&["Gone", "Judge", "b::", "Idle"]), places(&["Gone", "b::", "Idle"])];
    let trimmed = trim(
        &Source::new(text),
        &UnusedImports { places, has_unchecked_code: false, with_side_effects: Vec::new() },
    );
    assert_eq!(trimmed.unwrap().text(), "use {a::Judge, a::Used};\nuse std::Idle;\n");
}

#[test]
fn a_renamed_crate_goes_only_if_no_path_has_its_name() {
    let unused = UnusedImports {
        places: Vec::new(),
        has_unchecked_code: false,
        with_side_effects: Vec::new(),
    };
    for (code, stays) in [("let na = 1;", false), ("na::f();", true), ("use {na as n};", true)] {
        let source = Source::new(format!("extern crate nalgebra as na; fn main() {{ {code} }}"));
        assert_eq!(trim(&source, &unused).unwrap().text().contains("nalgebra"), stays, "{code}");
    }
}
