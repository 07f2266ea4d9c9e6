//! The steps from a solution to the clipboard. Each command calls the steps that it needs.
//!
//! | Step | Returns | Used by |
//! |---|---|---|
//! | [`Pipeline::build`] | A program | `run`, `stress`, `judge`, `watch` |
//! | [`Pipeline::run_cases`] | Its [`Results`] | `judge`, `watch` |
//! | [`Pipeline::review`] | The file to submit, and all that is wrong with it | `bundle`, `watch` |
//! | [`Pipeline::submit`] | The gate's decision. It writes a file that passes | `bundle`, `watch` |
//! | [`copy`] | Nothing. It puts that file on the clipboard | `bundle`, `watch` |

mod build;
mod cases;
mod line_ends;
pub mod overflow;
mod review;

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;
use std::path::PathBuf;
use std::{panic, thread};

use anyhow::Result;
use verdict::runner::Runner;
use verdict::{Compiler, Project, Settings, Solution, Toolchain, write_atomically};

use crate::gate::{self, Fault, Finding};
use crate::options::Options;
use crate::{clipboard, output, submission};
pub use build::Target;
pub use cases::{Results, Rows};
pub use review::{Review, SubmitOptions};

/// What the steps share.
pub struct Pipeline<'a> {
    pub solution: Solution,
    pub settings: Settings,
    pub compiler: Compiler<'a>,
    pub runner: Runner,
    /// The files that the compiler has read or named in an error so far.
    pub sources: RefCell<Vec<PathBuf>>,
    /// The warnings so far. Two builds of one solution may give the same warning.
    warnings: RefCell<HashSet<String>>,
}

/// The value of a step, or the fault in the solution that stopped it. The outer error is a failure
/// of the tools.
pub type StepResult<T> = Result<Result<T, Finding>>;

impl<'a> Pipeline<'a> {
    pub fn new(project: &'a Project, solution: Solution, options: &Options) -> Result<Self> {
        let settings = options.settings(&solution)?;
        let runner = Runner::start(&project.build_dir())?;
        let compiler = Compiler::new(project, settings.site, options.profile(), runner.scratch())?;
        if let Some(warning) = &compiler.warning {
            output::warning_once(&Toolchain::of(project, settings.site).name(), warning);
        }
        let (sources, warnings) = Default::default();
        Ok(Self { solution, settings, compiler, runner, sources, warnings })
    }

    /// Writes the file to `target/submit/`, or returns the fault that holds it back.
    pub fn submit(&self, review: &Review, force: bool) -> Result<Option<Fault>> {
        let held_by = gate::decide(&review.findings, force);
        if let (None, Some(file)) = (&held_by, &review.file) {
            write_atomically(
                &submission::path(self.compiler.project, &self.solution.name),
                &file.text,
            )?;
        }
        Ok(held_by)
    }

    /// Prints a warning, unless it was printed before.
    pub fn warn(&self, text: impl Display) {
        if self.warnings.borrow_mut().insert(text.to_string()) {
            output::warning(text);
        }
    }
}

/// Puts the file that [`Pipeline::submit`] wrote on the clipboard. It needs no `Pipeline`, because
/// `watch` copies only after its worker process has ended and no newer save has come.
pub fn copy(project: &Project, name: &str) -> Result<()> {
    clipboard::copy(project, &submission::path(project, name))
}

/// Runs `first` on this thread and `second` on another one.
pub fn parallel<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
