//! The online judges, and how each builds and runs a file.

use rustc_version::Version;
use serde::{Deserialize, Serialize};

use crate::Bytes;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Site {
    #[default]
    Luogu,
    Codeforces,
    Atcoder,
}

pub struct Rules {
    pub name: &'static str,
    pub rustc: Version,
    pub opt_level: u8,
    /// Whether optimisation can be turned off, which turns on `debug_assertions`.
    pub has_debug: bool,
    pub target: &'static str,
    pub cfg: Option<&'static str>,
    /// The environment variable that it sets, and the value.
    pub variable: Option<(&'static str, &'static str)>,
    /// If a judge gives the limit in KB, this assumes 1,000 bytes, which is the stricter reading.
    pub max_source_bytes: usize,
    /// The published crates that it provides, one per line: name, version and extra features.
    pub crates: &'static str,
    /// Whether it compares output by tokens, and not by lines.
    pub compares_tokens: bool,
    /// Whether the lines of its inputs may end with CRLF.
    pub has_crlf: bool,
    /// The size of its stack. `None` if the stack may use the whole memory limit.
    pub stack: Option<Bytes>,
}

const LINUX: &str = "x86_64-unknown-linux-gnu";

const DOMAINS: [(&str, Site); 8] = [
    ("atcoder.jp", Site::Atcoder),
    ("codeforces.com", Site::Codeforces),
    ("codeforces.net", Site::Codeforces),
    ("codeforces.ml", Site::Codeforces),
    ("codeforc.es", Site::Codeforces),
    ("luogu.com", Site::Luogu),
    ("luogu.com.cn", Site::Luogu),
    ("luogu.org", Site::Luogu),
];

/// The modules of `std::os` that need a platform, each with the `cfg` that it needs.
pub const OS_MODULES: [(&str, &str); 4] =
    [("unix", "unix"), ("fd", "unix"), ("linux", "unix"), ("windows", "windows")];

/// A published crate that a judge provides.
pub struct JudgeCrate {
    pub name: &'static str,
    pub version: &'static str,
    /// The features that it has besides the default ones, separated by commas.
    pub features: &'static str,
}

impl JudgeCrate {
    /// The command that adds exactly this version.
    pub fn cargo_add(&self) -> String {
        format!("cargo add {}@={}", self.name, self.version)
    }
}

impl Rules {
    /// `name` may have `_` instead of `-`, as it does in Rust code.
    pub fn find_crate(&self, name: &str) -> Option<JudgeCrate> {
        self.crates.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            let name = words.next().filter(|it| it.replace('-', "_") == name.replace('-', "_"))?;
            Some(JudgeCrate { name, version: words.next()?, features: words.next().unwrap_or("") })
        })
    }

    /// The modules of `std::os` that its platform has and another lacks.
    pub fn os_modules(&self) -> impl Iterator<Item = &'static str> {
        let own = if self.target == LINUX { "unix" } else { "windows" };
        OS_MODULES.into_iter().filter_map(move |(module, cfg)| (cfg == own).then_some(module))
    }
}

/// In any letter case.
impl TryFrom<String> for Site {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        let site = Self::ALL.into_iter().find(|site| word.eq_ignore_ascii_case(site.keyword()));
        let known = Self::ALL.map(|site| format!("`{}`", site.keyword())).join(", ");
        site.ok_or_else(|| format!("unknown judge {word:?}, expected one of {known}"))
    }
}

/// Whether `url` opens a problem in a Luogu contest, whose rules forbid other people's code.
pub fn is_luogu_contest(url: &str) -> bool {
    let mut parameters = url.split(['?', '&']).skip(1);
    Site::of_url(url) == Some(Site::Luogu)
        && parameters.any(|parameter| parameter.to_lowercase().starts_with("contestid="))
}

impl Site {
    pub const ALL: [Self; 3] = [Self::Luogu, Self::Codeforces, Self::Atcoder];

    pub fn of_url(url: &str) -> Option<Self> {
        let rest = url.trim().split_once("://").map_or(url.trim(), |(_, rest)| rest);
        let host = format!(".{}", rest.split(['/', '?', '#', ':']).next()?.to_lowercase());
        let known = DOMAINS.iter().find(|(domain, _)| host.ends_with(&format!(".{domain}")));
        known.map(|&(_, site)| site)
    }

    /// How `problem.toml` and `--judge` spell it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Luogu => "luogu",
            Self::Codeforces => "codeforces",
            Self::Atcoder => "atcoder",
        }
    }

    pub fn rules(self) -> Rules {
        match self {
            Self::Luogu => Rules {
                name: "Luogu",
                rustc: Version::new(1, 88, 0),
                opt_level: 2,
                has_debug: true,
                target: LINUX,
                cfg: None,
                variable: Some(("ONLINE_JUDGE", "luogu")),
                max_source_bytes: 50_000,
                compares_tokens: false,
                has_crlf: true,
                stack: None,
                crates: "",
            },
            Self::Codeforces => Rules {
                name: "Codeforces",
                rustc: Version::new(1, 89, 0),
                opt_level: 3,
                has_debug: false,
                target: "x86_64-pc-windows-gnu",
                cfg: Some("ONLINE_JUDGE"),
                variable: None,
                max_source_bytes: 64_000,
                compares_tokens: true,
                has_crlf: true,
                stack: Some(Bytes::mib(256)),
                crates: "",
            },
            Self::Atcoder => Rules {
                name: "AtCoder",
                rustc: Version::new(1, 89, 0),
                opt_level: 3,
                has_debug: false,
                target: LINUX,
                cfg: Some("atcoder"),
                variable: Some(("ATCODER", "1")),
                max_source_bytes: 512 << 10,
                compares_tokens: true,
                has_crlf: false,
                stack: None,
                crates: include_str!("../atcoder-crates.txt"),
            },
        }
    }
}

#[test]
fn only_a_luogu_url_with_a_contest_id_is_a_luogu_contest() {
    for (url, is_contest) in [
        ("https://www.luogu.com.cn/problem/T1?contestId=7", true),
        ("https://www.luogu.com/problem/P1?lang=en&contestId=7#ide", true),
        ("https://www.luogu.com.cn/problem/P1", false),
        ("https://www.luogu.com.cn/problem/P1?notcontestId=7", false),
        ("https://codeforces.com/problemset?contestId=7", false),
    ] {
        assert_eq!(is_luogu_contest(url), is_contest, "{url}");
    }
}
