//! Loads a library as one source: in edition 2024, without documentation and unused imports.

use anyhow::Result;
use cargo_metadata::Package;
use fs_err as fs;
use verdict::{Compiler, hash, runner, write_atomically};

use super::cfg::KnownCfg;
use super::unused::{self, CrateKind, LintResults};
use super::{edition, modules, strip};
use crate::provided;
use crate::source::Source;

/// This needs several runs of rustc, so the result is cached in a file. The first line of that file
/// is a hash of all the inputs.
pub fn load(package: &Package, compiler: &Compiler) -> Result<Source> {
    let crates = compiler.crates()?;
    let built = &crates[&package.id];
    let has_fastout = provided::has_fastout(compiler);
    let join =
        || modules::join(built.target.src_path.as_ref(), &KnownCfg(built.cfg.clone()), has_fastout);
    // Only the user's own code can change under the same id.
    let is_own = verdict::is_own(package);
    let own = is_own.then(join).transpose()?;
    let build = own.as_ref().map(|source| (source.text(), compiler.flags(), crates.stamp));
    let tools = (fs::metadata(runner::this_program()?)?.modified()?, compiler.to_string());
    let stamp = format!("{:x}\n", hash((tools, &built.cfg, build)));
    let path = compiler
        .project
        .build_dir()
        .join(format!("sources/{:x}", hash((&package.id, has_fastout))));
    if let Some(text) = fs::read_to_string(&path).unwrap_or_default().strip_prefix(&stamp) {
        return Ok(Source::new(text));
    }

    let source = own.map_or_else(join, Ok)?;
    let mut source = edition::migrate(strip::strip(&source)?, package, compiler)?;
    if is_own {
        let lints = LintResults::of(&source, CrateKind::Library(&package.id), compiler)?;
        source = unused::trim(&source, &lints.imports())?;
    }
    write_atomically(&path, &(stamp + source.text()))?;
    Ok(source)
}
