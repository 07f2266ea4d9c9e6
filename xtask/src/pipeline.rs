//! The one path of a solution: build, run the cases, bundle, run the cases on the bundle, copy.
//!
//! Each command makes a [`Plan`] of how far to go, and gets one [`Outcome`]. This file has what
//! the stages share, and [`stages`] has their order.

mod overflow;
mod stages;

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bundler::{Bundle, DebugPrints};
use verdict::runner::Runner;
use verdict::{
    Compiler, Examiner, Helper, Profile, Project, Rejected, Settings, Solution, Verdict,
};

use crate::gate::Fault;
use crate::options::Options;
use crate::output;

pub struct Pipeline<'a> {
    pub solution: Solution,
    pub settings: Settings,
    pub compiler: Compiler<'a>,
    pub runner: Runner,
    /// The files that the compiler has read or blamed so far.
    pub sources: RefCell<Vec<PathBuf>>,
    /// The warnings so far. Two builds of one solution may give the same one.
    warnings: RefCell<HashSet<String>>,
}

#[derive(Default)]
pub struct Plan<'a> {
    /// A folder of cases, or one input, in place of the solution's samples.
    pub data: Option<&'a Path>,
    /// Whether to skip the build against the crates.
    pub starts_at_bundle: bool,
    pub stop: Stop,
    pub verbose: bool,
    pub force: bool,
}

/// The last stage of a run.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stop {
    #[default]
    Verdicts,
    File,
    /// The command copies the file, once it has the outcome.
    Clipboard,
}

/// What passed and what did not.
pub struct Outcome {
    /// The verdicts of the last program that ran the cases. There are none after a compile error.
    pub verdicts: Vec<Verdict>,
    /// All that was found, whether or not it held the file back.
    pub faults: Vec<Fault>,
    /// The gate's decision.
    pub held_by: Option<Fault>,
    /// The size of the file and what checked it, if it was written.
    pub report: Option<String>,
    /// What the last line of `watch` must say about the file, such as "minified to fit".
    pub remarks: Vec<String>,
}

impl<'a> Pipeline<'a> {
    pub fn new(project: &'a Project, solution: Solution, options: &Options) -> Result<Self> {
        let settings = options.settings(&solution)?;
        let runner = Runner::start(&project.build_dir())?;
        let compiler = Compiler::new(project, settings.site, options.profile(), runner.scratch())?;
        let (sources, warnings) = Default::default();
        Ok(Self { solution, settings, compiler, runner, sources, warnings })
    }

    pub fn run(&self, plan: &Plan) -> Result<Outcome> {
        stages::run(self, plan)
    }

    /// Separates the faults of the source from those of the tools.
    pub fn rejection<T>(&self, result: Result<T>) -> Result<Result<T, String>> {
        let error = match result {
            Ok(value) => return Ok(Ok(value)),
            Err(error) => error,
        };
        let Some(rejected) = error.downcast_ref::<Rejected>() else { return Err(error) };
        ensure!(!rejected.needs_judges_platform, "it cannot be run here\n{rejected}");
        let blamed =
            rejected.spans.iter().map(|span| self.compiler.project.root().join(&span.file_name));
        self.sources.borrow_mut().extend(blamed);
        rejected.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(Err(format!("{error:#}")))
    }

    /// The program that stands for the judge's build.
    pub fn build(&self) -> Result<PathBuf> {
        self.announce_first_build();
        // The judge's rustc may reject a part of the library that the solution does not need.
        if self.has_judges_rustc()
            && let Err(error) = self.compiler.crates()
        {
            self.compiler.local().crates().map_err(|_| error)?;
            return self.build_bundle(DebugPrints::Shown);
        }
        let build = self.compiler.solution(&self.solution.source)?;
        self.sources.borrow_mut().extend(build.files);
        build.warnings.iter().for_each(|warning| self.warn(warning));
        if build.may_reach_outside { self.build_bundle(DebugPrints::Shown) } else { Ok(build.path) }
    }

    /// A file over the size limit is still run.
    fn build_bundle(&self, prints: DebugPrints) -> Result<PathBuf> {
        let bundle = self.bundle(prints)?;
        if let Err(error) = bundle.size() {
            self.warn(format!("{error}"));
        }
        self.compile(&bundle)
    }

    /// Where the build against the crates fails too, its error is given: it names the user's line.
    fn compile(&self, bundle: &Bundle) -> Result<PathBuf> {
        bundle.build(&self.compiler).map_err(|error| {
            let linked = self
                .has_judges_rustc()
                .then(|| self.compiler.solution(&self.solution.source).err());
            let linked = linked.flatten().filter(|linked| linked.is::<Rejected>());
            linked.map_or(error, |linked| linked.context(format!("{} rejects it", self.compiler)))
        })
    }

    /// Whether the checks use another rustc than the user's own.
    fn has_judges_rustc(&self) -> bool {
        self.compiler.version != self.compiler.local().version
    }

    fn bundle(&self, prints: DebugPrints) -> Result<Bundle> {
        let bundle = bundler::bundle(&self.solution.source, &self.compiler, prints)?;
        bundle.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(bundle)
    }

    pub fn examiner(&self) -> Result<Examiner<'_>> {
        let build = |source: &Path| Helper::build(source, &self.compiler);
        let mut examiner = Examiner::new(&self.runner, &self.settings, build)?;
        examiner.wants_backtraces = self.compiler.profile == Profile::Debug;
        Ok(examiner)
    }

    fn announce_first_build(&self) {
        if self.compiler.is_new() {
            let compiler = &self.compiler;
            let text = format!("building the crates with {compiler}, which is needed only once");
            if self.is_new(&text) {
                output::note(text);
            }
        }
    }

    fn warn(&self, text: impl ToString) {
        if self.is_new(&text.to_string()) {
            output::warning(text.to_string());
        }
    }

    fn is_new(&self, text: &str) -> bool {
        self.warnings.borrow_mut().insert(text.into())
    }
}
