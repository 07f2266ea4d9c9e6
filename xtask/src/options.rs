//! The options that change how a solution is built and run.

use std::num::NonZeroU32;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use verdict::{Limit, Profile, Settings, Site, Solution};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Override the time limit in problem.toml
    #[arg(long, value_name = "MS")]
    time_limit: Option<NonZeroU32>,
    /// Override the memory limit in problem.toml
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<NonZeroU32>,
    /// The judge to build for [default: from problem.toml, or luogu]
    #[arg(long, value_parser = site_parser(), ignore_case = true)]
    judge: Option<Site>,
    /// Turn on overflow checks, debug_assert! and backtraces
    #[arg(long)]
    debug: bool,
}

impl Options {
    pub fn for_judge(judge: Option<Site>) -> Self {
        Self { judge, ..Self::default() }
    }

    pub fn settings(&self, solution: &Solution) -> Result<Settings> {
        let mut settings = Settings::load(&solution.folder, self.judge)?;
        let limit = |value: Option<NonZeroU32>, flag: &str| {
            let origin = format!("set by {flag}");
            value.map(|value| Limit { value, origin })
        };
        settings.time_ms = limit(self.time_limit, "--time-limit").unwrap_or(settings.time_ms);
        settings.memory_mib =
            limit(self.memory_limit, "--memory-limit").unwrap_or(settings.memory_mib);
        Ok(settings)
    }

    pub fn profile(&self) -> Profile {
        if self.debug { Profile::Debug } else { Profile::Release }
    }
}

pub fn site_parser() -> impl TypedValueParser<Value = Site> {
    PossibleValuesParser::new(Site::ALL.map(Site::keyword)).try_map(Site::try_from)
}
