//! Stage 3: the items that the solution needs.
//!
//! Names alone say which items might be used, but not whose `.get()` or `.merge()` is meant. rustc
//! knows, so the functions that it calls dead are barred and the names are followed again. Every
//! step is type-checked, and one that fails falls back to keeping more.

mod expansion;
mod graph;
mod mentions;
mod reach;
mod scope;

use std::path::Path;

use anyhow::Result;

use super::inline::Program;
use super::print::print;
use super::tree::{Ids, Kind};
use crate::compiler::{Compiler, Rejected};
use graph::Graph;
use reach::reach;

/// Which crates are kept whole, besides the solution.
#[derive(Clone, Copy)]
enum Whole {
    None,
    OwnLibrary,
    All,
}

/// The outer error is a fault of the tools; the inner one is rustc's answer.
type Attempt = Result<Result<Ids, Rejected>>;

struct Pruner<'a> {
    program: &'a Program,
    graph: Graph<'a>,
    compiler: &'a Compiler,
    scratch: &'a Path,
}

pub fn prune(program: &Program, compiler: &Compiler, scratch: &Path) -> Result<Ids> {
    let pruner = Pruner {
        program,
        graph: Graph::new(&program.tree),
        compiler,
        scratch,
    };
    let rejected = match pruner.shrink(Whole::None)? {
        Ok(kept) => return Ok(kept),
        Err(rejected) => rejected,
    };
    // A macro can hide a name from us.
    for whole in [Whole::OwnLibrary, Whole::All] {
        if let Ok(kept) = pruner.shrink(whole)? {
            return Ok(kept);
        }
    }
    Err(rejected.into())
}

impl Pruner<'_> {
    fn shrink(&self, whole: Whole) -> Attempt {
        let Program { tree, notices, .. } = self.program;
        let is_whole = |library: &str| match whole {
            Whole::None => false,
            Whole::OwnLibrary => !notices.contains_key(library),
            Whole::All => true,
        };
        let roots = tree
            .ids()
            .filter(|&id| tree.library_of(id).is_none_or(is_whole));
        let roots = roots.collect();
        let named = reach(&self.graph, &roots, &Ids::new());
        let mut barred = match self.dead_functions(&named)? {
            Ok(dead) => dead,
            rejected => return Ok(rejected),
        };
        // A dead trait impl stays, and may call a dead function: let back in what rustc misses.
        while !barred.is_empty() {
            let kept = reach(&self.graph, &roots, &barred);
            let Err(Rejected(errors)) = self.dead_functions(&kept)? else {
                return Ok(Ok(kept));
            };
            let headlines = errors.lines().filter(|line| line.starts_with("error"));
            let missed: Vec<&str> = headlines
                .filter_map(|line| line.split('`').nth(1))
                .collect();
            let before = barred.len();
            barred.retain(|&id| !missed.contains(&&*tree[id].name));
            if barred.len() == before {
                // The provided methods of `Itertools` hold most of the weight.
                barred.retain(|&id| matches!(tree[tree[id].parent].kind, Kind::Trait));
            }
            if barred.len() == before {
                break;
            }
        }
        Ok(Ok(named))
    }

    fn dead_functions(&self, kept: &Ids) -> Attempt {
        let bundle = print(self.program, kept);
        let function = |offset| bundle.function_at(&self.program.tree, offset);
        Ok(match self.compiler.dead_code(&bundle.text, self.scratch) {
            Ok(offsets) => Ok(offsets.into_iter().filter_map(function).collect()),
            Err(error) => Err(error.downcast()?),
        })
    }
}
