//! A solution on trial: what `judge`, `stress`, `bundle` and `watch` all start from.

use std::path::PathBuf;

use anyhow::Result;
use verdict::runner::Runner;
use verdict::{Check, Compiler, Examiner, Helper, Rejected, Settings, Solution, Verdict, remark};

use crate::bundle;
use crate::output::{painted, say};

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
            say!("{}  {rejected}", painted(Verdict::CompileError, 0))?;
        }
        Ok(build.ok())
    }

    pub fn examiner<'a>(&self, runner: &'a mut Runner) -> Result<Examiner<'a>> {
        Examiner::new(runner, self.settings, |source| Helper::build(source, self.compiler))
    }

    pub fn say_if_unchecked(&self) -> Result<()> {
        if matches!(self.settings.check, Check::Nothing) {
            say!("The output went unchecked: problem.toml has compare = false.")?;
        }
        Ok(())
    }
}
