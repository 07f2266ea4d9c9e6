//! The build step: a program that behaves as the judge's build would.

use std::path::PathBuf;

use anyhow::Result;
use bundler::{Bundle, DebugPrints};
use verdict::{CompileError, progress};

use super::{Pipeline, StepResult, parallel};
use crate::gate::{Fault, Finding};

/// What to build.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// The solution, linked with its crates. This is quick, and keeps the debug output.
    Linked,
    /// The file to submit.
    Bundle,
}

impl Pipeline<'_> {
    /// Code that is too new for the judge's rustc is a compile error here too.
    pub fn build(&self, target: Target) -> StepResult<PathBuf> {
        let Self { solution, compiler, .. } = self;
        let _activity = progress::start(format!("building {}", solution.name));
        let (program, may_be_too_new) = parallel(
            || self.build_in_any_version(target),
            || bundler::may_be_too_new(&solution.source, compiler),
        );
        let program = program?;
        if program.is_ok()
            && may_be_too_new
            && let Some(finding) = self.find_too_new()
        {
            return Ok(Err(finding));
        }
        Ok(program)
    }

    /// Like [`Self::build`], but it does not look for code that is too new for the judge.
    pub fn build_in_any_version(&self, target: Target) -> StepResult<PathBuf> {
        let _activity = progress::start(format!("building {}", self.solution.name));
        self.catch_compile_error(match target {
            Target::Linked => self.build_linked(),
            Target::Bundle => self.build_bundle(DebugPrints::Silent),
        })
    }

    /// Only the bundle shows whether the solution needs the new code. If it cannot be made or
    /// checked, [`Self::review`] reports that.
    fn find_too_new(&self) -> Option<Finding> {
        let bundle = self.bundle(DebugPrints::Silent).ok()?;
        too_new(&bundle.too_new(&self.solution.source, &self.compiler).ok()?)
    }

    fn build_linked(&self) -> Result<PathBuf> {
        // The judge's rustc may reject a part of the library that the solution does not need.
        if self.uses_another_rustc()
            && let Err(error) = self.compiler.crates()
        {
            self.compiler.local().crates().map_err(|_| error)?;
            return self.build_bundle(DebugPrints::Shown);
        }
        let build = self.compiler.build_solution(&self.solution.source)?;
        self.sources.borrow_mut().extend(build.files);
        build.warnings.iter().for_each(|warning| self.warn(warning));
        if build.may_use_local_data {
            self.build_bundle(DebugPrints::Shown)
        } else {
            Ok(build.path)
        }
    }

    /// A file over the size limit is still built.
    fn build_bundle(&self, prints: DebugPrints) -> Result<PathBuf> {
        let bundle = self.bundle(prints)?;
        if let Err(error) = bundle.size() {
            self.warn(error);
        }
        self.compile(&bundle)
    }

    pub(super) fn bundle(&self, prints: DebugPrints) -> Result<Bundle> {
        let _activity = progress::start(format!("bundling {}", self.solution.name));
        let bundle = bundler::bundle(&self.solution.source, &self.compiler, prints)?;
        bundle.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(bundle)
    }

    /// If the linked build fails too, this returns its error, which names the user's own line.
    pub(super) fn compile(&self, bundle: &Bundle) -> Result<PathBuf> {
        let result = bundle.build(&self.compiler);
        if result.is_err()
            && self.uses_another_rustc()
            && let Err(error) = self.compiler.build_solution(&self.solution.source)
            && error.is::<CompileError>()
        {
            return Err(
                error.context(format!("the solution does not compile with {}", self.compiler))
            );
        }
        result
    }

    /// Separates the errors in the source from the failures of the tools.
    pub(super) fn catch_compile_error<T>(&self, result: Result<T>) -> StepResult<T> {
        let error = match result {
            Ok(value) => return Ok(Ok(value)),
            Err(error) => error,
        };
        let Some(compile_error) = error.downcast_ref::<CompileError>() else { return Err(error) };
        let root = self.compiler.project.root();
        let files = compile_error.spans.iter().map(|span| root.join(&span.file_name));
        self.sources.borrow_mut().extend(files);
        compile_error.warnings.iter().for_each(|warning| self.warn(warning));
        let fault =
            if compile_error.needs_judges_platform { Fault::NotRun } else { Fault::CompileError };
        Ok(Err(Finding::new(fault, format!("{error:#}"))))
    }

    /// Whether the checks use another rustc than the user's own.
    fn uses_another_rustc(&self) -> bool {
        self.compiler.version != self.compiler.local().version
    }
}

/// `uses` has one line for each use of something that the judge's rustc lacks.
pub(super) fn too_new(uses: &[String]) -> Option<Finding> {
    (!uses.is_empty()).then(|| Finding::new(Fault::TooNew, uses.join("\n")))
}
