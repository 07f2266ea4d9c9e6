//! Puts each module's file in the place of its `mod` line, and drops items that `cfg` turns off.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fs_err as fs;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemMod, LitStr, TraitItem};

use super::cfg::Features;
use crate::bundle::edit::{Edits, range};
use crate::bundle::tokens::find_attribute;
use crate::compiler::Rejected;

pub fn crate_text(root: &Path, features: &Features) -> Result<String> {
    Ok(flatten(root, parent(root), features, &[])?.unwrap_or_default())
}

/// The text of `path`, whose modules are in `folder`; `None` if the file switches itself off.
fn flatten(
    path: &Path,
    folder: PathBuf,
    features: &Features,
    including: &[PathBuf],
) -> Result<Option<String>> {
    let rejected = |cause: String| Rejected(format!("{}: {cause}", path.display()));
    let text = fs::read_to_string(path).map_err(|error| Rejected(error.to_string()))?;
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
    let including = [including, &[fs::canonicalize(path)?]].concat();
    if let [outer @ .., last] = &including[..]
        && outer.contains(last)
    {
        bail!(rejected("the module includes itself".into()));
    }
    let parse = || -> syn::Result<(TokenStream, syn::File)> {
        let tokens: TokenStream = text.parse()?;
        Ok((tokens.clone(), syn::parse2(tokens)?))
    };
    let (tokens, file) =
        parse().map_err(|e| rejected(format!("line {}: {e}", e.span().start().line)))?;

    let mut flattener = Flattener {
        features,
        including: &including,
        edits: Edits::new(&text),
        path_base: parent(path),
        folder,
        outcome: Ok(()),
    };
    if !flattener.settle(&file.attrs) {
        return Ok(None);
    }
    flattener.visit_file(&file);
    flattener.outcome?;
    features.spell_out(tokens, &mut flattener.edits);
    Ok(Some(flattener.edits.apply()))
}

struct Flattener<'a> {
    features: &'a Features,
    including: &'a [PathBuf],
    edits: Edits<'a>,
    /// Where `#[path]` starts from, and where a plain `mod` is looked for.
    path_base: PathBuf,
    folder: PathBuf,
    outcome: Result<()>,
}

impl Flattener<'_> {
    /// Removes the conditions that hold, and tells whether none fails.
    fn settle(&mut self, attributes: &[Attribute]) -> bool {
        let mut verdicts = attributes.iter().map(|a| (a, self.features.keeps(a)));
        verdicts.all(|(attribute, keeps)| {
            if keeps == Some(true) {
                self.edits.remove(attribute);
            }
            keeps != Some(false)
        })
    }

    /// Removes `item` if a condition fails, and tells whether it stays.
    fn stays(&mut self, item: &impl ToTokens) -> bool {
        let attributes = |input: ParseStream| {
            let attributes = Attribute::parse_outer(input)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        let stays = self.settle(
            &attributes
                .parse2(item.to_token_stream())
                .unwrap_or_default(),
        );
        if !stays {
            self.edits.remove(item);
        }
        stays
    }

    fn include(&mut self, module: &ItemMod, given: Option<PathBuf>) -> Result<()> {
        let own = self.folder.join(module.ident.unraw().to_string());
        let (file, folder) = match given {
            Some(file) => (file.clone(), parent(&file)),
            None if own.join("mod.rs").exists() => (own.join("mod.rs"), own),
            None => (own.with_extension("rs"), own),
        };
        match flatten(&file, folder, self.features, self.including)? {
            Some(text) => {
                (self.edits).replace(range(&module.semi), format!(" {{\n{}\n}}", text.trim_end()))
            }
            None => self.edits.remove(module),
        }
        Ok(())
    }
}

impl Visit<'_> for Flattener<'_> {
    fn visit_item(&mut self, item: &Item) {
        if self.stays(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if self.stays(item) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        if self.stays(item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, module: &ItemMod) {
        let attribute = find_attribute(&module.attrs, "path");
        let given = attribute.and_then(|attribute| {
            self.edits.remove(attribute);
            let value = attribute
                .meta
                .require_name_value()
                .ok()?
                .value
                .to_token_stream();
            Some(
                self.path_base
                    .join(syn::parse2::<LitStr>(value).ok()?.value()),
            )
        });
        if module.content.is_some() {
            let outer = (self.path_base.clone(), self.folder.clone());
            self.folder = given.unwrap_or(self.folder.join(module.ident.unraw().to_string()));
            self.path_base = self.folder.clone();
            visit::visit_item_mod(self, module);
            (self.path_base, self.folder) = outer;
        } else if self.outcome.is_ok() {
            self.outcome = self.include(module, given);
        }
    }
}

fn parent(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).into()
}
