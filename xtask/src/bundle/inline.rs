//! Stage 2: the libraries become modules of the solution's crate, and paths follow them there.
//!
//! They go inside one module, which the solution glob-imports. So its top level reads as written,
//! and its own names win over theirs. Exported macros land in the crate's root whatever we do, so
//! they get a prefix and are re-exported under their old names.

mod outline;
mod paths;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use quote::ToTokens;

use super::edit::{Edits, range};
use super::imports::STD;
use super::load::{Crate, Origin, Sources, Used};
use super::tokens::find_attribute;
use super::tree::{Id, Tree, prefix};
use outline::Outline;
use paths::{Place, Renames, path_to};

/// Those of `std` that a solution might define for itself.
const STD_MACROS: &str = "assert assert_eq assert_ne concat dbg debug_assert debug_assert_eq \
    debug_assert_ne eprint eprintln format matches panic print println todo unreachable vec write \
    writeln";

pub struct Program {
    /// As it will be printed.
    pub solution: String,
    /// The items of the solution and of the libraries.
    pub tree: Tree,
    /// By the name of a library's module.
    pub origins: BTreeMap<String, Origin>,
    /// The bytes of each library before pruning.
    pub sizes: BTreeMap<String, usize>,
}

struct Outlines<'a> {
    solution: Outline,
    libraries: BTreeMap<&'a str, Outline>,
}

/// The changes to one crate's text.
struct Rewrite<'a> {
    text: &'a str,
    edits: Edits<'a>,
    renames: Renames,
}

pub fn inline(sources: &Sources) -> Result<Program> {
    let mut outlines =
        Outlines { solution: Outline::of(&sources.solution.text)?, libraries: BTreeMap::new() };
    for Crate { name, text, .. } in &sources.libraries {
        outlines.libraries.insert(name, Outline::of(text)?);
    }
    let (mut libraries, mut hoisted) = (Vec::new(), BTreeSet::new());
    for library in &sources.libraries {
        let text = outlines.rewrite_library(library, &mut hoisted)?;
        libraries.push((library.name.as_str(), syn::parse_str(&text)?));
    }
    let mut solution =
        Rewrite::new(&sources.solution, &outlines.solution, None, &outlines).finish()?;
    solution.extend(hoisted);
    let each = || sources.libraries.iter();
    Ok(Program {
        tree: Tree::new(syn::parse_str(&solution)?, libraries),
        solution,
        origins: each().map(|library| (library.name.clone(), library.origin.clone())).collect(),
        sizes: each().map(|library| (library.name.clone(), library.text.len())).collect(),
    })
}

impl Program {
    /// The user's dependency that brought this item, if it is someone else's.
    pub fn dependency_of(&self, id: Id) -> Option<&str> {
        match &self.origins[self.tree.library_of(id)?] {
            Origin::Foreign { dependency, .. } => Some(dependency),
            _ => None,
        }
    }
}

impl Outlines<'_> {
    /// `hoisted` gets the items that only the root of the file may hold.
    fn rewrite_library(&self, library: &Crate, hoisted: &mut BTreeSet<String>) -> Result<String> {
        let outline = &self.libraries[library.name.as_str()];
        let mut rewrite = Rewrite::new(library, outline, Some(path_to(&library.name)), self);
        // The solution's macros come first in the file, so they would shadow the ones meant here.
        for name in self.solution.defined().filter(|name| !outline.defines(name)) {
            let home =
                if STD_MACROS.split(' ').any(|known| known == name) { "::std" } else { "self" };
            let path = format!("{home}::{name}");
            rewrite.renames.macros.entry(name).or_insert(path);
        }
        rewrite.renames.add_macros(outline.exported(), &library.name);

        for item in &outline.extern_crates {
            if let Some(Used::External(name)) = library.uses.get(&item.ident.to_string())
                && find_attribute(&item.attrs, "macro_use").is_some()
            {
                hoisted.insert(format!("\n#[macro_use]\nextern crate {name} as _;\n"));
            }
        }

        // A set, since a macro may be defined twice under different `cfg`s.
        let mut exports = BTreeSet::new();
        for definition in &outline.macros {
            if let (Some(export), Some(name)) =
                (find_attribute(&definition.attrs, "macro_export"), &definition.ident)
            {
                let prefixed = format!("{}{name}", prefix(&library.name));
                // This drops `local_inner_macros`: the calls inside get full paths anyway.
                rewrite.edits.replace(range(export), "#[macro_export]");
                rewrite.edits.replace(range(name), &prefixed);
                exports.insert(format!("\npub use crate::{prefixed} as {name};"));
            }
        }
        Ok(rewrite.finish()? + &String::from_iter(exports))
    }
}

impl<'a> Rewrite<'a> {
    /// What the solution and the libraries both need. `own` is a library's new path.
    fn new(krate: &'a Crate, outline: &Outline, own: Option<String>, all: &Outlines) -> Self {
        let is_library = own.is_some();
        let mut edits = Edits::new(&krate.text);
        let path_of = |used: &Used| match used {
            Used::Inlined(name) => path_to(name),
            Used::External(name) => format!("::{name}"),
        };
        // A crate that the judge has under the same name needs no change.
        let moved = krate
            .uses
            .iter()
            .filter(|&(name, used)| !matches!(used, Used::External(own) if own == name));
        let mut renames = Renames {
            own,
            crates: moved.map(|(name, used)| (name.clone(), path_of(used))).collect(),
            macros: BTreeMap::new(),
        };

        // Lint levels would now cover the inlined code, and the crates hold `unsafe`.
        for attribute in &outline.inner_attributes {
            let is_one_of =
                |names: &[&str]| names.iter().any(|name| attribute.path().is_ident(name));
            if is_one_of(&["deny", "forbid"]) || is_library && !is_one_of(&["allow", "expect"]) {
                edits.remove(attribute);
            }
        }

        for item in &outline.extern_crates {
            let name = item.ident.to_string();
            let path = match krate.uses.get(&name) {
                Some(Used::External(own)) if !is_library => {
                    if *own != name {
                        let alias = if item.rename.is_some() {
                            String::new()
                        } else {
                            format!(" as {name}")
                        };
                        edits.replace(range(&item.ident), format!("{own}{alias}"));
                    }
                    continue;
                }
                Some(used) => {
                    if let Used::Inlined(used) = used
                        && find_attribute(&item.attrs, "macro_use").is_some()
                    {
                        let imported = all.libraries[used.as_str()].exported();
                        renames.add_macros(imported.filter(|name| !outline.defines(name)), used);
                    }
                    path_of(used)
                }
                None if is_library && STD.contains(&&*name) => "::std".into(),
                None => continue,
            };
            let alias = item.rename.as_ref().map_or(name, |(_, to)| to.to_string());
            let import = format!("{} use {path} as {alias};", item.vis.to_token_stream());
            edits.replace(range(item), import.trim_start());
            if alias != "std" {
                renames.crates.insert(alias, path);
            }
        }
        Self { text: &krate.text, edits, renames }
    }

    fn finish(mut self) -> Result<String> {
        let tokens = self.text.parse().map_err(syn::Error::from)?;
        let is_solution = self.renames.own.is_none();
        let place = if is_solution { Place::Top } else { Place::Elsewhere };
        self.renames.apply(tokens, place, &mut self.edits);
        Ok(self.edits.apply())
    }
}
