//! Stage 1: loads the solution and each crate that it uses as one source each, in edition 2024.
//!
//! ```text
//! mod math;                         mod math {
//! #[cfg(test)] mod tests;      to       pub fn r#gen() {}
//! use rand::Rng; // unused          }
//! ```
//!
//! [`modules`] joins the files and resolves [`cfg`]. For a [`library`], [`strip`] then removes the
//! documentation, and [`edition`] migrates the code. Finally, the [`unused`] imports are removed
//! from the user's own code.

mod cfg;
mod edition;
mod fastout;
mod library;
mod modules;
mod old_macros;
mod outside;
mod strip;
mod unused;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::{Package, PackageId};
use fs_err as fs;
use syn::{Attribute, Item};
use verdict::{CompileError, Compiler, progress};

use super::notice::Notice;
use super::provided;
use super::source::Source;
use super::tokens::{find_attribute, has_word, words};
pub use cfg::{KnownCfg, tests_in};
pub use modules::{MODULE_IN_MACRO, module_in_macro};
use unused::{CrateKind, LintResults};

/// The solution alone.
pub struct Root {
    source: Source,
    /// The crates that it uses in any configuration.
    crates: Vec<String>,
}

pub struct Loaded {
    pub solution: Crate,
    pub libraries: Vec<Crate>,
    /// The crates that the judge provides, by their own names.
    pub external: BTreeMap<String, PackageId>,
}

pub struct Crate {
    /// The name of its module, which no other crate has.
    pub name: String,
    pub source: Source,
    /// Its dependencies. The key is the name that it uses for each.
    pub uses: BTreeMap<String, Used>,
    pub origin: Origin,
    pub cfg: KnownCfg,
}

pub enum Used {
    Inlined(String),
    External(String),
}

#[derive(Clone)]
pub enum Origin {
    /// This package, or a path dependency.
    Own,
    /// A published crate. It is needed because the user's code uses the package `dependency`.
    Foreign { notice: Notice, dependency: String },
    /// A proc-macro crate cannot be inlined, so its module is empty.
    ProcMacro { package: String, exports: Vec<String>, dependency: Option<String> },
}

struct Loader<'a> {
    compiler: &'a Compiler<'a>,
    queue: Vec<Queued<'a>>,
    external: BTreeMap<String, PackageId>,
}

/// A crate to inline.
#[derive(Clone)]
struct Queued<'a> {
    package: &'a Package,
    module: String,
    /// For a published crate: the user's direct dependency that needs it.
    dependency: Option<String>,
}

impl Root {
    pub fn load(solution: &Path, compiler: &Compiler) -> Result<Self> {
        let source =
            modules::join(solution, &KnownCfg::default(), provided::has_fastout(compiler))?;
        let lints = LintResults::of(&source, CrateKind::Solution, compiler)?;
        let mut crates = lints.crates_used(false);
        let trimmed = unused::trim(&source, &lints.imports())?;
        lints.ensure_it_compiles()?;
        let mentioned = words(trimmed.tokens()?);
        crates.retain(|name| mentioned.contains(name));
        Ok(Self { source: trimmed, crates })
    }

    /// An empty solution that uses every crate.
    pub fn of_all(compiler: &Compiler) -> Result<Self> {
        let known = compiler.crates()?.uses(&compiler.project.package.id, true);
        Ok(Self {
            source: Source::default(),
            crates: known.map(|(name, _)| name.clone()).collect(),
        })
    }

    /// The crates that the chosen judge's build uses. rustc counts an unused import as a use, so
    /// this runs it again after those imports have been removed.
    pub fn needs(&self, compiler: &Compiler) -> Result<Vec<String>> {
        if !self.source.text().contains("cfg") {
            return Ok(self.crates.clone());
        }
        Ok(LintResults::of(&self.source, CrateKind::Solution, compiler)?.crates_used(true))
    }

    /// The solution with its crates, and with all that they use in turn.
    pub fn with_crates(&self, compiler: &Compiler) -> Result<Loaded> {
        let mut loader = Loader { compiler, queue: Vec::new(), external: BTreeMap::new() };
        let known = compiler.crates()?.uses(&compiler.project.package.id, true);
        let wanted = known.filter(|(name, _)| self.crates.contains(name));
        let solution = Crate {
            name: String::new(),
            source: self.source.clone(),
            uses: wanted.map(|(name, id)| (name.clone(), loader.add(id, None))).collect(),
            origin: Origin::Own,
            cfg: KnownCfg::default(),
        };
        let mut libraries = Vec::new();
        while let Some(queued) = loader.queue.get(libraries.len()).cloned() {
            libraries.push(loader.load(queued)?);
        }
        Ok(Loaded { solution, libraries, external: loader.external })
    }
}

impl Loader<'_> {
    fn add(&mut self, id: &PackageId, dependency: Option<&String>) -> Used {
        let package = &self.compiler.project.metadata[id];
        let library =
            package.targets.iter().find(|t| t.is_lib() || t.is_rlib() || t.is_proc_macro());
        let mut name =
            library.map_or(package.name.as_str(), |target| &target.name).replace('-', "_");
        if provided::has(package, self.compiler) {
            self.external.insert(name.clone(), id.clone());
            return Used::External(name);
        }
        if let Some(queued) = self.queue.iter().find(|queued| queued.package.id == *id) {
            return Used::Inlined(queued.module.clone());
        }
        // Two versions of one crate need different module names.
        while self.queue.iter().any(|queued| queued.module == name) {
            name.push('_');
        }
        let dependency =
            package.source.as_ref().map(|_| dependency.unwrap_or(&package.name).clone());
        self.queue.push(Queued { package, module: name.clone(), dependency });
        Used::Inlined(name)
    }

    fn load(&mut self, Queued { package, module: name, dependency }: Queued) -> Result<Crate> {
        let root = dependency.as_ref().unwrap_or(&package.name);
        let _activity = progress::start(match self.compiler.site.rules().find_crate(root) {
            Some(judges) => format!("inlining {root}, which `{}` would avoid", judges.cargo_add()),
            None => format!("inlining {}", package.name),
        });
        let crates = self.compiler.crates()?;
        let target = &crates[&package.id].target;
        let cfg = KnownCfg(crates[&package.id].cfg.clone());
        if target.is_proc_macro() {
            let exports = proc_macros(&fs::read_to_string(&target.src_path)?);
            let origin =
                Origin::ProcMacro { package: package.name.to_string(), exports, dependency };
            return Ok(Crate {
                name,
                source: Source::default(),
                uses: BTreeMap::new(),
                origin,
                cfg,
            });
        }
        // A crate that cannot be read is an error only if some of it is needed.
        let source =
            CompileError::catch(library::load(package, self.compiler))?.unwrap_or_else(|error| {
                Source::new(format!("const _: () = compile_error!({:?});", error.message))
            });
        let tokens = source.tokens()?;
        let is_named = |name: &str| source.text().contains(name) && has_word(tokens.clone(), name);
        let wanted = crates.uses(&package.id, false).filter(|(name, _)| is_named(name));
        let uses =
            wanted.map(|(name, id)| (name.clone(), self.add(id, dependency.as_ref()))).collect();
        let origin = dependency.map_or(Origin::Own, |dependency| {
            let notice = Notice::of(package, target.src_path.as_ref());
            Origin::Foreign { notice, dependency }
        });
        Ok(Crate { name, source, uses, origin, cfg })
    }
}

/// The names that the root file of a proc-macro crate exports.
fn proc_macros(text: &str) -> Vec<String> {
    let derived = |attribute: &Attribute| {
        let name = attribute.meta.require_list().ok()?.tokens.clone().into_iter().next()?;
        Some(name.to_string())
    };
    let name = |item| match item {
        Item::Fn(function) if matches!(function.vis, syn::Visibility::Public(_)) => {
            let derive = find_attribute(&function.attrs, "proc_macro_derive");
            derive.and_then(derived).or(Some(function.sig.ident.to_string()))
        }
        _ => None,
    };
    let items = Source::of_file(text).and_then(Source::into_syntax).map(|file| file.items);
    items.into_iter().flatten().filter_map(name).collect()
}
