//! Stage 1: the solution and each crate that it uses as one text, ready for edition 2024.

mod cfg;
mod edition;
mod fastout;
mod library;
mod modules;
mod outside;
mod remarks;
mod unused;

use std::collections::BTreeMap;

use anyhow::Result;
use fs_err as fs;
use syn::{Attribute, Item};
use verdict::json::{Package, PackageId};
use verdict::{Compiler, Solution};

use super::notice::Notice;
use super::tokens::{find_attribute, words};
use cfg::Settled;

/// The solution alone.
pub struct Root {
    text: String,
    /// The crates that it uses in any configuration.
    pub crates: Vec<String>,
}

pub struct Sources {
    pub solution: Crate,
    pub libraries: Vec<Crate>,
    /// The crates that the judge provides, by their own names.
    pub external: BTreeMap<String, PackageId>,
}

pub struct Crate {
    /// The name of its module, which no other crate has.
    pub name: String,
    pub text: String,
    /// By its names for them.
    pub uses: BTreeMap<String, Used>,
    pub origin: Origin,
}

pub enum Used {
    Inlined(String),
    External(String),
}

#[derive(Clone)]
pub enum Origin {
    /// The user's: this package, or a crate by path.
    Own,
    /// Someone else's. It is here because the user's code uses the package `dependency`.
    Foreign { notice: Notice, dependency: String },
    /// It cannot come along, so its module is empty.
    ProcMacro { package: String, macros: Vec<String> },
}

struct Loader<'a> {
    compiler: &'a Compiler<'a>,
    /// Each crate to inline: its package, its module, and the dependency that brought it.
    queue: Vec<(&'a Package, String, Option<String>)>,
    external: BTreeMap<String, PackageId>,
}

impl Root {
    pub fn load(solution: &Solution, compiler: &Compiler) -> Result<Self> {
        let text = modules::crate_text(&solution.source, &Settled::default(), compiler)?;
        let (text, usage) = unused::trim(&text, &compiler.project.package.id, true, compiler)?;
        let mentioned = words(&text)?;
        let crates = usage.anywhere.into_iter().filter(|name| mentioned.contains(name)).collect();
        Ok(Self { text, crates })
    }

    /// The crates that the chosen judge's build uses. An unused import counts as a use for rustc,
    /// so this asks again now that those are gone.
    pub fn needs(&self, compiler: &Compiler) -> Result<Vec<String>> {
        let (_, usage) = unused::trim(&self.text, &compiler.project.package.id, true, compiler)?;
        Ok(usage.on_the_judge)
    }

    /// The solution with these of its crates, and with all that they use in turn.
    pub fn with_crates(&self, names: &[String], compiler: &Compiler) -> Result<Sources> {
        let (queue, external) = (Vec::new(), BTreeMap::new());
        let mut loader = Loader { compiler, queue, external };
        let known = compiler.crates()?.uses(&compiler.project.package.id, true);
        let wanted = known.filter(|(name, _)| names.contains(name));
        let solution = Crate {
            name: String::new(),
            text: self.text.clone(),
            uses: wanted.map(|(name, id)| (name.clone(), loader.add(id, None))).collect(),
            origin: Origin::Own,
        };
        let mut libraries = Vec::new();
        while let Some((package, name, dependency)) = loader.queue.get(libraries.len()).cloned() {
            libraries.push(loader.load(package, name, dependency)?);
        }
        Ok(Sources { solution, libraries, external: loader.external })
    }
}

impl Loader<'_> {
    fn add(&mut self, id: &PackageId, dependency: Option<&String>) -> Used {
        let package = &self.compiler.project[id];
        let library =
            package.targets.iter().find(|t| t.is("lib") || t.is("rlib") || t.is("proc-macro"));
        let mut name = library.map_or(&*package.name, |target| &target.name).replace('-', "_");
        let is_published =
            package.source.as_ref().is_some_and(|source| !source.starts_with("git+"));
        if is_published && self.compiler.site.rules().has_crates {
            self.external.insert(name.clone(), id.clone());
            return Used::External(name);
        }
        if let Some((_, name, _)) = self.queue.iter().find(|queued| queued.0.id == *id) {
            return Used::Inlined(name.clone());
        }
        // Two versions of one crate.
        while self.queue.iter().any(|queued| queued.1 == name) {
            name.push('_');
        }
        let dependency =
            package.source.as_ref().map(|_| dependency.unwrap_or(&package.name).clone());
        self.queue.push((package, name.clone(), dependency));
        Used::Inlined(name)
    }

    fn load(
        &mut self,
        package: &Package,
        name: String,
        dependency: Option<String>,
    ) -> Result<Crate> {
        let crates = self.compiler.crates()?;
        let target = &crates[&package.id].target;
        if target.is("proc-macro") {
            let macros = proc_macros(&fs::read_to_string(&target.src_path)?);
            let origin = Origin::ProcMacro { package: package.name.to_string(), macros };
            return Ok(Crate { name, text: String::new(), uses: BTreeMap::new(), origin });
        }
        let text = library::text(package, self.compiler)?;
        let mentioned = words(&text)?;
        let wanted = crates.uses(&package.id, false).filter(|(name, _)| mentioned.contains(*name));
        let uses =
            wanted.map(|(name, id)| (name.clone(), self.add(id, dependency.as_ref()))).collect();
        let origin = dependency.map_or(Origin::Own, |dependency| {
            let notice = Notice::of(package, target.src_path.as_ref());
            Origin::Foreign { notice, dependency }
        });
        Ok(Crate { name, text, uses, origin })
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
    let items = syn::parse_file(text).map(|file| file.items);
    items.into_iter().flatten().filter_map(name).collect()
}
