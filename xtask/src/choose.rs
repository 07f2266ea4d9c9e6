//! Finds the solution that a command's argument refers to.

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use fs_err as fs;
use itertools::Itertools;
use verdict::{Project, Solution, escape_controls};
use walkdir::WalkDir;

use crate::archive::{self, Entry};
use crate::output;

const SUGGESTIONS: usize = 3;

/// Prints which solution it chose, unless `name` is exact.
pub fn solution(project: &Project, name: Option<&str>) -> Result<Solution> {
    let chosen = find(project, name)?;
    if Some(&*chosen.name) != name {
        output::detail(format!("Solution: {}", escape_controls(&chosen.name)));
    }
    Ok(chosen)
}

/// If `name` matches several solutions, this returns the one that was saved last.
pub fn find(project: &Project, name: Option<&str>) -> Result<Solution> {
    let solutions = project.solutions();
    let names = solutions.iter().map(|solution| solution.name.as_str()).collect_vec();
    let given = name.unwrap_or_default();
    if name.is_some() && !names.iter().any(|name| name.eq_ignore_ascii_case(given)) {
        archive::ensure_not_archived(project, given)?;
    }
    let candidates = match owner(Path::new(given), &solutions) {
        Some(owner) if !names.contains(&given) => vec![owner.name.as_str()],
        _ => matches(given, &names),
    };
    if let (Some(name), []) = (name, &candidates[..]) {
        let archived = Entry::all(project.root())?;
        let archived = archived.iter().map(|entry| entry.name.as_str()).collect_vec();
        if let Some(archived) = matches(name, &archived).last() {
            archive::ensure_not_archived(project, archived)?;
        }
        let hint = nearest(name, &names).iter().map(|name| format!("{name}, ")).join("");
        let hint = if hint.is_empty() { hint } else { format!("try {hint}or ") };
        bail!("src/bin/ has no solution {name:?}: {hint}create it with `cargo xtask new`");
    }
    let candidates = solutions.iter().filter(|solution| candidates.contains(&&*solution.name));
    let chosen = candidates.max_by_key(|solution| saved_at(solution));
    chosen.cloned().context("src/bin/ has no solution: create one with `cargo xtask new`")
}

/// The solution that a source file, or some test data, belongs to.
fn owner<'a>(path: &Path, solutions: &'a [Solution]) -> Option<&'a Solution> {
    let holds = |place: &Path| is_within(path, place);
    solutions
        .iter()
        .find(|solution| holds(Solution::home(&solution.source)) || holds(&solution.folder))
}

/// Whether `path` exists, and is `place` or is under it, with links followed.
pub fn is_within(path: &Path, place: &Path) -> bool {
    let Ok(path) = fs::canonicalize(path) else { return false };
    fs::canonicalize(place).is_ok_and(|place| path.starts_with(place))
}

/// Returns the exact name, or else the names that end with `given`, as `abc177_e` ends with `e`. A
/// match inside a word, as in `maze`, is used only if there is no other match.
fn matches<'a>(given: &str, names: &[&'a str]) -> Vec<&'a str> {
    let rank = |name: &str| {
        let lower = name.to_lowercase();
        let start = lower.strip_suffix(&given.to_lowercase())?;
        let splits_a_word = start.ends_with(char::is_alphabetic) && !given.is_empty();
        Some((name != given, splits_a_word))
    };
    names.iter().copied().filter(|name| rank(name).is_some()).min_set_by_key(|name| rank(name))
}

fn nearest<'a>(given: &str, names: &[&'a str]) -> Vec<&'a str> {
    let likeness = |name: &str| strsim::jaro_winkler(given, name);
    let ranked = names.iter().copied().sorted_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    ranked.take(SUGGESTIONS).collect()
}

pub fn saved_at(solution: &Solution) -> Option<SystemTime> {
    let files =
        WalkDir::new(Solution::home(&solution.source)).follow_links(true).into_iter().flatten();
    let sources = files.filter(|file| file.path().extension() == Some("rs".as_ref()));
    sources.filter_map(|file| file.metadata().ok()?.modified().ok()).max()
}

#[test]
fn an_exact_name_wins_over_the_ends_of_others() {
    let names = ["1b", "cf2998b", "cf2999a", "cf2999b", "cf2991b", "sum"];
    assert_eq!(matches("1b", &names), ["1b"]);
    assert_eq!(matches("B", &names), ["1b", "cf2998b", "cf2999b", "cf2991b"]);
    assert_eq!(matches("9b", &names), ["cf2999b"]);
    assert_eq!(matches("e", &["maze", "abc177_e"]), ["abc177_e"]);
    assert_eq!(matches("e", &["maze", "sum"]), ["maze"]);
    assert_eq!(matches("", &names), names);
    assert!(matches("cf", &names).is_empty());
    assert_eq!(nearest("sun", &names)[0], "sum");
    assert_eq!(nearest("cf2999c", &names)[..2], ["cf2999a", "cf2999b"]);
}
