//! Prunes, prints and checks a draft, and tries the next fallback after a failure.
//!
//! Say the solution calls `.sorted()` on an iterator and `.get(0)` on a `Vec`:
//!
//! 1. Following names keeps `Itertools::sorted`. It also keeps `Itertools::get` and all that this
//!    needs, since a name does not say whose `get` is meant.
//! 2. rustc knows. It calls `Itertools::get` dead in every configuration, so that one is excluded.
//! 3. The names are followed again without it, and rustc checks what is left.
//!
//! That is enough for most solutions. [`Shrinker::shrink`] has the fallbacks for the others.

use std::collections::BTreeSet;
use std::mem;

use anyhow::Result;
use itertools::Itertools;
use verdict::diagnostic::{Diagnostic, bytes, lint, primary_spans, span_text};
use verdict::{CompileError, Compiler};

use crate::check::{self, CheckedConfiguration};
use crate::inline::Program;
use crate::layout::Layout;
use crate::load::{Origin, Root};
use crate::print::{Draft, print};
use crate::prune::{Graph, Selection, prune};
use crate::refusal::{self, Refusal};
use crate::tokens::split_words;
use crate::tree::{Id, Ids, Kind};

const DEAD: &str = "dead_code";

/// A draft that is this many times the size limit is not checked. Removing its dead code would not
/// make it fit, and checking it is slow.
const MAX_SIZE_FACTOR: usize = 3;

pub struct Candidate {
    pub draft: Draft,
    /// The draft's text in the readable layout.
    pub readable: String,
    pub warnings: Vec<String>,
    /// The draft's text. If the draft is over the limit, this is the last draft that compiled.
    pub text_to_compile: String,
}

pub struct Shrinker<'a> {
    program: &'a Program,
    graph: Graph<'a>,
    root: &'a Root,
    compiler: &'a Compiler<'a>,
    flags: Vec<String>,
    selection: Selection,
    /// The deny-by-default lints that a library violates.
    lints: BTreeSet<String>,
    has_left_out_crates: bool,
    has_excluded_floats: bool,
    /// The first draft that compiles, and fits only when it is minified.
    minified: Option<Candidate>,
}

/// A draft that compiles, and still contains its dead code.
struct FullDraft {
    text: String,
    warnings: Vec<String>,
    /// The optional configurations in which this draft does not compile.
    failing: Vec<String>,
    /// The functions that rustc reports as dead code.
    dead: Ids,
    /// Dead functions that a trait impl may call. Excluding them often fails, so it is tried later.
    deferred: Ids,
}

impl<'a> Shrinker<'a> {
    /// `links` are the flags for the crates that the judge has.
    pub fn new(
        program: &'a Program,
        root: &'a Root,
        compiler: &'a Compiler<'a>,
        links: &[String],
    ) -> Self {
        Self {
            program,
            graph: Graph::new(program),
            root,
            compiler,
            flags: [links, &["--edition=2024".into(), format!("--force-warn={DEAD}")]].concat(),
            selection: Selection::default(),
            lints: ["static_mut_refs".into()].into(),
            has_left_out_crates: false,
            has_excluded_floats: false,
            minified: None,
        }
    }

    /// A readable draft that compiles and fits, or else a minified one, or else the last one that
    /// is too large.
    pub fn run(mut self) -> Result<Candidate> {
        match (self.shrink(), self.minified.take()) {
            (Ok(found), _) if found.draft.layout == Layout::Readable => Ok(found),
            (_, Some(minified)) => Ok(minified),
            (last, None) => last,
        }
    }

    /// Removes more and more, until a readable draft fits or nothing is left to remove.
    fn shrink(&mut self) -> Result<Candidate> {
        let Some(mut full) = self.full_draft()? else {
            let draft = self.draft();
            return Ok(self.found(draft, &[]));
        };
        self.selection.excluded = mem::take(&mut full.dead);
        loop {
            let draft = self.draft();
            if self.fits(&draft) {
                if let Some(words) = self.missing_names(&draft, &full)? {
                    self.restore_excluded(&words);
                    continue;
                }
                let found = self.found(draft, &full.warnings);
                if found.draft.layout == Layout::Readable {
                    return Ok(found);
                }
                self.minified.get_or_insert(found);
            }
            if !full.deferred.is_empty() {
                self.selection.excluded.append(&mut full.deferred);
            } else if self.leave_out_unneeded_crates()? {
                return self.shrink();
            } else if !self.exclude_floats() {
                return Ok(Candidate {
                    text_to_compile: full.text,
                    ..self.found(self.draft(), &full.warnings)
                });
            }
        }
    }

    fn found(&self, draft: Draft, warnings: &[String]) -> Candidate {
        let text_to_compile = draft.source.text().to_owned();
        let readable = match draft.layout {
            Layout::Readable => text_to_compile.clone(),
            Layout::Minified => {
                let draft = print(self.program, draft.kept.clone(), &self.lints, Layout::Readable);
                draft.source.text().into()
            }
        };
        Candidate { draft, readable, warnings: warnings.into(), text_to_compile }
    }

    /// The first draft that compiles, or `None` if it is far too large to check.
    fn full_draft(&mut self) -> Result<Option<FullDraft>> {
        let mut cause = None;
        loop {
            let draft = self.draft();
            if draft.source.text().len() > self.limit() * MAX_SIZE_FACTOR {
                if self.leave_out_unneeded_crates()? {
                    continue;
                }
                return Ok(None);
            }
            // rustc would take minutes to reject a draft of this size.
            if !self.fits(&draft)
                && let Some(error) =
                    refusal::wrong_version(self.program, &draft, self.compiler.site)
            {
                if self.leave_out_unneeded_crates()? {
                    continue;
                }
                return Err(error.into());
            }
            let errors = match self.check_full(&draft)? {
                Ok(full) => return Ok(Some(full)),
                Err(errors) => errors,
            };
            if self.allow_lints(&errors) {
                continue;
            }
            let Refusal { compile_error, is_final } =
                refusal::explain(errors, self.program, &draft, self.compiler.site);
            // Keeping whole crates can cause new errors, which would hide the original one.
            let compile_error =
                cause.filter(|_| !self.selection.whole.is_empty()).unwrap_or(compile_error);
            // A macro may use a name that the pruning cannot see. Then it helps to keep more.
            let has_fallback =
                self.leave_out_unneeded_crates()? || !is_final && self.keep_another_crate_whole();
            if !has_fallback {
                return Err(compile_error.into());
            }
            cause = Some(compile_error);
        }
    }

    fn check_full(&self, draft: &Draft) -> Result<Result<FullDraft, CompileError>> {
        let checks = check::check(&draft.source, &self.flags, self.compiler)?;
        let is_deferred = |&id: &Id| self.graph.serves_a_trait_impl(id, &draft.kept);
        let (deferred, dead) =
            self.dead_everywhere(draft, &checks).into_iter().partition(is_deferred);
        let failing = checks.iter().filter(|checked| checked.result.is_err());
        let failing = failing.map(|checked| checked.name.clone()).collect();
        let text = draft.source.text().into();
        Ok(check::warnings(checks).map(|warnings| FullDraft {
            text,
            warnings,
            failing,
            dead,
            deferred,
        }))
    }

    /// Allows the lints that `errors` name, because cargo ignores lints in published crates.
    /// Returns whether any of them is new.
    fn allow_lints(&mut self, errors: &CompileError) -> bool {
        let before = self.lints.len();
        let names = errors.message.split("`#[deny(").skip(1).flat_map(|rest| rest.split_once(')'));
        self.lints.extend(names.map(|(name, _)| name.into()));
        self.lints.len() > before
    }

    /// The words in rustc's errors, if the exclusions have broken the draft.
    fn missing_names(&self, draft: &Draft, full: &FullDraft) -> Result<Option<Vec<String>>> {
        if self.selection.excluded.is_empty() {
            return Ok(None);
        }
        let checks = check::check(&draft.source, &self.flags, self.compiler)?;
        let new = checks.into_iter().filter(|checked| !full.failing.contains(&checked.name));
        let errors = new.filter_map(|checked| checked.result.err()).collect_vec();
        let text = errors.iter().flat_map(|error| &error.spans).map(span_text).join(" ");
        let words = split_words(&text).filter(|word| !word.is_empty()).map(String::from);
        Ok((!errors.is_empty()).then(|| words.collect()))
    }

    /// Puts back the first of several groups of excluded items. This is needed because a dead trait
    /// impl is kept, and may call a dead function.
    fn restore_excluded(&mut self, words: &[String]) {
        let tree = &self.program.tree;
        let groups: [&dyn Fn(&Id) -> bool; 4] = [
            &|&id| words.iter().any(|word| word == self.graph.name_of(id)),
            &|&id| self.program.is_for_floats(id),
            // The provided methods of traits such as `Itertools` take the most space, so they come
            // last.
            &|&id| !matches!(tree[tree[id].parent].kind, Kind::Trait),
            &|_| true,
        ];
        let excluded = &mut self.selection.excluded;
        if let Some(is_in_group) = groups.iter().find(|group| excluded.iter().any(group)) {
            excluded.retain(|id| !is_in_group(id));
        }
    }

    /// Leaves out the crates that only disabled code uses. Returns whether there are any.
    fn leave_out_unneeded_crates(&mut self) -> Result<bool> {
        if mem::replace(&mut self.has_left_out_crates, true) {
            return Ok(false);
        }
        let left_out = self.program.unreached_from(&self.root.needs(self.compiler)?);
        if left_out.is_empty() {
            return Ok(false);
        }
        self.selection = Selection { left_out, ..Selection::default() };
        Ok(true)
    }

    /// Turns off pruning for the user's own crates, or else for each other crate that still fits.
    fn keep_another_crate_whole(&mut self) -> bool {
        let libraries = self.program.libraries.iter();
        let (own, foreign): (Vec<_>, Vec<_>) =
            libraries.partition(|(_, library)| matches!(library.origin, Origin::Own));
        let before = self.selection.whole.len();
        for group in [own, foreign] {
            for (name, _) in group {
                if self.selection.whole.insert(name.clone()) && !self.fits(&self.draft()) {
                    self.selection.whole.remove(name);
                }
            }
            if self.selection.whole.len() > before {
                return true;
            }
        }
        false
    }

    /// Excludes the impls for `f32` and `f64` in published crates, if the file then fits. Such an
    /// impl is kept with its trait, and can pull in all of a crate's floating-point code.
    fn exclude_floats(&mut self) -> bool {
        if mem::replace(&mut self.has_excluded_floats, true) {
            return false;
        }
        let mut selection = self.selection.clone();
        let floats = self.program.tree.ids().filter(|&id| self.program.is_for_floats(id));
        selection.excluded.extend(floats);
        let fits = self.fits(&self.draft_of(&selection));
        if fits {
            self.selection = selection;
        }
        fits
    }

    fn draft(&self) -> Draft {
        self.draft_of(&self.selection)
    }

    /// The draft is minified only if it would be too large otherwise.
    fn draft_of(&self, selection: &Selection) -> Draft {
        let kept = prune(&self.graph, selection);
        let readable = print(self.program, kept, &self.lints, Layout::Readable);
        if self.fits(&readable) {
            return readable;
        }
        print(self.program, readable.kept, &self.lints, Layout::Minified)
    }

    fn fits(&self, draft: &Draft) -> bool {
        draft.source.text().len() <= self.limit()
    }

    fn limit(&self) -> usize {
        self.compiler.site.rules().max_source_bytes
    }

    /// A configuration that cannot be checked here may need any function.
    fn dead_everywhere(&self, draft: &Draft, checks: &[CheckedConfiguration]) -> Ids {
        let functions = |warnings: &[Diagnostic]| -> Ids {
            let starts = lint(warnings, DEAD).flat_map(primary_spans).map(|span| bytes(span).start);
            starts.filter_map(|start| draft.function_at(&self.program.tree, start)).collect()
        };
        let dead = checks.iter().filter_map(|checked| match &checked.result {
            Ok(warnings) => Some(functions(warnings)),
            Err(_) => (!checked.is_conclusive).then(Ids::new),
        });
        dead.reduce(|a, b| &a & &b).unwrap_or_default()
    }
}
