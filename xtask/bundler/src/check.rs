//! Stage 5: rustc type-checks a source in each configuration in which a judge may build it.
//!
//! Configurations that the source's `cfg` conditions cannot tell apart are checked once, so there
//! is usually only one check.

mod cfg_uses;

use std::collections::BTreeMap;
use std::thread::{self, ScopedJoinHandle};

use anyhow::{Result, anyhow};
use itertools::Itertools;
use verdict::diagnostic::Diagnostic;
use verdict::{CompileError, Compiler, Site};

use crate::source::Source;
use cfg_uses::{CfgUses, RustcInput};

#[derive(Clone, Copy, PartialEq)]
pub enum Requirement {
    /// The chosen judge uses this configuration, or this machine uses it to run the samples.
    Required,
    /// The chosen judge uses this configuration if the user asks for it.
    Offered,
    /// Another judge uses this configuration.
    Foreign,
}

pub struct CheckedConfiguration {
    pub name: String,
    pub requirement: Requirement,
    /// False if it may have failed only because this machine lacks the platform's part of `std`.
    pub is_conclusive: bool,
    pub result: Result<Vec<Diagnostic>, CompileError>,
}

/// One configuration in which the source may be built.
struct Configuration {
    site: Site,
    target: String,
    is_debug: bool,
    requirement: Requirement,
}

/// Runs one check for each distinct configuration, starting with the chosen judge's.
pub fn check(
    source: &Source,
    flags: &[String],
    compiler: &Compiler,
) -> Result<Vec<CheckedConfiguration>> {
    let cfg_uses = CfgUses::of(source)?;
    let host = &compiler.version.host;
    let configurations = configurations(compiler.site, host);
    let mut platforms = BTreeMap::new();
    for target in configurations.iter().map(|configuration| &configuration.target).unique() {
        platforms.insert(target, cfg_uses.platform(target, compiler)?);
    }
    let rustc_input = |configuration: &Configuration| {
        let mut rustc_input =
            cfg_uses.rustc_input(source.text(), configuration.site, configuration.is_debug);
        if platforms[&configuration.target] != platforms[host] {
            cfg_uses.simulate_platform(&mut rustc_input, &platforms[&configuration.target]);
        }
        rustc_input
    };
    let inputs = configurations
        .iter()
        .map(|configuration| (configuration, rustc_input(configuration)))
        .unique_by(|(_, rustc_input)| rustc_input.clone());

    let run = |configuration: &Configuration, rustc_input: RustcInput| {
        let result = CompileError::catch(
            compiler.check(&rustc_input.text, &[flags, &rustc_input.flags].concat()),
        )?;
        Ok(CheckedConfiguration {
            name: configuration.name(),
            requirement: configuration.requirement,
            is_conclusive: rustc_input.is_conclusive,
            result,
        })
    };
    thread::scope(|scope| {
        let threads = inputs
            .map(|(configuration, rustc_input)| {
                scope.spawn(move || run(configuration, rustc_input))
            })
            .collect_vec();
        let join = |thread: ScopedJoinHandle<_>| {
            thread.join().map_err(|_| anyhow!("a thread that runs rustc has panicked"))?
        };
        threads.into_iter().map(join).collect()
    })
}

fn configurations(chosen: Site, host: &str) -> Vec<Configuration> {
    let configuration = |site: Site, is_debug, requirement| Configuration {
        site,
        target: site.rules().target.into(),
        is_debug,
        requirement,
    };
    let mut configurations = vec![
        configuration(chosen, false, Requirement::Required),
        Configuration {
            target: host.into(),
            ..configuration(chosen, false, Requirement::Required)
        },
        configuration(chosen, chosen.rules().has_debug, Requirement::Offered),
    ];
    for site in Site::ALL.into_iter().filter(|&site| site != chosen) {
        configurations.extend(
            [false, site.rules().has_debug]
                .map(|is_debug| configuration(site, is_debug, Requirement::Foreign)),
        );
    }
    configurations
}

impl Configuration {
    fn name(&self) -> String {
        let rules = self.site.rules();
        if self.is_debug {
            format!("{} with O2 off", rules.name)
        } else if self.target == rules.target {
            format!("{} ({})", rules.name, self.target)
        } else {
            "this machine".into()
        }
    }
}

/// Returns the error of a required configuration, or else warnings about the other ones.
pub fn warnings(checks: Vec<CheckedConfiguration>) -> Result<Vec<String>, CompileError> {
    let mut warnings = Vec::new();
    for CheckedConfiguration { name, requirement, is_conclusive, result } in checks {
        let Err(mut compile_error) = result else { continue };
        let cause = compile_error.message.lines().next().unwrap_or("");
        match requirement {
            Requirement::Foreign => {}
            _ if !is_conclusive => {
                warnings.push(format!("the code for {name} cannot be checked on this machine"))
            }
            // The check for the judge's platform already warns that it cannot be checked.
            _ if compile_error.needs_judges_platform => {}
            Requirement::Offered => {
                warnings.push(format!("the file will not compile for {name}: {cause}"))
            }
            Requirement::Required => {
                compile_error.message += &format!("(as built for {name})");
                return Err(compile_error);
            }
        }
    }
    Ok(warnings)
}
