//! Replaces each `mod` line with the module's file, and removes the code that `cfg` always
//! disables.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fs_err as fs;
use itertools::Itertools;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Attribute, Block, ImplItem, Item, ItemMod, LitStr, Meta, Stmt, TraitItem};
use verdict::diagnostic::{Span, span_text};
use verdict::{CompileError, display_path};

use super::cfg::{KnownCfg, arguments};
use super::fastout;
use crate::source::{Edits, Source, range, text_of};
use crate::tokens::split_words;

pub const MODULE_IN_MACRO: &str = "a module that is declared inside a macro cannot be bundled";

#[derive(Clone)]
struct Context<'a> {
    known_cfg: &'a KnownCfg,
    /// Whether the judge has `#[fastout]` itself.
    has_fastout: bool,
    /// The files that are being read, outermost first.
    including: Vec<PathBuf>,
}

struct Flattener<'a> {
    context: Context<'a>,
    edits: Edits<'a>,
    /// Where `#[path]` starts from, and where a plain `mod` is looked for.
    path_base: PathBuf,
    folder: PathBuf,
    outcome: Result<()>,
}

/// The crate whose first file is `root`.
pub fn join(root: &Path, known_cfg: &KnownCfg, has_fastout: bool) -> Result<Source> {
    let context = Context { known_cfg, has_fastout, including: Vec::new() };
    known_cfg.substitute(&flatten(root, parent(root), context)?.unwrap_or_default())
}

/// The text of `path`, whose modules are in `folder`. `None` if `#![cfg]` disables the file.
fn flatten(path: &Path, folder: PathBuf, mut context: Context) -> Result<Option<Source>> {
    let compile_error =
        |cause: String| CompileError::new(format!("{}: {cause}", display_path(path)));
    let syntax_error =
        |e: syn::Error| compile_error(format!("line {}: {e}", e.span().start().line));
    let text = fs::read_to_string(path).map_err(|error| CompileError::new(error.to_string()))?;
    let source = Source::of_file(&text).map_err(syntax_error)?;
    let real = fs::canonicalize(path)?;
    if context.including.contains(&real) {
        bail!(compile_error("the module includes itself".into()));
    }
    context.including.push(real);
    let file = source.syntax().map_err(syntax_error)?;

    let (edits, path_base) = (source.edit(), parent(path));
    let mut flattener = Flattener { context, edits, path_base, folder, outcome: Ok(()) };
    if !flattener.resolve_cfg(&file.attrs) {
        return Ok(None);
    }
    flattener.visit_file(file);
    flattener.outcome?;
    Ok(Some(flattener.edits.apply()))
}

impl Flattener<'_> {
    /// Removes the conditions that are true. Returns `false` if a condition is false.
    fn resolve_cfg(&mut self, attributes: &[Attribute]) -> bool {
        attributes.iter().all(|attribute| {
            let keeps = self.context.known_cfg.keeps(attribute);
            if keeps == Some(true) {
                self.edits.remove(range(attribute));
            }
            keeps != Some(false)
        })
    }

    /// Removes `item` if one of its conditions is false. Returns whether it is kept.
    fn stays(&mut self, item: &impl ToTokens) -> bool {
        let attributes = |input: ParseStream| {
            let attributes = Attribute::parse_outer(input)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        let stays =
            self.resolve_cfg(&attributes.parse2(item.to_token_stream()).unwrap_or_default());
        if !stays {
            self.edits.remove(range(item));
        }
        stays
    }

    /// Removes the attributes called `name`, also from inside `cfg_attr`. Returns those that may
    /// apply, each with its unresolved condition.
    fn take(&mut self, attributes: &[Attribute], name: &str) -> Vec<(Meta, Option<Meta>)> {
        let is_named =
            |meta: &&Meta| meta.path().segments.last().is_some_and(|last| last.ident == name);
        let mut taken = Vec::new();
        for attribute in attributes {
            if is_named(&&attribute.meta) {
                self.edits.remove(range(attribute));
                taken.push((attribute.meta.clone(), None));
            } else if let [condition, metas @ ..] = &conditional(attribute)[..]
                && let Some(meta) = metas.iter().find(is_named)
                && let holds @ (None | Some(true)) = self.context.known_cfg.holds(condition)
            {
                self.edits.replace(range(meta), "allow()");
                taken.push((meta.clone(), holds.is_none().then(|| condition.clone())));
            }
        }
        taken
    }

    fn expand_fastout(&mut self, attributes: &[Attribute], body: &Block) {
        if !self.context.has_fastout
            && let Some((_, condition)) = self.take(attributes, "fastout").pop()
        {
            let condition = condition.as_ref().map(text_of);
            fastout::expand(attributes, body, condition.as_deref(), &mut self.edits);
        }
    }

    /// If conditions choose between several files, the module is written once for each file.
    fn include(
        &mut self,
        module: &ItemMod,
        paths: Vec<(Option<PathBuf>, Option<Meta>)>,
    ) -> Result<()> {
        let ItemMod { attrs, vis, ident, .. } = module;
        let (mut copies, mut earlier) = (String::new(), Vec::new());
        for (given, condition) in paths.into_iter().chain([(None, None)]) {
            let body = self.body(module, given)?;
            if earlier.is_empty() && condition.is_none() {
                match body {
                    Some(body) => self.edits.replace(range(&module.semi), body),
                    None => self.edits.remove(range(module)),
                }
                return Ok(());
            }
            let mut conditions = earlier.iter().map(|it| format!("not({it})")).collect_vec();
            conditions.extend(condition.as_ref().map(text_of));
            let (conditions, attributes) = (conditions.join(", "), attrs.iter().map(text_of));
            let head = format!("#[cfg(all({conditions}))]\n{}", attributes.format("\n"));
            copies.extend(body.map(|body| format!("{head}\n{} mod {ident}{body}\n", text_of(vis))));
            let Some(condition) = condition else { break };
            earlier.push(text_of(&condition));
        }
        self.edits.replace(range(module), copies);
        Ok(())
    }

    /// The module's file inside braces. A missing file is an error only if the module is compiled.
    fn body(&self, module: &ItemMod, given: Option<PathBuf>) -> Result<Option<String>> {
        let nested = self.folder.join(module.ident.unraw().to_string());
        let (file, folder) = match given {
            Some(file) => (file.clone(), parent(&file)),
            None if nested.join("mod.rs").exists() => (nested.join("mod.rs"), nested),
            None => (nested.with_extension("rs"), nested),
        };
        let text = if file.exists() {
            flatten(&file, folder, self.context.clone())?
        } else {
            Some(Source::new(format!(
                "compile_error!(\"file not found for module `{}`\");",
                module.ident
            )))
        };
        Ok(text.map(|text| format!(" {{\n{}\n}}", text.text().trim_end())))
    }
}

impl Visit<'_> for Flattener<'_> {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        let holds =
            conditional(attribute).first().and_then(|first| self.context.known_cfg.holds(first));
        if holds == Some(false) {
            self.edits.remove(range(attribute));
        }
    }

    fn visit_item(&mut self, item: &Item) {
        if self.stays(item) {
            if let Item::Fn(function) = item {
                self.expand_fastout(&function.attrs, &function.block);
            }
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if self.stays(item) {
            if let ImplItem::Fn(function) = item {
                self.expand_fastout(&function.attrs, &function.block);
            }
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        if self.stays(item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        if matches!(statement, Stmt::Item(_)) || self.stays(statement) {
            visit::visit_stmt(self, statement);
        }
    }

    fn visit_item_mod(&mut self, module: &ItemMod) {
        let paths = self.take(&module.attrs, "path").into_iter();
        let file = |meta: Meta| {
            syn::parse2::<LitStr>(meta.require_name_value().ok()?.value.to_token_stream()).ok()
        };
        let paths = paths.map(|(meta, condition)| {
            (file(meta).map(|file| self.path_base.join(file.value())), condition)
        });
        let paths: Vec<_> = paths.collect();
        let outcome = match paths.first() {
            _ if module.content.is_none() => self.include(module, paths),
            Some((_, Some(_))) => Err(CompileError::new(format!(
                "`mod {} {{ .. }}` has its `path` under `cfg_attr`, which cannot be bundled: set `path` on its inner modules instead",
                module.ident
            )).into()),
            given => {
                let outer = (self.path_base.clone(), self.folder.clone());
                let nested = self.folder.join(module.ident.unraw().to_string());
                self.folder = given.and_then(|given| given.0.clone()).unwrap_or(nested);
                self.path_base = self.folder.clone();
                visit::visit_item_mod(self, module);
                (self.path_base, self.folder) = outer;
                Ok(())
            }
        };
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
    }
}

/// The condition of a `cfg_attr`, then its attributes. Empty for any other attribute.
fn conditional(attribute: &Attribute) -> Vec<Meta> {
    let is_conditional = attribute.path().is_ident("cfg_attr");
    is_conditional.then(|| arguments(&attribute.meta)).flatten().unwrap_or_default()
}

fn parent(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).into()
}

/// The `mod NAME;` that an error points to. It is inside a macro, because every other such line has
/// been replaced by the module's file.
pub fn module_in_macro(errors: &CompileError) -> Option<&Span> {
    errors.spans.iter().find(|span| {
        let text = span_text(span);
        text.ends_with(';') && split_words(&text).contains("mod")
    })
}

#[test]
fn files_become_one_source_without_what_is_switched_off() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let root = "mod a;\n#[cfg(test)]\nmod gone;\n#[cfg(feature = \"on\")]\nfn f() {}\n";
    fs::write(folder.join("lib.rs"), root).unwrap();
    fs::write(folder.join("a.rs"), "\u{FEFF}// kept\r\nconst B: bool = cfg!(feature = \"on\");")
        .unwrap();
    let known_cfg = KnownCfg(vec!["feature=\"on\"".into()]);
    let joined = join(&folder.join("lib.rs"), &known_cfg, false).unwrap();
    assert_eq!(joined.text(), "mod a {\n// kept\nconst B: bool = cfg!(all());\n}\nfn f() {}\n");
}
