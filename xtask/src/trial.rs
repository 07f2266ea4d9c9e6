//! A solution on trial: what `judge`, `stress`, `bundle` and `watch` all start from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use verdict::runner::Runner;
use verdict::{
    Check, Compiler, Examiner, Helper, Profile, Rejected, Settings, Solution, Verdict, remark,
};

use crate::output::{painted, say};
use crate::{bundle, templates};

pub struct Trial<'a> {
    pub solution: &'a Solution,
    pub settings: &'a Settings,
    pub compiler: &'a Compiler<'a>,
}

impl Trial<'_> {
    /// The program, or `None` once its CE has been shown.
    pub fn build(&self, as_bundle: bool) -> Result<Option<PathBuf>> {
        let build = || {
            if !as_bundle {
                let program = self.compiler.solution(&self.solution.source)?;
                program.warnings.iter().for_each(|warning| remark!("{warning}"));
                if !program.may_reach_outside {
                    return Ok(program.path);
                }
            }
            // A file over the size limit is still run.
            let bundle = bundle::make(self)?;
            if let Err(error) = bundle.size() {
                remark!("warning: {error}");
            }
            bundle.build(self.compiler)
        };
        let build = Rejected::catch(build())?;
        if let Err(rejected) = &build {
            ensure!(!rejected.needs_judges_platform, "it cannot be run here\n{rejected}");
            rejected.warnings.iter().for_each(|warning| remark!("{warning}"));
            say!("{}  {rejected}", painted(Verdict::CompileError, 0))?;
        }
        Ok(build.ok())
    }

    pub fn examiner<'a>(&self, runner: &'a mut Runner) -> Result<Examiner<'a>> {
        let build = |source: &Path| Helper::build(source, self.compiler);
        let mut examiner = Examiner::new(runner, self.settings, build)?;
        examiner.wants_backtraces = self.compiler.profile == Profile::Debug;
        Ok(examiner)
    }

    /// Starts a missing checker or interactor in Rust from its template.
    pub fn ensure_helpers(&self) -> Result<()> {
        let (checker, interactor) = match &self.settings.check {
            Check::Checker(checker) => (Some(checker), None),
            Check::Interactor(interactor, checker) => (checker.as_ref(), Some(interactor)),
            _ => (None, None),
        };
        let roles = [(checker, templates::CHECKER), (interactor, templates::INTERACTOR)];
        let named = roles.into_iter().filter_map(|(path, role)| Some((path?.clone(), role)));
        let missing =
            named.filter(|(path, _)| path.extension() == Some("rs".as_ref()) && !path.exists());
        templates::start_helpers(self.compiler.project, missing)
    }

    pub fn say_if_unchecked(&self) -> Result<()> {
        if matches!(self.settings.check, Check::Nothing) {
            say!("The output went unchecked: problem.toml has compare = false.")?;
        }
        Ok(())
    }
}
