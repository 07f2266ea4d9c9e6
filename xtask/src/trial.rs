//! What `judge` and `stress` share: their options, and the messages that both print.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use verdict::{
    Check, Compiler, Limit, Profile, Project, Rejected, Settings, Site, Solution, Verdict, remark,
};

use crate::bundle;
use crate::output::{painted, say};

#[derive(clap::Args)]
pub struct Options {
    /// In place of the one in problem.toml
    #[arg(long, value_name = "MS")]
    time_limit: Option<NonZeroU32>,
    /// In place of the one in problem.toml
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<NonZeroU32>,
    /// The judge to build for, in place of the one in problem.toml
    #[arg(long, value_parser = site_parser())]
    judge: Option<Site>,
    /// Turn on overflow checks and debug_assert!
    #[arg(long)]
    debug: bool,
}

impl Options {
    pub fn settings(&self, solution: &Solution) -> Result<Settings> {
        let mut settings = Settings::load(&solution.folder, self.judge)?;
        let limit = |value: Option<NonZeroU32>, flag: &str| {
            let origin = format!("from {flag}");
            value.map(|value| Limit { value, origin })
        };
        settings.time_ms = limit(self.time_limit, "--time-limit").unwrap_or(settings.time_ms);
        settings.memory_mib =
            limit(self.memory_limit, "--memory-limit").unwrap_or(settings.memory_mib);
        Ok(settings)
    }

    pub fn compiler<'a>(
        &self,
        project: &'a Project,
        site: Site,
        scratch: &Path,
    ) -> Result<Compiler<'a>> {
        let profile = if self.debug { Profile::Debug } else { Profile::Release };
        Compiler::new(project, site, profile, scratch)
    }
}

pub fn site_parser() -> impl TypedValueParser<Value = Site> {
    let site = |word: String| Site::ALL.into_iter().find(|site| site.keyword() == word);
    PossibleValuesParser::new(Site::ALL.map(Site::keyword))
        .try_map(move |word| site(word).ok_or("no such judge"))
}

/// The program, or `None` once its CE has been shown.
pub fn build(solution: &Solution, compiler: &Compiler, as_bundle: bool) -> Result<Option<PathBuf>> {
    let build = || {
        if !as_bundle {
            let program = compiler.solution(&solution.source)?;
            if !program.may_reach_outside {
                return Ok(program.path);
            }
        }
        // A file over the size limit is still run.
        let bundle = bundle::make(solution, compiler)?;
        if let Err(error) = bundle.size() {
            remark!("warning: {error}");
        }
        bundle.build(compiler)
    };
    let build = Rejected::catch(build())?;
    if let Err(rejected) = &build {
        say!("{}  {rejected}", painted(Verdict::CompileError, 0))?;
    }
    Ok(build.ok())
}

pub fn say_if_unchecked(settings: &Settings) -> Result<()> {
    if matches!(settings.check, Check::Nothing) {
        say!("The output went unchecked: problem.toml has compare = false.")?;
    }
    Ok(())
}
