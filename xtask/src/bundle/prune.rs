//! Stage 3: the items that the solution needs.
//!
//! Say it calls `.sorted()` on an iterator and `.get(0)` on a `Vec`:
//!
//! 1. Following names keeps `Itertools::sorted`. It also keeps `Itertools::get` and all that this
//!    needs, since a name does not say whose `get` is meant.
//! 2. rustc knows. It calls `Itertools::get` dead in every configuration, so that one is barred.
//! 3. The names are followed again without it, and rustc checks what is left.
//!
//! If step 2 does not compile, a macro may hide a name from us, and whole crates are kept. If step
//! 3 does not, the barred functions that rustc misses are let back in.

mod expansion;
mod graph;
mod mentions;
mod reach;
mod scope;

use anyhow::Result;
use itertools::Itertools;
use verdict::json::Diagnostic;
use verdict::{Compiler, Rejected, quoted};

use super::configurations::{self, Outcome, lint};
use super::inline::Program;
use super::load::Origin;
use super::print::{Bundle, print};
use super::tokens::split_words;
use super::tree::{Ids, Kind};
use graph::Graph;
use reach::reach;

const DEAD: &str = "dead_code";

pub struct Pruned {
    pub kept: Ids,
    /// The warnings for the user, or why the kept items do not compile.
    pub outcome: Result<Vec<String>, Rejected>,
}

struct Pruner<'a> {
    program: &'a Program,
    graph: Graph<'a>,
    compiler: &'a Compiler<'a>,
    flags: Vec<String>,
}

/// `links` are the flags for the crates that the judge has.
pub fn prune(program: &Program, compiler: &Compiler, links: &[String]) -> Result<Pruned> {
    let tree = &program.tree;
    let flags = [links, &["--edition=2024".into(), format!("--force-warn={DEAD}")]].concat();
    let pruner = Pruner { program, graph: Graph::new(tree), compiler, flags };
    let roots = |is_whole: &dyn Fn(&str) -> bool| -> Ids {
        tree.ids().filter(|&id| tree.library_of(id).is_none_or(is_whole)).collect()
    };
    let first = pruner.shrink(&roots(&|_| false))?;
    if first.outcome.is_err() {
        let is_own = |name: &str| matches!(program.origins[name], Origin::Own);
        let could_fit = |name: &str| {
            is_own(name) || program.sizes[name] <= compiler.site.rules().max_source_bytes
        };
        for roots in [roots(&|_| false), roots(&is_own), roots(&could_fit)].iter().dedup().skip(1) {
            let pruned = pruner.shrink(roots)?;
            if pruned.outcome.is_ok() {
                return Ok(pruned);
            }
        }
    }
    Ok(first)
}

impl Pruner<'_> {
    fn shrink(&self, roots: &Ids) -> Result<Pruned> {
        let tree = &self.program.tree;
        let named = reach(&self.graph, roots, &Ids::new());
        let (bundle, outcomes) = self.check(&named)?;
        let mut barred = self.dead_everywhere(&bundle, &outcomes);
        let failing = outcomes.iter().filter(|outcome| outcome.result.is_err());
        let failing = failing.map(|outcome| outcome.name.clone()).collect_vec();
        let outcome = configurations::judge(outcomes);

        while outcome.is_ok() && !barred.is_empty() {
            let kept = reach(&self.graph, roots, &barred);
            let outcomes = self.check(&kept)?.1.into_iter();
            let new = outcomes.filter(|outcome| !failing.contains(&outcome.name));
            let errors = new.filter_map(|outcome| outcome.result.err()).collect_vec();
            if errors.is_empty() {
                return Ok(Pruned { kept, outcome });
            }
            // A dead trait impl stays, and may call a dead function.
            let missed = errors.iter().flat_map(|error| &error.spans).map(quoted).join(" ");
            let before = barred.len();
            barred.retain(|&id| !split_words(&missed).contains(&&*tree[id].name));
            if barred.len() == before {
                // The provided methods of traits such as `Itertools` hold most of the weight.
                barred.retain(|&id| matches!(tree[tree[id].parent].kind, Kind::Trait));
            }
            if barred.len() == before {
                break;
            }
        }
        Ok(Pruned { kept: named, outcome })
    }

    fn check(&self, kept: &Ids) -> Result<(Bundle, Vec<Outcome>)> {
        let bundle = print(self.program, kept);
        let outcomes = configurations::check(&bundle.text, &self.flags, self.compiler)?;
        Ok((bundle, outcomes))
    }

    /// A configuration that cannot be checked here may need any function.
    fn dead_everywhere(&self, bundle: &Bundle, outcomes: &[Outcome]) -> Ids {
        let functions = |warnings: &[Diagnostic]| -> Ids {
            let spans = lint(warnings, DEAD).flat_map(|warning| &warning.spans);
            let starts = spans.filter(|span| span.is_primary).map(|span| span.byte_start);
            starts.filter_map(|at| bundle.function_at(&self.program.tree, at)).collect()
        };
        let dead = outcomes.iter().filter_map(|outcome| match &outcome.result {
            Ok(warnings) => Some(functions(warnings)),
            Err(_) => (!outcome.is_conclusive).then(Ids::new),
        });
        dead.reduce(|a, b| &a & &b).unwrap_or_default()
    }
}
