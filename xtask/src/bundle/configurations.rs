//! Type-checks a text in each way that a judge may build it, as far as its `cfg`s can tell.
//!
//! rustc does not let us unset `unix`. So for another platform the conditions are capitalised:
//! `cfg(windows)` becomes `cfg(Windows)`, and `--cfg Windows` is passed. No byte moves.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use proc_macro2::TokenTree;
use verdict::json::Diagnostic;
use verdict::{Compiler, Rejected, Site};

use super::edit::range;
use super::tokens::{each_level, is, starts_with_colons};

/// The modules of `std::os` that need a platform, each with the `cfg` that it needs.
const OS_MODULES: [(&str, &str); 4] =
    [("unix", "unix"), ("fd", "unix"), ("linux", "unix"), ("windows", "windows")];

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// The chosen judge builds it so, or this machine does for the samples.
    Required,
    /// The chosen judge builds it so if the user asks.
    Offered,
    /// Another judge's way.
    Foreign,
}

pub struct Outcome {
    pub name: String,
    pub need: Need,
    /// False if it may have failed only because this machine lacks the platform's part of `std`.
    pub is_conclusive: bool,
    pub result: Result<Vec<Diagnostic>, Rejected>,
}

/// What a text asks about its configuration: each word, and the byte where it starts.
#[derive(Default)]
struct Questions {
    conditions: Vec<(String, usize)>,
    /// The word after `os::`, and `arch`.
    modules: Vec<(String, usize)>,
}

/// One outcome for each configuration that differs, the chosen judge's first.
pub fn check(text: &str, flags: &[String], compiler: &Compiler) -> Result<Vec<Outcome>> {
    let questions = Questions::of(text)?;
    let (site, host) = (compiler.site, compiler.version.host.as_str());
    let mut ways = vec![
        (site, site.rules().target, false, Need::Required),
        (site, host, false, Need::Required),
    ];
    for &other in Site::ALL.iter().sorted_by_key(|&&other| other != site) {
        let (rules, need) =
            (other.rules(), if other == site { Need::Offered } else { Need::Foreign });
        ways.extend([false, rules.has_debug].map(|is_debug| (other, rules.target, is_debug, need)));
    }

    let targets = ways.iter().map(|way| way.1).unique();
    let platforms =
        targets.map(|target| anyhow::Ok((target, questions.platform(target, compiler)?)));
    let platforms: BTreeMap<_, _> = platforms.try_collect()?;
    let mut checks = Vec::new();
    for (site, target, is_debug, need) in ways {
        let (rules, platform) = (site.rules(), &platforms[target]);
        let is_debug = is_debug && questions.asks("debug_assertions");
        let mut flags = [flags, &[format!("-Cdebug-assertions={is_debug}")]].concat();
        flags.extend(rules.cfg.filter(|cfg| questions.asks(cfg)).map(|cfg| format!("--cfg={cfg}")));
        let (mut text, mut is_conclusive) = (text.to_owned(), true);
        if *platform != platforms[host] {
            flags.extend(
                platform
                    .iter()
                    .map(|cfg| format!("--cfg={}{}", cfg[..1].to_uppercase(), &cfg[1..])),
            );
            is_conclusive = questions.disguise(&mut text, platform);
        }
        let name = match (is_debug, target == rules.target) {
            (true, _) => format!("{} with O2 off", rules.name),
            (_, true) => format!("{} ({target})", rules.name),
            _ => "this machine".into(),
        };
        checks.push((flags, text, name, need, is_conclusive));
    }
    thread::scope(|scope| {
        let checks =
            checks.into_iter().unique_by(|(flags, text, ..)| (flags.clone(), text.clone()));
        let threads = checks.map(|(flags, text, name, need, is_conclusive)| {
            scope.spawn(move || {
                let result = Rejected::catch(compiler.check(&text, &flags))?;
                Ok(Outcome { name, need, is_conclusive, result })
            })
        });
        let threads = threads.collect_vec().into_iter();
        threads.map(|thread| thread.join().map_err(|_| anyhow!("a check failed to run"))?).collect()
    })
}

/// The error of a configuration that has to compile, or else the warnings about the others.
pub fn judge(outcomes: Vec<Outcome>) -> Result<Vec<String>, Rejected> {
    let mut warnings = Vec::new();
    for Outcome { name, need, is_conclusive, result } in outcomes {
        let Err(mut rejected) = result else { continue };
        let cause = rejected.message.lines().next().unwrap_or("");
        match need {
            Need::Foreign => {}
            _ if !is_conclusive => {
                warnings.push(format!("warning: the code for {name} cannot be checked here"))
            }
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

/// The warnings of one lint.
pub fn lint<'a>(warnings: &'a [Diagnostic], name: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
    warnings.iter().filter(move |warning| warning.code() == Some(name))
}

impl Questions {
    fn of(text: &str) -> Result<Self> {
        let mut questions = Self::default();
        let placed = |token: &TokenTree| {
            matches!(token, TokenTree::Ident(_)).then(|| (token.to_string(), range(token).start))
        };
        each_level(text.parse().map_err(syn::Error::from)?, &mut |tokens| {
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

    /// The answers that `target` gives, such as `unix` and `target_os="linux"`.
    fn platform(&self, target: &str, compiler: &Compiler) -> Result<BTreeSet<String>> {
        if self.modules.is_empty() && !self.conditions.iter().any(|(word, _)| is_platform(word)) {
            return Ok(BTreeSet::new());
        }
        let is_asked = |line: &&str| {
            line.split('=').next().is_some_and(|key| is_platform(key) && self.asks(key))
        };
        Ok(compiler.cfg_of(target)?.lines().filter(is_asked).map(String::from).collect())
    }

    /// Capitalises the conditions, and the modules that `platform` lacks. Tells whether the text
    /// can do without any module that this machine may lack.
    fn disguise(&self, text: &mut str, platform: &BTreeSet<String>) -> bool {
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
