//! The one loop: prune, print and check, and after a failure take the next fallback.
//!
//! Say the solution calls `.sorted()` on an iterator and `.get(0)` on a `Vec`:
//!
//! 1. Following names keeps `Itertools::sorted`. It also keeps `Itertools::get` and all that this
//!    needs, since a name does not say whose `get` is meant.
//! 2. rustc knows. It calls `Itertools::get` dead in every configuration, so that one is barred.
//! 3. The names are followed again without it, and rustc checks what is left.
//!
//! Most solutions end there. [`Search::fall_back`] lists what is tried for the others.

use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use itertools::Itertools;
use verdict::Compiler;
use verdict::diagnostic::{Diagnostic, blamed, bytes, lint, quoted};

use crate::check::{self, Outcome};
use crate::inline::Program;
use crate::load::{Origin, Root};
use crate::print::{Draft, print};
use crate::prune::{Graph, Selection, prune};
use crate::refusal::{self, Refusal};
use crate::tokens::split_words;
use crate::tree::{Id, Ids, Kind};

const DEAD: &str = "dead_code";

/// Dropping dead code cannot save a draft of this many times the limit, and checking it is slow.
const HOPELESS: usize = 3;

/// The flags for the crates that the judge has, as each of the two compilers built them.
pub struct Links {
    pub own: Vec<String>,
    pub judges: Vec<String>,
}

pub struct Found {
    pub draft: Draft,
    pub warnings: Vec<String>,
    pub build: Build,
}

/// How to come by the draft's program.
pub enum Build {
    Done(PathBuf),
    /// Compile this. For a draft over the limit, it is the last text that was checked.
    From(String),
}

pub struct Search<'a> {
    program: &'a Program,
    graph: Graph<'a>,
    root: &'a Root,
    /// The user's own.
    compiler: &'a Compiler<'a>,
    selection: Selection,
    /// The draft without bars, once one compiles.
    unbarred: Option<Unbarred>,
    /// Whether the crates that the chosen judge does not need have been looked for.
    has_narrowed: bool,
    has_barred_floats: bool,
}

struct Unbarred {
    text: String,
    warnings: Vec<String>,
    /// The configurations that fail even so, and do not have to compile.
    failing: Vec<String>,
    /// Dead functions that an impl may call. Barring them often fails, so it is put off.
    spared: Ids,
}

/// What is wrong with a draft.
enum Fault {
    /// It compiles, and rustc calls these functions dead.
    Dead(Ids),
    /// It compiled before there were bars. These are the words that rustc blames.
    Barred(Vec<String>),
    Broken(Refusal),
    TooLarge,
}

impl<'a> Search<'a> {
    pub fn new(program: &'a Program, root: &'a Root, compiler: &'a Compiler<'a>) -> Self {
        Self {
            program,
            graph: Graph::new(program),
            root,
            compiler,
            selection: Selection::default(),
            unbarred: None,
            has_narrowed: false,
            has_barred_floats: false,
        }
    }

    /// The first draft that will do.
    pub fn run(mut self, links: &Links, judge: &Compiler) -> Result<Found> {
        let mut refusal = None;
        loop {
            let draft = self.draft();
            let (fault, program) = self.examine(&draft, links, judge)?;
            let is_plain = self.selection.whole.is_empty();
            let goes_on = fault.as_ref().map_or(Ok(false), |fault| self.fall_back(fault))?;
            let mut text = draft.source.text().to_owned();
            match fault {
                // Keeping whole crates can add errors of its own, which would hide the cause.
                Some(Fault::Broken(cause)) if is_plain => refusal = Some(cause.rejected),
                Some(Fault::TooLarge) if !goes_on => {
                    text = self.unbarred.as_ref().map_or(text, |checked| checked.text.clone());
                    refusal = None;
                }
                None => refusal = None,
                _ => {}
            }
            if !goes_on {
                let warnings = self.unbarred.map_or(Vec::new(), |checked| checked.warnings);
                let build = program.map_or(Build::From(text), Build::Done);
                return refusal
                    .map_or(Ok(Found { draft, warnings, build }), |cause| Err(cause.into()));
            }
        }
    }

    /// A draft with bars is most likely the last, so it is built at once, in place of one check.
    fn examine(
        &mut self,
        draft: &Draft,
        links: &Links,
        judge: &Compiler,
    ) -> Result<(Option<Fault>, Option<PathBuf>)> {
        let (text, has_bars) = (draft.source.text(), self.unbarred.is_some());
        if text.len() > self.limit() * if has_bars { 1 } else { HOPELESS } {
            return Ok((Some(Fault::TooLarge), None));
        }
        let flags =
            [&links.own[..], &["--edition=2024".into(), format!("--force-warn={DEAD}")]].concat();
        if has_bars {
            let (others, build) = thread::scope(|scope| {
                let build = scope.spawn(|| judge.submission(text, &links.judges));
                (check::others(&draft.source, &flags, self.compiler), build.join())
            });
            if let Ok(Ok(program)) = build {
                return Ok((self.fault(draft, others?), Some(program)));
            }
        }
        let outcomes = check::check(&draft.source, &flags, self.compiler)?;
        Ok((self.fault(draft, outcomes), None))
    }

    /// Sets up the next attempt, and tells whether there is one. The first that applies is taken.
    fn fall_back(&mut self, fault: &Fault) -> Result<bool> {
        let tree = &self.program.tree;
        Ok(match fault {
            Fault::Dead(functions) => {
                self.selection.barred = functions.clone();
                true
            }
            // A dead trait impl stays, and may call a dead function.
            Fault::Barred(blamed) => {
                let barred = &mut self.selection.barred;
                let _ = narrow(barred, |id| !blamed.iter().any(|word| word == self.graph.name_of(id)))
                    || narrow(barred, |id| !self.program.is_for_floats(id))
                    // The provided methods of traits such as `Itertools` hold most of the weight.
                    || narrow(barred, |id| matches!(tree[tree[id].parent].kind, Kind::Trait))
                    || narrow(barred, |_| false);
                true
            }
            Fault::TooLarge => {
                self.bar_the_spared() || self.leave_out_unneeded_crates()? || self.bar_floats()
            }
            // A macro may hide a name from us.
            Fault::Broken(refusal) => {
                self.leave_out_unneeded_crates()?
                    || !refusal.is_final && self.keep_another_crate_whole()
            }
        })
    }

    fn fault(&mut self, draft: &Draft, outcomes: Vec<Outcome>) -> Option<Fault> {
        if let Some(Unbarred { failing, .. }) = &self.unbarred {
            let new = outcomes.iter().filter(|outcome| !failing.contains(&outcome.name));
            let errors = new.filter_map(|outcome| outcome.result.as_ref().err()).collect_vec();
            if !errors.is_empty() && !self.selection.barred.is_empty() {
                let blamed = errors.iter().flat_map(|error| &error.spans).map(quoted).join(" ");
                return Some(Fault::Barred(
                    split_words(&blamed)
                        .filter(|word| !word.is_empty())
                        .map(String::from)
                        .collect(),
                ));
            }
        } else {
            let dead = self.dead_everywhere(draft, &outcomes).into_iter();
            let (spared, dead): (Ids, Ids) =
                dead.partition(|&id| self.graph.serves_a_trait_impl(id, &draft.kept));
            let failing = outcomes.iter().filter(|outcome| outcome.result.is_err());
            let failing = failing.map(|outcome| outcome.name.clone()).collect();
            match check::warnings(outcomes) {
                Ok(warnings) => {
                    let text = draft.source.text().into();
                    self.unbarred = Some(Unbarred { text, warnings, failing, spared });
                }
                Err(errors) => {
                    let refusal = refusal::explain(errors, self.program, draft, self.compiler.site);
                    return Some(Fault::Broken(refusal));
                }
            }
            if !dead.is_empty() {
                return Some(Fault::Dead(dead));
            }
        }
        (!self.fits(draft)).then_some(Fault::TooLarge)
    }

    fn bar_the_spared(&mut self) -> bool {
        let Some(Unbarred { spared, .. }) = &mut self.unbarred else { return false };
        let has_any = !spared.is_empty();
        self.selection.barred.append(spared);
        has_any
    }

    /// A crate that only switched-off code uses is no reason to refuse.
    fn leave_out_unneeded_crates(&mut self) -> Result<bool> {
        if std::mem::replace(&mut self.has_narrowed, true) {
            return Ok(false);
        }
        let left_out = self.program.unreached_from(&self.root.needs(self.compiler)?);
        if left_out.is_empty() {
            return Ok(false);
        }
        self.selection = Selection { left_out, ..Selection::default() };
        self.unbarred = None;
        Ok(true)
    }

    /// The user's own crates first, and then each other one that still fits.
    fn keep_another_crate_whole(&mut self) -> bool {
        let libraries = self.program.libraries.iter();
        let (own, foreign): (Vec<_>, Vec<_>) =
            libraries.partition(|(_, library)| matches!(library.origin, Origin::Own));
        [own, foreign].into_iter().any(|libraries| {
            let before = self.selection.whole.len();
            for (name, _) in libraries {
                if self.selection.whole.insert(name.clone()) && !self.fits(&self.draft()) {
                    self.selection.whole.remove(name);
                }
            }
            self.selection.whole.len() > before
        })
    }

    /// Bars the impls for `f32` and `f64` in other people's crates, if the file then fits. Such an
    /// impl is kept with its trait, and can bring along all of a crate's code for floats.
    fn bar_floats(&mut self) -> bool {
        if std::mem::replace(&mut self.has_barred_floats, true) {
            return false;
        }
        let (program, before) = (self.program, self.selection.barred.clone());
        self.selection.barred.extend(program.tree.ids().filter(|&id| program.is_for_floats(id)));
        let fits = self.fits(&self.draft());
        if !fits {
            self.selection.barred = before;
        }
        fits
    }

    fn draft(&self) -> Draft {
        print(self.program, prune(&self.graph, &self.selection))
    }

    fn fits(&self, draft: &Draft) -> bool {
        draft.source.text().len() <= self.limit()
    }

    fn limit(&self) -> usize {
        self.compiler.site.rules().max_source_bytes
    }

    /// A configuration that cannot be checked here may need any function.
    fn dead_everywhere(&self, draft: &Draft, outcomes: &[Outcome]) -> Ids {
        let functions = |warnings: &[Diagnostic]| -> Ids {
            let spans = lint(warnings, DEAD).flat_map(blamed);
            spans
                .filter_map(|span| draft.function_at(&self.program.tree, bytes(span).start))
                .collect()
        };
        let dead = outcomes.iter().filter_map(|outcome| match &outcome.result {
            Ok(warnings) => Some(functions(warnings)),
            Err(_) => (!outcome.is_conclusive).then(Ids::new),
        });
        dead.reduce(|a, b| &a & &b).unwrap_or_default()
    }
}

/// Keeps the `ids` that pass `test`, and tells whether any went.
fn narrow(ids: &mut Ids, test: impl Fn(Id) -> bool) -> bool {
    let before = ids.len();
    ids.retain(|&id| test(id));
    ids.len() < before
}
