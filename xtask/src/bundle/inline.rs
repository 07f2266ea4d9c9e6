//! Stage 2: the libraries become modules of the solution's crate, and paths follow them there.
//!
//! They go inside one module, which the solution glob-imports. So its top level reads as written,
//! and its own names win over theirs. Exported macros land in the crate's root whatever we do, so
//! they get a prefix and are re-exported under their old names.

mod paths;

use std::collections::BTreeMap;

use anyhow::Result;
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Attribute, File, ItemExternCrate, ItemMacro};

use super::edit::{Edits, range};
use super::load::{Crate, Sources};
use super::minify::without_remarks;
use super::notice::Notice;
use super::tree::Tree;
use paths::{Renames, path_to};

pub struct Program {
    /// As it will be printed.
    pub solution: String,
    /// The items of the solution and of the libraries.
    pub tree: Tree,
    /// By the name of a third-party crate.
    pub notices: BTreeMap<String, Notice>,
}

/// The items of a crate that matter to inlining.
#[derive(Default)]
struct Outline {
    inner_attributes: Vec<Attribute>,
    macros: Vec<ItemMacro>,
    extern_crates: Vec<ItemExternCrate>,
}

pub fn inline(sources: &Sources) -> Result<Program> {
    let mut outlines = BTreeMap::new();
    for library in &sources.libraries {
        outlines.insert(library.name.as_str(), Outline::of(&library.text)?);
    }
    let mut libraries = Vec::new();
    for library in &sources.libraries {
        let text = rewrite(library, &outlines[library.name.as_str()], true, &outlines)?;
        let tokens = without_remarks(text.parse().map_err(syn::Error::from)?);
        libraries.push((library.name.as_str(), syn::parse2(tokens)?));
    }
    let outline = Outline::of(&sources.solution.text)?;
    let solution = rewrite(&sources.solution, &outline, false, &outlines)?;
    let notice = |library: &Crate| Some((library.name.clone(), library.notice.clone()?));
    Ok(Program {
        tree: Tree::new(syn::parse_str(&solution)?, libraries),
        solution,
        notices: sources.libraries.iter().filter_map(notice).collect(),
    })
}

fn rewrite(
    krate: &Crate,
    outline: &Outline,
    is_library: bool,
    libraries: &BTreeMap<&str, Outline>,
) -> Result<String> {
    let mut edits = Edits::new(&krate.text);
    let uses = krate.uses.iter();
    let mut renames = Renames {
        own: is_library.then(|| path_to(&krate.name)),
        crates: uses
            .map(|(name, used)| (name.clone(), path_to(used)))
            .collect(),
        macros: BTreeMap::new(),
    };

    // Lint levels would now cover the inlined code, and the crates hold `unsafe`.
    for attribute in &outline.inner_attributes {
        let is_one_of = |names: &[&str]| names.iter().any(|name| attribute.path().is_ident(name));
        if is_one_of(&["deny", "forbid"]) || is_library && !is_one_of(&["allow", "expect", "doc"]) {
            edits.remove(attribute);
        }
    }

    for item in &outline.extern_crates {
        let name = item.ident.to_string();
        let path = match krate.uses.get(&name) {
            Some(used) => {
                if has(&item.attrs, "macro_use") {
                    let imported = libraries[used.as_str()].exported();
                    renames.add_macros(imported.filter(|name| !outline.defines(name)), used);
                }
                path_to(used)
            }
            None if is_library && ["std", "core", "alloc"].contains(&&*name) => "::std".into(),
            None => continue,
        };
        let alias = item.rename.as_ref().map_or(name, |(_, to)| to.to_string());
        let visibility = item.vis.to_token_stream();
        let import = format!("{visibility} use {path} as {alias};");
        edits.replace(range(item), import.trim_start());
        if alias != "std" {
            renames.crates.insert(alias, path);
        }
    }

    let mut exports = String::new();
    if is_library {
        renames.add_macros(outline.exported(), &krate.name);
        for definition in &outline.macros {
            let export = (definition.attrs.iter()).find(|a| a.path().is_ident("macro_export"));
            if let (Some(export), Some(name)) = (export, &definition.ident) {
                let prefixed = format!("__{}_{name}", krate.name);
                // This drops `local_inner_macros`: the calls inside get full paths anyway.
                edits.replace(range(export), "#[macro_export]");
                edits.replace(range(name), &prefixed);
                // Twins under opposite `cfg`s share one re-export.
                let line = format!("\npub use crate::{prefixed} as {name};");
                if !exports.contains(&line) {
                    exports += &line;
                }
            }
        }
    }
    let tokens = krate.text.parse().map_err(syn::Error::from)?;
    renames.apply(tokens, !is_library, &mut edits);
    Ok(edits.apply() + &exports)
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|a| a.path().is_ident(name))
}

impl Outline {
    fn of(text: &str) -> Result<Self> {
        let file: File = syn::parse_str(text)?;
        let mut outline = Self::default();
        outline.visit_file(&file);
        outline.inner_attributes = file.attrs;
        Ok(outline)
    }

    fn exported(&self) -> impl Iterator<Item = String> {
        let exported = self.macros.iter().filter(|m| has(&m.attrs, "macro_export"));
        exported.filter_map(|m| Some(m.ident.as_ref()?.to_string()))
    }

    fn defines(&self, name: &str) -> bool {
        let mut names = self.macros.iter().flat_map(|m| &m.ident);
        names.any(|ident| ident == name)
    }
}

impl Visit<'_> for Outline {
    fn visit_item_macro(&mut self, item: &ItemMacro) {
        self.macros.push(item.clone());
    }

    fn visit_item_extern_crate(&mut self, item: &ItemExternCrate) {
        self.extern_crates.push(item.clone());
    }
}
