//! Stage 5: rustc type-checks a source in each way that a judge may build it.
//!
//! Only ways that the source's own `cfg`s can tell apart are tried, so there is mostly one.

mod questions;

use std::collections::BTreeMap;
use std::thread::{self, ScopedJoinHandle};

use anyhow::{Result, anyhow};
use itertools::Itertools;
use verdict::diagnostic::Diagnostic;
use verdict::{Compiler, Rejected, Site};

use crate::source::Source;
use questions::{Job, Questions};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// The chosen judge builds it so, or this machine does for the samples.
    Required,
    /// The chosen judge builds it so if the user asks.
    Offered,
    /// Another judge's way.
    Foreign,
}

pub struct Checked {
    pub name: String,
    pub need: Need,
    /// False if it may have failed only because this machine lacks the platform's part of `std`.
    pub is_conclusive: bool,
    pub result: Result<Vec<Diagnostic>, Rejected>,
}

/// One way in which the source may be built.
struct Way {
    site: Site,
    target: String,
    is_debug: bool,
    need: Need,
}

/// One check for each configuration that differs, the chosen judge's first.
pub fn check(source: &Source, flags: &[String], compiler: &Compiler) -> Result<Vec<Checked>> {
    let questions = Questions::of(source)?;
    let host = &compiler.version.host;
    let ways = ways(compiler.site, host);
    let mut platforms = BTreeMap::new();
    for target in ways.iter().map(|way| &way.target).unique() {
        platforms.insert(target, questions.platform(target, compiler)?);
    }
    let job = |way: &Way| {
        let mut job = questions.job(source.text(), way.site, way.is_debug);
        if platforms[&way.target] != platforms[host] {
            questions.disguise(&mut job, &platforms[&way.target]);
        }
        job
    };
    let jobs = ways.iter().map(|way| (way, job(way))).unique_by(|(_, job)| job.clone());

    let run = |way: &Way, job: Job| {
        let result = Rejected::catch(compiler.check(&job.text, &[flags, &job.flags].concat()))?;
        Ok(Checked { name: way.name(), need: way.need, is_conclusive: job.is_conclusive, result })
    };
    thread::scope(|scope| {
        let threads = jobs.map(|(way, job)| scope.spawn(move || run(way, job))).collect_vec();
        let join = |thread: ScopedJoinHandle<_>| {
            thread.join().map_err(|_| anyhow!("a check failed to run"))?
        };
        threads.into_iter().map(join).collect()
    })
}

fn ways(chosen: Site, host: &str) -> Vec<Way> {
    let way = |site: Site, is_debug, need| Way {
        site,
        target: site.rules().target.into(),
        is_debug,
        need,
    };
    let mut ways = vec![
        way(chosen, false, Need::Required),
        Way { target: host.into(), ..way(chosen, false, Need::Required) },
        way(chosen, chosen.rules().has_debug, Need::Offered),
    ];
    for site in Site::ALL.into_iter().filter(|&site| site != chosen) {
        ways.extend(
            [false, site.rules().has_debug].map(|is_debug| way(site, is_debug, Need::Foreign)),
        );
    }
    ways
}

impl Way {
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

/// The error of a configuration that has to compile, or else the warnings about the others.
pub fn warnings(checks: Vec<Checked>) -> Result<Vec<String>, Rejected> {
    let mut warnings = Vec::new();
    for Checked { name, need, is_conclusive, result } in checks {
        let Err(mut rejected) = result else { continue };
        let cause = rejected.message.lines().next().unwrap_or("");
        match need {
            Need::Foreign => {}
            _ if !is_conclusive => {
                warnings.push(format!("the code for {name} cannot be checked here"))
            }
            // The check for the judge's platform already warns that it cannot be checked.
            _ if rejected.needs_judges_platform => {}
            Need::Offered => warnings.push(format!("it will not compile for {name}: {cause}")),
            Need::Required => {
                rejected.message += &format!("(as built for {name})");
                return Err(rejected);
            }
        }
    }
    Ok(warnings)
}
