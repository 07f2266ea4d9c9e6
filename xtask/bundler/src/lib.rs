//! Bundles a solution, its library and its crates into a single file.
//!
//! | Stage | From | To |
//! |---|---|---|
//! | [`load`] | Each crate's files | One [`source::Source`] for each crate |
//! | [`inline`] | Those sources | One [`tree::Tree`] of items, in which the crates are modules |
//! | [`prune`] | The tree | The items that the solution needs |
//! | [`print`] | Those items | A draft of the file |
//! | [`check`] | The draft | rustc's errors and warnings, in each configuration of a judge |
//!
//! [`attempts`] repeats the last three stages until a draft compiles and fits. If none does,
//! [`refusal`] explains why. An [`incompatibility`] marks code that may behave differently than
//! under cargo, and [`too_new`] finds code that the judge's rustc does not support.

mod attempts;
mod check;
mod debug_prints;
mod imports;
mod incompatibility;
mod inline;
mod layout;
mod load;
mod notice;
mod original_place;
mod outline;
mod print;
mod provided;
mod prune;
mod refusal;
mod source;
mod tokens;
mod too_new;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::PackageId;
use verdict::{CompileError, Compiler, OptLevel, Site};

use attempts::{Candidate, Shrinker};
pub use debug_prints::DebugPrints;
use layout::Layout;
use load::Root;
pub use print::{Part, Sizes};
pub use too_new::may_be_too_new;

pub struct Bundle {
    pub text: String,
    pub sizes: Sizes,
    pub is_minified: bool,
    /// The user's dependencies that brought other people's code into the file.
    pub published_crates: BTreeSet<String>,
    /// Whether the file has code from the workspace's module `grid`.
    pub has_grid_module: bool,
    pub warnings: Vec<String>,
    /// Reasons why the file may behave differently from cargo's build.
    pub incompatibilities: Vec<String>,
    site: Site,
    /// It differs from `text` only if the file is over the size limit.
    text_to_compile: String,
    /// The same code as `text`, and never minified.
    readable: String,
    /// The crates that the judge has to provide.
    external: BTreeMap<String, PackageId>,
}

/// Makes the file for the judge of `compiler`. An error in the solution is returned as a
/// [`CompileError`]. A file over the size limit is not an error here: see [`Bundle::size`].
pub fn bundle(solution: &Path, compiler: &Compiler, prints: DebugPrints) -> Result<Bundle> {
    // The user's own rustc is used here, because an older one might reject code that is pruned
    // later.
    let local = compiler.local();
    let root = Root::load(solution, local).or_else(|error| {
        // A build against the crates names the user's own files and lines.
        local.build_solution(solution).context("the solution does not compile")?;
        Err(error)
    })?;
    let crates = root.with_crates(local)?;
    let external = crates.external.clone();
    let program = inline::inline(crates, prints)?;
    let links = links_to(&external, local)?;
    let Candidate { draft, readable, warnings, text_to_compile } =
        Shrinker::new(&program, &root, local, &links).run()?;
    let library = &local.crates()?[&local.project.package.id].target.name;
    Ok(Bundle {
        text: draft.source.text().into(),
        sizes: draft.sizes(&program),
        is_minified: draft.layout == Layout::Minified,
        published_crates: program.published_crates(&draft.kept),
        has_grid_module: program.has_code_in(&format!("{library}::grid"), &draft.kept),
        warnings,
        incompatibilities: program.incompatibilities_in(&draft.kept),
        site: local.site,
        text_to_compile,
        readable,
        external,
    })
}

/// The flags that link these crates. If there are none, nothing has to be built.
fn links_to(crates: &BTreeMap<String, PackageId>, compiler: &Compiler) -> Result<Vec<String>> {
    if crates.is_empty() {
        return Ok(Vec::new());
    }
    Ok(compiler.crates()?.links_to(crates.iter()))
}

/// Loads each crate ahead of time, so that a first bundle is as quick as a later one.
pub fn prepare(compiler: &Compiler) -> Result<()> {
    Root::of_all(compiler.local())?.with_crates(compiler.local()).map(drop)
}

impl Bundle {
    /// Describes the size and the judge's limit. If the file is too large, the error lists its
    /// largest parts.
    pub fn size(&self) -> Result<String, CompileError> {
        let (size, rules) = (self.text.len(), self.site.rules());
        if size > rules.max_source_bytes {
            return Err(CompileError::new(refusal::too_large(&self.sizes, self.site)));
        }
        let layout = if self.is_minified { ", minified to fit" } else { "" };
        Ok(format!("{size} of {}'s {} bytes{layout}", rules.name, rules.max_source_bytes))
    }

    /// Compiles the file alone, as the judge would.
    pub fn build(&self, compiler: &Compiler) -> Result<PathBuf> {
        let program =
            compiler.build_submission(&self.text_to_compile, &links_to(&self.external, compiler)?);
        program.with_context(|| format!("the bundled file does not compile with {compiler}"))
    }

    /// Compiles the file so that it panics where it overflows.
    pub fn build_with_checks(&self, compiler: &Compiler, level: OptLevel) -> Result<PathBuf> {
        let compiler = compiler.with_overflow_checks();
        let mut flags = links_to(&self.external, &compiler)?;
        flags.extend(level.flags_for_checks().into_iter().map(String::from));
        let program = compiler.build_submission(&self.readable, &flags);
        program.context("the file does not compile with overflow checks")
    }
}
