//! Stage 2: the libraries become modules of the solution's crate, and their paths are updated.
//!
//! All libraries go inside one module, which the solution imports with a glob. So the solution's
//! top level needs no changes, and its own names take priority. Exported macros always end up in
//! the crate root, so they get a prefix and are re-exported under their old names. In a crate
//! called `kit`:
//!
//! ```text
//! #[macro_export]                  #[macro_export]
//! macro_rules! one {          to   macro_rules! __kit_one {
//!     () => { $crate::f() }            () => { $crate::__lib::kit::f() }
//! }                                }
//!                                  pub use crate::__kit_one as one;
//! ```

mod arguments;
mod features;
mod paths;
mod rewrite;
#[cfg(test)]
pub mod tests;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::debug_prints::{self, DebugPrints};
use crate::incompatibility::Incompatibility;
use crate::load::{Crate, Loaded, Origin, Used};
use crate::outline::{Outline, Outlines};
use crate::source::Source;
use crate::tokens::{has_word, primitives};
use crate::tree::{Id, Ids, Kind, Tree};

/// Code that names one of these may have a value whose drop has an effect.
const DROP_WITH_EFFECT: [&str; 3] = ["Drop", "BufWriter", "LineWriter"];

pub struct Program {
    /// The text of the solution, as it will be printed.
    pub solution: String,
    /// Where its `//!` comments and inner attributes end.
    pub head_length: usize,
    /// The items of the solution and of the libraries.
    pub tree: Tree,
    /// The key is the name of the library's module.
    pub libraries: BTreeMap<String, Library>,
    pub incompatibilities: Vec<(Id, Incompatibility)>,
    /// The crates that the solution uses. The key is the name that it uses for each.
    uses: BTreeMap<String, Used>,
}

pub struct Library {
    pub origin: Origin,
    uses: BTreeMap<String, Used>,
}

pub fn inline(loaded: Loaded, debug_prints: DebugPrints) -> Result<Program> {
    let Loaded { solution, libraries, .. } = loaded;
    let set_debug_prints = |source: Source| match debug_prints {
        DebugPrints::Shown => Ok(source),
        DebugPrints::Silent => debug_prints::silence(source),
    };
    let mut outlines =
        Outlines { solution: Outline::of(solution.source.tokens()?), libraries: BTreeMap::new() };
    for library in &libraries {
        outlines.libraries.insert(library.name.clone(), Outline::of(library.source.tokens()?));
    }
    let crates: Vec<_> = libraries.iter().chain([&solution]).collect();
    let (mut modules, mut incompatibilities) = (Vec::new(), Vec::new());
    for library in &libraries {
        let source = set_debug_prints(outlines.rewrite_library(library, &crates)?)?;
        incompatibilities.extend(
            Incompatibility::all_in(source.text())
                .map(|(at, incompatibility)| (&library.name, at, incompatibility)),
        );
        modules.push((library.name.as_str(), source.into_syntax()?));
    }
    let rewritten = set_debug_prints(outlines.rewrite_solution(&solution, &libraries)?)?;
    let text = rewritten.text().into();
    let head = Outline::of(rewritten.tokens()?).inner_attributes;
    let head_length = head.last().map_or(0, |last| last.range.end);
    let tree = Tree::new(rewritten.into_syntax()?, modules);
    let placed = |(name, at, incompatibility): (&String, _, _)| {
        Some((tree.item_at(name, at)?, incompatibility))
    };
    let incompatibilities = incompatibilities.into_iter().filter_map(placed).collect();
    let describe = |Crate { name, uses, origin, .. }| (name, Library { origin, uses });
    let libraries = libraries.into_iter().map(describe).collect();
    Ok(Program {
        solution: text,
        head_length,
        tree,
        libraries,
        incompatibilities,
        uses: solution.uses,
    })
}

impl Program {
    /// If this item is in a published crate: the user's direct dependency that needs that crate.
    pub fn dependency_of(&self, id: Id) -> Option<&str> {
        match &self.libraries[self.tree.library_of(id)?].origin {
            Origin::Foreign { dependency, .. } => Some(dependency),
            _ => None,
        }
    }

    /// The user's dependencies that brought other people's code into a file with these items.
    pub fn published_crates(&self, kept: &Ids) -> BTreeSet<String> {
        kept.iter().filter_map(|&id| self.dependency_of(id)).map(String::from).collect()
    }

    /// Whether the `kept` items include code from the module at `path`. An empty module is no code.
    pub fn has_code_in(&self, path: &str, kept: &Ids) -> bool {
        let tree = &self.tree;
        let is_that_module = |&&id: &&Id| tree.is_module(id) && tree.path_of(id) == path;
        let Some(module) = kept.iter().find(is_that_module) else { return false };
        kept.iter().any(|&id| !tree.is_module(id) && tree.ancestors(id).any(|it| it == *module))
    }

    /// The incompatibilities of a file with these items. In the user's own code, the drop order
    /// matters only if a drop can do more than free memory.
    pub fn incompatibilities_in(&self, kept: &Ids) -> Vec<String> {
        let is_own = |id: Id| self.dependency_of(id).is_none();
        let has_drop_effect = |&id: &Id| {
            let names = |word: &str| has_word(self.tree[id].tokens.clone(), word);
            is_own(id)
                && self.tree.library_of(id).is_some()
                && DROP_WITH_EFFECT.into_iter().any(names)
        };
        let any_drop_has_effect =
            || self.solution.contains("Drop for") || kept.iter().any(has_drop_effect);
        let holds = |&&(id, incompatibility): &&(Id, Incompatibility)| {
            kept.contains(&id)
                && (incompatibility != Incompatibility::DropOrder
                    || !is_own(id)
                    || any_drop_has_effect())
        };
        let words = |&(id, incompatibility): &(Id, Incompatibility)| {
            format!("{} {}", self.tree.describe(id), incompatibility.words())
        };
        self.incompatibilities.iter().filter(holds).map(words).collect()
    }

    /// Whether this is an impl or a macro call in a published crate, and its first primitive type
    /// is a float.
    pub fn is_for_floats(&self, id: Id) -> bool {
        matches!(self.tree[id].kind, Kind::Impl { .. } | Kind::Expansion)
            && self.dependency_of(id).is_some()
            && primitives(&self.tree[id].tokens).first().is_some_and(|name| name.starts_with('f'))
    }

    /// The libraries that are not needed if the solution uses only these crates.
    pub fn unreached_from(&self, crates: &[String]) -> BTreeSet<String> {
        let mut unreached: BTreeSet<_> = self.libraries.keys().cloned().collect();
        let mut pending: Vec<_> = crates.iter().filter_map(|name| self.uses.get(name)).collect();
        while let Some(used) = pending.pop() {
            if let Used::Inlined(name) = used
                && unreached.remove(name)
            {
                pending.extend(self.libraries[name].uses.values());
            }
        }
        unreached
    }
}
