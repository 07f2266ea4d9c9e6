//! Stage 5: rustc type-checks a source in each way that a judge may build it.
//!
//! Only ways that the source's own `cfg`s can tell apart are tried, so there is mostly one.
//! rustc does not let us unset `unix`. So for another platform the conditions are capitalised,
//! which moves no byte, and set by flags:
//!
//! ```text
//! #[cfg(windows)] f();   becomes   #[cfg(Windows)] f();   with --cfg Windows
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::thread::{self, ScopedJoinHandle};

use anyhow::{Result, anyhow};
use itertools::Itertools;
use proc_macro2::TokenTree;
use verdict::diagnostic::Diagnostic;
use verdict::{Compiler, OS_MODULES, Rejected, Site};

use super::source::{Source, range};
use super::tokens::{each_level, is, starts_with_colons};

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

/// What rustc is given for one way.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Job {
    text: String,
    flags: Vec<String>,
    is_conclusive: bool,
}

/// The answers that a target gives, such as `unix` and `target_os="linux"`.
type Platform = BTreeSet<String>;

/// What a text asks about its configuration: each word, and the byte where it starts.
#[derive(Default)]
struct Questions {
    conditions: Vec<(String, usize)>,
    /// The word after `os::`, and `arch`.
    modules: Vec<(String, usize)>,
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
    let job =
        |way: &Way| questions.job(source.text(), way, &platforms[&way.target], &platforms[host]);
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
                warnings.push(format!("warning: the code for {name} cannot be checked here"))
            }
            // The check for the judge's platform already warns that it cannot be checked.
            _ if rejected.needs_judges_platform => {}
            Need::Offered => {
                warnings.push(format!("warning: it will not compile for {name}: {cause}"))
            }
            Need::Required => {
                rejected.message += &format!("(as built for {name})");
                return Err(rejected);
            }
        }
    }
    Ok(warnings)
}

impl Questions {
    fn of(source: &Source) -> Result<Self> {
        let mut questions = Self::default();
        let placed = |token: &TokenTree| {
            matches!(token, TokenTree::Ident(_)).then(|| (token.to_string(), range(token).start))
        };
        each_level(source.tokens()?, &mut |tokens| {
            for (at, token) in tokens.iter().enumerate() {
                let (token, after) = (Some(token), &tokens[at + 1..]);
                if let [TokenTree::Group(list), ..] = after
                    && (is(token, "cfg") || is(token, "cfg_attr"))
                {
                    let condition = list.stream().into_iter().take_while(|t| !is(Some(t), ","));
                    each_level(condition.collect(), &mut |words| {
                        questions.conditions.extend(words.iter().filter_map(placed));
                    });
                } else if is(token, "os") && starts_with_colons(after) {
                    questions.modules.extend(after.get(2).and_then(placed));
                } else if is(token, "arch") && starts_with_colons(after) {
                    questions.modules.extend(token.and_then(placed));
                }
            }
        });
        Ok(questions)
    }

    fn asks(&self, key: &str) -> bool {
        let uses = |module| self.modules.iter().any(|(word, _)| word == module);
        self.conditions.iter().any(|(word, _)| word == key)
            || OS_MODULES.iter().any(|&(module, needed)| needed == key && uses(module))
    }

    fn platform(&self, target: &str, compiler: &Compiler) -> Result<Platform> {
        if self.modules.is_empty() && !self.conditions.iter().any(|(word, _)| is_platform(word)) {
            return Ok(BTreeSet::new());
        }
        let is_asked = |line: &&str| {
            line.split('=').next().is_some_and(|key| is_platform(key) && self.asks(key))
        };
        Ok(compiler.cfg_of(target)?.lines().filter(is_asked).map(String::from).collect())
    }

    fn job(&self, text: &str, way: &Way, platform: &Platform, own: &Platform) -> Job {
        let is_debug = way.is_debug && self.asks("debug_assertions");
        let mut flags = vec![format!("-Cdebug-assertions={is_debug}")];
        let cfg = way.site.rules().cfg.filter(|cfg| self.asks(cfg));
        flags.extend(cfg.map(|cfg| format!("--cfg={cfg}")));
        let mut job = Job { text: text.into(), flags, is_conclusive: true };
        if platform != own {
            let capitalised =
                |cfg: &String| format!("--cfg={}{}", cfg[..1].to_uppercase(), &cfg[1..]);
            job.flags.extend(platform.iter().map(capitalised));
            job.is_conclusive = self.disguise(&mut job.text, platform);
        }
        job
    }

    /// Capitalises the conditions, and the modules that `platform` lacks. Tells whether the text
    /// can do without any module that this machine may lack.
    fn disguise(&self, text: &mut str, platform: &Platform) -> bool {
        let has = |module: &str| {
            OS_MODULES
                .iter()
                .find(|known| known.0 == module)
                .map(|known| platform.contains(known.1))
        };
        let conditions = self.conditions.iter().filter(|(word, _)| is_platform(word));
        let lacking = self.modules.iter().filter(|(word, _)| has(word) == Some(false));
        for &(_, at) in conditions.chain(lacking) {
            text[at..=at].make_ascii_uppercase();
        }
        !self.modules.iter().any(|(word, _)| word == "arch" || has(word) == Some(true))
    }
}

fn is_platform(key: &str) -> bool {
    key == "unix" || key == "windows" || key.starts_with("target_")
}

#[test]
fn another_platform_is_checked_in_disguise() {
    let source = Source::new("#[cfg(all(windows, ONLINE_JUDGE))] use std::os::unix; let windows;");
    let [windows, unix] = ["windows", "unix"].map(|cfg| Platform::from([cfg.into()]));
    let way = &ways(Site::Codeforces, "host")[0];
    let job = Questions::of(&source).unwrap().job(source.text(), way, &windows, &unix);
    assert_eq!(job.text, "#[cfg(all(Windows, ONLINE_JUDGE))] use std::os::Unix; let windows;");
    assert_eq!(job.flags[1..], ["--cfg=ONLINE_JUDGE", "--cfg=Windows"]);
}
