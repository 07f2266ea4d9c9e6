//! Finds the `cfg` conditions that a source uses, and makes rustc evaluate them as on a judge.
//!
//! rustc cannot unset `unix`. So to simulate another platform, the conditions are capitalised and
//! then set by flags. This keeps all byte offsets the same:
//!
//! ```text
//! #[cfg(windows)] f();   becomes   #[cfg(Windows)] f();   with --cfg Windows
//! ```

use std::collections::BTreeSet;

use anyhow::Result;
use proc_macro2::TokenTree;
use verdict::{Compiler, OS_MODULES, Site};

use crate::source::{Source, range};
use crate::tokens::{each_place, is, starts_with_colons};

/// What rustc is given for one configuration.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RustcInput {
    pub text: String,
    pub flags: Vec<String>,
    pub is_conclusive: bool,
}

/// The `cfg` values of a target, such as `unix` and `target_os="linux"`.
type Platform = BTreeSet<String>;

#[derive(Default)]
pub struct CfgUses {
    /// The words inside `cfg`, each with the byte where it starts.
    conditions: Vec<(String, usize)>,
    /// For each module of `std::os` that is named: the `cfg` that it needs, and its byte.
    os_modules: Vec<(&'static str, usize)>,
    /// Whether the source uses features of a specific processor.
    uses_processor: bool,
}

impl CfgUses {
    pub fn of(source: &Source) -> Result<Self> {
        let mut cfg_uses = Self::default();
        each_place(source.tokens()?, &mut |_, token, after| cfg_uses.add(token, after));
        Ok(cfg_uses)
    }

    fn add(&mut self, token: &TokenTree, after: &[TokenTree]) {
        let TokenTree::Ident(word) = token else { return };
        match after {
            [TokenTree::Group(list), ..] if word == "cfg" || word == "cfg_attr" => {
                let condition = list.stream().into_iter().take_while(|token| !is(Some(token), ","));
                each_place(condition.collect(), &mut |_, token, _| {
                    if let TokenTree::Ident(word) = token {
                        self.conditions.push((word.to_string(), range(word).start));
                    }
                });
            }
            [_, _, TokenTree::Ident(name), ..] if word == "os" && starts_with_colons(after) => {
                let known = OS_MODULES.iter().find(|(module, _)| name == module);
                self.os_modules.extend(known.map(|&(_, cfg)| (cfg, range(name).start)));
            }
            [TokenTree::Group(_), ..] if word == "target_feature" => self.uses_processor = true,
            _ => self.uses_processor |= word == "arch" && starts_with_colons(after),
        }
    }

    fn asks(&self, key: &str) -> bool {
        self.conditions.iter().any(|(word, _)| word == key)
            || self.os_modules.iter().any(|&(cfg, _)| cfg == key)
    }

    /// The `cfg` values of `target` that the source tests.
    pub fn platform(&self, target: &str, compiler: &Compiler) -> Result<Platform> {
        let has_condition = self.conditions.iter().any(|(word, _)| is_platform(word));
        if !has_condition && self.os_modules.is_empty() {
            return Ok(Platform::new());
        }
        let is_asked = |line: &&str| {
            line.split('=').next().is_some_and(|key| is_platform(key) && self.asks(key))
        };
        Ok(compiler.cfg_of(target)?.lines().filter(is_asked).map(String::from).collect())
    }

    /// Flags that cannot affect the source are left out, so that more configurations share one
    /// check.
    pub fn rustc_input(&self, text: &str, site: Site, is_debug: bool) -> RustcInput {
        let is_debug = is_debug && self.asks("debug_assertions");
        let mut flags = vec![format!("-Cdebug-assertions={is_debug}")];
        let cfg = site.rules().cfg.filter(|cfg| self.asks(cfg));
        flags.extend(cfg.map(|cfg| format!("--cfg={cfg}")));
        RustcInput { text: text.into(), flags, is_conclusive: true }
    }

    /// Changes `rustc_input` so that it is checked as on another platform.
    pub fn simulate_platform(&self, rustc_input: &mut RustcInput, platform: &Platform) {
        let mut capitalise = |at: usize| rustc_input.text[at..=at].make_ascii_uppercase();
        for (_, at) in self.conditions.iter().filter(|(word, _)| is_platform(word)) {
            capitalise(*at);
        }
        // A module that the platform lacks must not be found here either.
        for (_, at) in self.os_modules.iter().filter(|(cfg, _)| !platform.contains(*cfg)) {
            capitalise(*at);
        }
        let flag = |cfg: &String| format!("--cfg={}{}", cfg[..1].to_uppercase(), &cfg[1..]);
        rustc_input.flags.extend(platform.iter().map(flag));
        let uses_its_module = self.os_modules.iter().any(|(cfg, _)| platform.contains(*cfg));
        rustc_input.is_conclusive = !uses_its_module && !self.uses_processor;
    }
}

fn is_platform(key: &str) -> bool {
    key == "unix" || key == "windows" || key.starts_with("target_")
}

#[test]
fn another_platform_is_checked_in_disguise() {
    let source = Source::new("#[cfg(all(windows, ONLINE_JUDGE))] use std::os::unix; let windows;");
    let cfg_uses = CfgUses::of(&source).unwrap();
    let mut rustc_input = cfg_uses.rustc_input(source.text(), Site::Codeforces, false);
    cfg_uses.simulate_platform(&mut rustc_input, &["windows".into()].into());
    assert_eq!(
        rustc_input.text,
        "#[cfg(all(Windows, ONLINE_JUDGE))] use std::os::Unix; let windows;"
    );
    assert_eq!(rustc_input.flags[1..], ["--cfg=ONLINE_JUDGE", "--cfg=Windows"]);
}

#[test]
fn a_feature_of_another_processor_cannot_be_checked() {
    let text = r#"#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))] fn f() {}"#;
    let cfg_uses = CfgUses::of(&Source::new(text)).unwrap();
    let mut rustc_input = cfg_uses.rustc_input(text, Site::Luogu, false);
    cfg_uses.simulate_platform(&mut rustc_input, &[r#"target_arch="x86_64""#.into()].into());
    assert!(!rustc_input.is_conclusive);
}
