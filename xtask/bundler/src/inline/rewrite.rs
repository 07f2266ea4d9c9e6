//! The changes that a crate's source needs in order to become a module of the bundle.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::paths::{Renames, path_to};
use super::{arguments, features};
use crate::imports::STD;
use crate::load::{Crate, Used};
use crate::outline::{ExternCrate, Outline, Outlines};
use crate::source::{Edits, Source};
use crate::tree::prefix;

/// The standard macros that a solution might redefine.
const STD_MACROS: &str = "assert assert_eq assert_ne concat dbg debug_assert debug_assert_eq \
    debug_assert_ne eprint eprintln format matches panic print println todo unreachable vec write \
    writeln";

struct Rewrite<'a> {
    krate: &'a Crate,
    outline: &'a Outline,
    all: &'a Outlines,
    edits: Edits<'a>,
    renames: Renames,
}

impl Outlines {
    pub fn rewrite_solution(&self, solution: &Crate, libraries: &[Crate]) -> Result<Source> {
        let mut rewrite = Rewrite::new(solution, &self.solution, None, self);
        // Lint levels would now apply to the inlined crates too, and those contain `unsafe`.
        rewrite.drop_inner_attributes(|name| ["deny", "forbid"].contains(&name));
        rewrite.replace_extern_crates();
        // Only the root of the file may import the macros of a crate that the judge has.
        let macro_uses = libraries.iter().flat_map(|library| self.external_macro_uses(library));
        for name in macro_uses.collect::<BTreeSet<_>>() {
            rewrite.edits.append(format!("\n#[macro_use]\nextern crate {name} as _;\n"));
        }
        rewrite.finish()
    }

    /// `crates` includes the solution.
    pub fn rewrite_library(&self, library: &Crate, crates: &[&Crate]) -> Result<Source> {
        let outline = &self.libraries[&library.name];
        let mut rewrite = Rewrite::new(library, outline, Some(path_to(&library.name)), self);
        rewrite.drop_inner_attributes(|name| !["allow", "expect"].contains(&name));
        rewrite.replace_extern_crates();
        rewrite.qualify_shadowed_macros();
        rewrite.prefix_exported_macros();
        features::resolve_cfg(outline, crates, self, &mut rewrite.edits);
        rewrite.finish()
    }

    fn external_macro_uses<'a>(&'a self, library: &'a Crate) -> impl Iterator<Item = &'a String> {
        let items = self.libraries[&library.name].extern_crates.iter();
        items.filter(|item| item.has_macro_use).filter_map(|item| {
            match library.uses.get(&item.name) {
                Some(Used::External(name)) => Some(name),
                _ => None,
            }
        })
    }
}

impl<'a> Rewrite<'a> {
    /// `root` is a library's new path.
    fn new(
        krate: &'a Crate,
        outline: &'a Outline,
        root: Option<String>,
        all: &'a Outlines,
    ) -> Self {
        // A crate that the judge has under the same name needs no change.
        let stays =
            |name: &String, used: &Used| matches!(used, Used::External(real) if real == name);
        let moved = krate.uses.iter().filter(|(name, used)| !stays(name, used));
        let crates = moved.map(|(name, used)| (name.clone(), path_of(used))).collect();
        let renames = Renames { root, crates, macro_calls: BTreeMap::new() };
        Self { krate, outline, all, edits: krate.source.edit(), renames }
    }

    fn drop_inner_attributes(&mut self, goes: impl Fn(&str) -> bool) {
        for attribute in self.outline.inner_attributes.iter().filter(|found| goes(&found.name)) {
            self.edits.remove(attribute.range.clone());
        }
    }

    fn replace_extern_crates(&mut self) {
        let is_library = self.renames.root.is_some();
        for item in &self.outline.extern_crates {
            match self.krate.uses.get(&item.name) {
                Some(Used::External(real)) if !is_library => self.use_the_judges_name(item, real),
                Some(used) => {
                    if let (Used::Inlined(library), true) = (used, item.has_macro_use) {
                        let imported = self.all.libraries[library].exported_names();
                        let imported = imported.filter(|name| !self.outline.defines(name));
                        self.renames.add_macros(imported, library);
                    }
                    self.replace_by_import(item, path_of(used));
                }
                None if is_library && STD.contains(&&*item.name) => {
                    self.replace_by_import(item, "::std".into());
                }
                None => {}
            }
        }
    }

    /// For a crate that the manifest renames.
    fn use_the_judges_name(&mut self, item: &ExternCrate, real: &str) {
        match item.alias {
            _ if real == item.name => {}
            Some(_) => self.edits.replace(item.name_range.clone(), real),
            None => self.edits.replace(item.name_range.clone(), format!("{real} as {}", item.name)),
        }
    }

    fn replace_by_import(&mut self, item: &ExternCrate, path: String) {
        let alias = item.alias.as_ref().unwrap_or(&item.name);
        let import = format!("{} use {path} as {alias};", item.visibility);
        self.edits.replace(item.range.clone(), import.trim_start());
        if alias != "std" {
            self.renames.crates.insert(alias.clone(), path);
        }
    }

    /// The solution's macros come first in the file, so they would shadow the library's macros of
    /// the same name.
    fn qualify_shadowed_macros(&mut self) {
        let names = self.all.solution.macros.iter().map(|rules| &rules.name);
        for name in names.filter(|name| !self.outline.defines(name)) {
            let is_std = STD_MACROS.split(' ').any(|known| known == name);
            let path = format!("{}::{name}", if is_std { "::std" } else { "self" });
            self.renames.macro_calls.entry(name.clone()).or_insert(path);
        }
    }

    fn prefix_exported_macros(&mut self) {
        let library = &self.krate.name;
        self.renames.add_macros(self.outline.exported_names(), library);
        for rules in &self.outline.macros {
            let Some(export) = &rules.export else { continue };
            // This drops `local_inner_macros`: the calls inside get full paths anyway.
            self.edits.replace(export.clone(), "#[macro_export]");
            let (name, prefixed) = (&rules.name, prefix(library) + &rules.name);
            if self.outline.calls_a_variable {
                // A macro that is passed by name has no path, so its old name must still lead to
                // it.
                let rule = format!("($($all:tt)*) => {{ $crate::{prefixed}! {{ $($all)* }} }}");
                self.edits.insert(rules.start, format!("macro_rules! {name} {{ {rule} }}"));
            }
            self.edits.replace(rules.name_range.clone(), prefixed);
        }
        // A set, since a macro may be defined twice under different `cfg`s.
        for name in self.outline.exported_names().collect::<BTreeSet<_>>() {
            self.edits.append(format!("\npub use crate::{}{name} as {name};", prefix(library)));
        }
    }

    fn finish(mut self) -> Result<Source> {
        let tokens = self.krate.source.tokens()?;
        self.renames.apply(tokens.clone(), &mut self.edits);
        if self.renames.root.is_some() {
            arguments::import_crates(
                tokens,
                self.krate.source.text().len(),
                &self.renames.crates,
                &mut self.edits,
            );
        }
        Ok(self.edits.apply())
    }
}

fn path_of(used: &Used) -> String {
    match used {
        Used::Inlined(name) => path_to(name),
        Used::External(name) => format!("::{name}"),
    }
}
