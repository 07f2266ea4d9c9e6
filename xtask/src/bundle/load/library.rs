//! A library as one text: flat, without remarks, in edition 2024, and without unused imports.

use std::env;

use anyhow::Result;
use fs_err as fs;
use verdict::json::Package;
use verdict::{Compiler, hash};

use super::cfg::Settled;
use super::modules::crate_text;
use super::{edition, remarks, unused};

/// Making the text takes several runs of rustc, so it is cached in a file. The file's first line
/// is a hash of all that the text was made from.
pub fn text(package: &Package, compiler: &Compiler) -> Result<String> {
    let (project, crates) = (compiler.project, compiler.crates()?);
    let built = &crates[&package.id];
    let flat = || crate_text(built.target.src_path.as_ref(), &Settled(built.cfg.clone()), compiler);
    // Only the user's own code can change under the same id.
    let own = package.source.is_none().then(flat).transpose()?;
    let surroundings = own.as_ref().map(|_| (compiler.flags(), crates.stamp));
    let tools = (fs::metadata(env::current_exe()?)?.modified()?, compiler.to_string());
    let stamp = format!("{:x}\n", hash((tools, &built.cfg, &own, surroundings)));
    let path = project.build_dir().join(format!("sources/{:x}", hash(&package.id)));
    if let Some(text) = fs::read_to_string(&path).unwrap_or_default().strip_prefix(&stamp) {
        return Ok(text.into());
    }

    let is_own = own.is_some();
    let mut text = remarks::strip(&own.map_or_else(flat, Ok)?)?;
    text = edition::migrate(text, package, compiler)?;
    if is_own {
        text = unused::trim(&text, &package.id, false, compiler)?.0;
    }
    crate::bundle::write(project, &path, &(stamp + &text))?;
    Ok(text)
}
