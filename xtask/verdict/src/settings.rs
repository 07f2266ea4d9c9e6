//! `problem.toml`, next to a problem's samples.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::num::NonZeroU32;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use compare::Comparison;
use fs_err as fs;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use crate::{Bytes, Site, decode, display_path, is_luogu_contest, write_atomically};

/// The keys of the file. Every key is optional, and so is the file.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemToml {
    pub title: Option<String>,
    pub url: Option<String>,
    pub judge: Option<Site>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mib: Option<NonZeroU32>,
    pub compare: Option<bool>,
    pub tokens: Option<bool>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
}

/// The settings that result from the keys and their defaults.
#[derive(Clone)]
pub struct Settings {
    pub(crate) folder: PathBuf,
    pub title: Option<String>,
    pub url: Option<String>,
    pub site: Site,
    pub time_ms: Limit,
    pub memory_mib: Limit,
    pub check: Check<PathBuf>,
    /// Whether the problem was imported as interactive, and no key says yet how to check it.
    pub lacks_interactor: bool,
}

#[derive(Clone)]
pub struct Limit {
    pub value: NonZeroU32,
    /// Where it came from, such as `set by --time-limit`.
    pub origin: String,
}

/// How a case is checked. `H` is a helper program: its source at first, and later its build.
#[derive(Clone)]
pub enum Check<H> {
    /// The program only has to run to its end.
    Nothing,
    Compare(Comparison),
    Checker(H),
    /// The checker, if there is one, reads what the interactor wrote.
    Interactor(H, Option<H>),
}

impl ProblemToml {
    pub const FILE: &str = "problem.toml";
    const NOTEPAD_FILE: &str = "problem.toml.txt";
    pub const TIME_LIMIT_MS: NonZeroU32 = NonZeroU32::new(2000).unwrap();
    pub const MEMORY_LIMIT_MIB: NonZeroU32 = NonZeroU32::new(256).unwrap();

    pub fn load(folder: &Path) -> Result<Self> {
        let path = Self::path(folder);
        toml::from_str(&Self::text(&path)?).with_context(|| format!("in {}", display_path(&path)))
    }

    /// Turns the comparison off, or on again, and returns whether it is on. The file keeps its other
    /// keys and its comments. If a key contradicts the change, this changes nothing.
    pub fn toggle_comparison(folder: &Path) -> Result<bool> {
        let keys = Self::load(folder)?;
        let is_on = keys.compare == Some(false);
        let context = || format!("{} was not changed", display_path(&Self::path(folder)));
        Self { compare: Some(is_on), ..keys }
            .check(folder, Site::default())
            .with_context(context)?;
        Self::set(folder, "compare", is_on).map(|()| is_on)
    }

    /// Sets `url` in the file, and `judge` unless the file has one.
    pub fn set_url(folder: &Path, url: &str) -> Result<()> {
        Self::set(folder, "url", url)?;
        match (Self::load(folder)?.judge, Site::of_url(url)) {
            (None, Some(site)) => Self::set(folder, "judge", site.keyword()),
            _ => Ok(()),
        }
    }

    pub fn set(folder: &Path, key: &str, value: impl Into<Value>) -> Result<()> {
        let path = Self::path(folder);
        let text = with_key(&Self::text(&path)?, key, &value.into())?;
        // If the file is a link, its target is changed.
        Ok(write_atomically(&fs::canonicalize(&path).unwrap_or(path), &text)?)
    }

    /// A missing file is empty.
    fn text(path: &Path) -> Result<String> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => decode(bytes?),
        };
        String::from_utf8(bytes)
            .ok()
            .with_context(|| format!("{} is not UTF-8: save it as UTF-8", display_path(path)))
    }

    pub fn path(folder: &Path) -> PathBuf {
        let paths = [Self::FILE, Self::NOTEPAD_FILE].map(|name| folder.join(name));
        paths.into_iter().find(|path| path.exists()).unwrap_or(folder.join(Self::FILE))
    }

    fn check(&self, folder: &Path, site: Site) -> Result<Check<PathBuf>> {
        let (tolerance, ignore_case) = (self.tolerance, self.ignore_case == Some(true));
        ensure!(
            tolerance.is_none_or(|error| error.is_finite() && error >= 0.0),
            "`tolerance` must be a non-negative number, such as 1e-6"
        );
        let locate = |file: &PathBuf| {
            let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            ensure!(file.components().all(is_inside), "{file:?} is not in the problem's folder");
            Ok(folder.join(file))
        };
        let checker = self.checker.as_ref().map(locate).transpose()?;
        let interactor = self.interactor.as_ref().map(locate).transpose()?;

        let by_helper = match (interactor, checker) {
            (Some(interactor), checker) => {
                Some(("interactor", Check::Interactor(interactor, checker)))
            }
            (None, checker) => checker.map(|checker| ("checker", Check::Checker(checker))),
        };
        let tokens = Check::Compare(Comparison::Tokens { tolerance, ignore_case });
        let lines = Check::Compare(Comparison::Lines);
        let token_keys = [
            ("ignore_case", ignore_case),
            ("tolerance", tolerance.is_some()),
            ("tokens = true", self.tokens == Some(true)),
        ];
        let ways = [
            by_helper,
            token_keys.iter().find(|(_, is_set)| *is_set).map(|&(key, _)| (key, tokens.clone())),
            (self.tokens == Some(false)).then_some(("tokens = false", lines.clone())),
            (self.compare == Some(false)).then_some(("compare = false", Check::Nothing)),
        ];
        let mut ways = ways.into_iter().flatten();
        match (ways.next(), ways.next()) {
            (Some((a, _)), Some((b, _))) => {
                bail!("`{a}` and `{b}` contradict each other: remove one of them")
            }
            (Some((_, check)), None) => Ok(check),
            (None, _) => Ok(if site.rules().compares_tokens { tokens } else { lines }),
        }
    }
}

/// Changes the key, or uncomments its line, or adds it below the other keys. All else stays.
fn with_key(text: &str, key: &str, value: &Value) -> Result<String> {
    let line = format!("{key} = {value}");
    let values: BTreeMap<String, Spanned<Value>> = toml::from_str(text)?;
    let mut text = text.to_owned();
    let end_of_keys = values.values().map(|value| value.span().end).max();
    let comment = text.find(&format!("\n# {line}\n")).filter(|&at| Some(at) >= end_of_keys);
    if let Some(old) = values.get(key) {
        text.replace_range(old.span(), &value.to_string());
    } else if let Some(at) = comment {
        text.replace_range(at + 1..at + 3, "");
    } else {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        if !text.is_empty() && !text.ends_with('\n') {
            text += newline;
        }
        let next_line = end_of_keys.and_then(|end| Some(end + text[end..].find('\n')? + 1));
        text.insert_str(next_line.unwrap_or(text.len()), &(line + newline));
    }
    Ok(text)
}

impl Settings {
    /// `site` overrides the file's `judge`.
    pub fn load(folder: &Path, site: Option<Site>) -> Result<Self> {
        let (keys, file) = (ProblemToml::load(folder)?, display_path(&ProblemToml::path(folder)));
        let by_url = keys.url.as_deref().and_then(Site::of_url);
        let site = site.or(keys.judge).or(by_url).unwrap_or_default();
        let limit = |key: &str, value: Option<NonZeroU32>, default| Limit {
            value: value.unwrap_or(default),
            origin: match value {
                Some(_) => format!("set by {key} in {file}"),
                None => format!("the default; set {key} in {file}"),
            },
        };
        let check = keys.check(folder, site).with_context(|| format!("in {file}"))?;
        // The import of an interactive problem writes this file.
        let is_interactive = folder.join("dialogue-1.md").exists();
        Ok(Self {
            lacks_interactor: is_interactive && matches!(check, Check::Compare(_)),
            check,
            time_ms: limit("time_limit_ms", keys.time_limit_ms, ProblemToml::TIME_LIMIT_MS),
            memory_mib: limit(
                "memory_limit_mib",
                keys.memory_limit_mib,
                ProblemToml::MEMORY_LIMIT_MIB,
            ),
            site,
            title: keys.title,
            url: keys.url,
            folder: folder.into(),
        })
    }

    /// Whether the file may contain only the user's own code.
    pub fn forbids_others_code(&self) -> bool {
        self.site == Site::Luogu && self.url.as_deref().is_some_and(is_luogu_contest)
    }

    pub fn memory(&self) -> Bytes {
        Bytes::mib(self.memory_mib.value.get().into())
    }

    pub fn stack(&self) -> Bytes {
        self.site.rules().stack.unwrap_or(self.memory())
    }

    /// Whether `file` is these settings' own, or a helper that they name.
    pub(crate) fn uses(&self, file: &Path) -> bool {
        let is_file = |path: &PathBuf| fs::canonicalize(path).ok() == fs::canonicalize(file).ok();
        is_file(&ProblemToml::path(&self.folder))
            || match &self.check {
                Check::Checker(checker) => is_file(checker),
                Check::Interactor(interactor, checker) => {
                    is_file(interactor) || checker.iter().any(is_file)
                }
                _ => false,
            }
    }
}

impl Check<PathBuf> {
    pub(crate) fn build<H>(&self, build: impl Fn(&Path) -> Result<H>) -> Result<Check<H>> {
        Ok(match self {
            Self::Nothing => Check::Nothing,
            Self::Compare(comparison) => Check::Compare(*comparison),
            Self::Checker(checker) => Check::Checker(build(checker)?),
            Self::Interactor(interactor, checker) => {
                Check::Interactor(build(interactor)?, checker.as_deref().map(build).transpose()?)
            }
        })
    }
}

#[test]
fn keys_that_make_no_sense_are_refused() {
    for (text, cause) in [
        ("tolerance = 1e-6\ncompare = false", "`tolerance` and `compare = false` contradict"),
        ("ignore_case = true\nchecker = 'c.rs'", "`checker` and `ignore_case` contradict"),
        ("compare = false\ninteractor = 'c.rs'", "`interactor` and `compare = false` contradict"),
        ("tokens = false\ntolerance = 1e-6", "`tolerance` and `tokens = false` contradict"),
        ("tokens = true\nchecker = 'c.rs'", "`checker` and `tokens = true` contradict"),
        ("tolerance = -1", "non-negative"),
        ("checker = '../c.rs'", "not in the problem's folder"),
        ("judge = 'other'", "expected one of `luogu`"),
        ("time_limit = 5", "unknown field `time_limit`"),
        ("time_limit_ms = 0", "expected a nonzero"),
        ("compare = 'no'", "expected a boolean"),
    ] {
        let check = || toml::from_str::<ProblemToml>(text)?.check(Path::new(""), Site::Luogu);
        let error = check().err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_judge_chooses_the_comparison_unless_a_key_does() {
    let by_tokens = |text, site| {
        let check =
            toml::from_str::<ProblemToml>(text).unwrap().check(Path::new(""), site).unwrap();
        matches!(check, Check::Compare(Comparison::Tokens { .. }))
    };
    let version_1 =
        "title = 'A'\nurl = 'u'\ntime_limit_ms = 1\nmemory_limit_mib = 1\ncompare = true";
    assert_eq!(Site::ALL.map(|site| by_tokens(version_1, site)), [false, true, true]);
    assert!(by_tokens("judge = 'Luogu'\ntolerance = 1e-6\nignore_case = true", Site::Luogu));
    assert!(by_tokens("tokens = true", Site::Luogu));
    assert!(!by_tokens("tokens = false", Site::Codeforces));
}

#[test]
fn setting_a_key_changes_nothing_else() {
    for (before, after) in [
        ("", "compare = false\n"),
        ("title = 'A' # mine", "title = 'A' # mine\ncompare = false\n"),
        ("# mine\r\n", "# mine\r\ncompare = false\r\n"),
        ("url = '' # a\r\n# b\r\n", "url = '' # a\r\ncompare = false\r\n# b\r\n"),
        ("'compare'=true # why\nurl = ''", "'compare'=false # why\nurl = ''"),
        ("url = ''\n# compare = false\n# end", "url = ''\ncompare = false\n# end"),
        (
            "url = '''\n# compare = false\n'''\n",
            "url = '''\n# compare = false\n'''\ncompare = false\n",
        ),
    ] {
        assert_eq!(with_key(before, "compare", &false.into()).unwrap(), after);
    }
}
