//! The crates that a judge provides, so that they do not have to be inlined.

use std::collections::BTreeSet;

use cargo_metadata::Package;
use verdict::{Compiler, Level, Message, Site, is_own};

/// Whether the judge has the locked version, with every feature that the user asks for.
pub fn has(package: &Package, compiler: &Compiler) -> bool {
    let Some(offer) = compiler.site.rules().find_crate(&package.name) else { return false };
    let mut features = BTreeSet::new();
    let mut pending: Vec<_> = offer.features.split(',').chain(["default"]).collect();
    while let Some(feature) = pending.pop() {
        if features.insert(feature) {
            pending.extend(package.features.get(feature).into_iter().flatten().map(String::as_str));
        }
    }
    let own = compiler.project.metadata.packages.iter().filter(|package| is_own(package));
    let uses = own.flat_map(|own| &own.dependencies).filter(|used| package.name == used.name);
    let mut wanted = uses.flat_map(|used| &used.features);
    package.source.as_ref().is_some_and(|source| source.is_crates_io())
        && package.version.to_string() == offer.version
        && wanted.all(|feature| features.contains(feature.as_str()))
}

/// Whether the judge can run `#[fastout]`.
pub fn has_fastout(compiler: &Compiler) -> bool {
    let mut packages = compiler.project.metadata.packages.iter();
    packages.any(|package| package.name == "proconio" && has(package, compiler))
}

/// For a crate that had to be inlined: how to use the judge's copy instead, if it has one.
pub fn advice(name: &str, site: Site) -> Option<String> {
    let rules = site.rules();
    let offer = rules.find_crate(name)?;
    let (judge, version) = (rules.name, offer.version);
    let help =
        format!("{judge} has {name} {version}, which needs no inlining: `{}`", offer.cargo_add());
    Some(format!("\n{}", Message::new(Level::Help, help)))
}
