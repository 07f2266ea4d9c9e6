//! A solution, its library and its crates as one file.
//!
//! | Stage | From | To |
//! |---|---|---|
//! | [`load`] | Each crate's files | One [`source::Source`] for each crate |
//! | [`inline`] | Those | One [`tree::Tree`] of items, in which the crates are modules |
//! | [`prune`] | The tree | The items that the solution needs |
//! | [`print`] | Those items | A draft of the file |
//! | [`check`] | The draft | What rustc says of it, in each way that a judge may build it |
//!
//! [`attempts`] runs the last three until a draft will do. Otherwise [`refusal`] says why
//! none will. A [`doubt`] names what may behave otherwise than under cargo, and
//! [`too_new`] names what the judge's rustc lacks.

mod attempts;
mod check;
mod debug_prints;
mod doubt;
mod imports;
mod inline;
mod layout;
mod load;
mod notice;
mod outline;
mod print;
mod provided;
mod prune;
mod refusal;
mod source;
mod tokens;
mod too_new;
mod tree;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use verdict::{Compiler, Rejected, Site};

use attempts::{Found, Search};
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
    pub warnings: Vec<String>,
    /// Why the file may behave otherwise than cargo's build, one item a line.
    pub doubts: Vec<String>,
    site: Site,
    /// The text to compile, which differs only for a file over the limit.
    checked: String,
    /// The flags for the crates that the judge has to provide.
    links: Vec<String>,
}

/// The file for the judge that `compiler` stands for. If the solution is at fault, the error is a
/// [`Rejected`]. A file over the judge's limit is no error here: see [`Bundle::size`].
pub fn bundle(solution: &Path, compiler: &Compiler, prints: DebugPrints) -> Result<Bundle> {
    // The user's own rustc surely takes their code, which an older one might not.
    let local = compiler.local();
    let root = Root::load(solution, local).or_else(|error| {
        // A build against the crates names the user's own files and lines.
        local.solution(solution).context("the solution does not compile")?;
        Err(error)
    })?;
    let crates = root.with_crates(local)?;
    let external = crates.external.clone();
    let program = inline::inline(crates, prints)?;
    let links_by = |compiler: &Compiler| match external.is_empty() {
        true => Ok(Vec::new()),
        false => compiler.crates().map(|crates| crates.links_to(external.iter())),
    };
    let links = links_by(local)?;
    let Found { draft, warnings, checked } = Search::new(&program, &root, local, &links).run()?;
    Ok(Bundle {
        text: draft.source.text().into(),
        sizes: draft.sizes(&program),
        is_minified: draft.layout == Layout::Minified,
        published_crates: program.published_crates(&draft.kept),
        warnings,
        doubts: program.doubts_about(&draft.kept),
        site: local.site,
        checked,
        links: links_by(compiler)?,
    })
}

/// Loads each crate ahead of time, so that a first bundle is as quick as a later one.
pub fn prepare(compiler: &Compiler) -> Result<()> {
    Root::of_all(compiler.local())?.with_crates(compiler.local()).map(drop)
}

impl Bundle {
    /// The size against the judge's limit, in words. Over the limit, it says what is large.
    pub fn size(&self) -> Result<String, Rejected> {
        let (size, rules) = (self.text.len(), self.site.rules());
        if size > rules.max_source_bytes {
            return Err(Rejected::new(refusal::too_large(&self.sizes, self.site)));
        }
        let layout = if self.is_minified { ", minified to fit" } else { "" };
        Ok(format!("{size} of {}'s {} bytes{layout}", rules.name, rules.max_source_bytes))
    }

    /// Compiles the file alone, as the judge would.
    pub fn build(&self, compiler: &Compiler) -> Result<PathBuf> {
        let program = compiler.submission(&self.checked, &self.links);
        program.with_context(|| format!("{compiler} does not compile the bundle"))
    }
}
