//! Finds the inputs under a folder and pairs them with their answers.

mod strays;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use compare::Comparison;
use fs_err as fs;
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use crate::{Settings, decode, printable, shown};

/// Polygon's and Kattis's folders of inputs for a validator or a checker.
const NO_CASES: [&str; 6] = [
    "validator-tests",
    "checker-tests",
    "invalid_input",
    "invalid_inputs",
    "invalid_answer",
    "invalid_output",
];

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// If there are several, they must agree.
    pub answers: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Data {
    /// In natural order.
    pub cases: Vec<Case>,
    /// For the files that seem to matter but go unused.
    pub warnings: Vec<String>,
}

/// A file of test data. An input and its answer have the same name.
struct Part<'a> {
    name: String,
    is_input: bool,
    is_txt: bool,
    path: &'a Path,
}

/// The cases under a folder, or the one case of a file.
pub fn cases(folder: &Path, settings: &Settings) -> Result<Data> {
    ensure!(
        !(folder.is_file() && strays::is_archive(folder)),
        "{} is an archive: unpack it, and name the folder",
        shown(folder)
    );
    ensure!(folder.exists(), "there is no folder or file {}", shown(folder));
    let folder = &path::absolute(folder)?;
    if folder.is_file() {
        return Ok(Data { cases: vec![case_of(folder)], warnings: Vec::new() });
    }
    let mut files = files_under(folder)?;
    files.retain(|file| !serves_the_package(file, folder));
    let cases = pair(&files, folder);
    for used in cases.iter().flat_map(|case| case.answers.iter().chain([&case.input])) {
        files.remove(used);
    }
    Ok(Data { cases, warnings: strays::warnings(&files, folder, settings) })
}

/// The case that `file` belongs to. Any other file is an input without an answer.
fn case_of(file: &Path) -> Case {
    let folder = file.parent().unwrap_or(file);
    let sides = ["in", "out"].map(|side| folder.with_file_name(side));
    let (homes, outer) = match sides.iter().any(|side| side == folder) {
        true => (&sides[..], folder.parent().unwrap_or(folder)),
        false => (&[folder.into()][..], folder),
    };
    let entries = homes.iter().flat_map(fs::read_dir).flatten().flatten();
    let mut cases = pair(&entries.map(|entry| entry.path()).collect(), outer).into_iter();
    let found =
        cases.find(|case| case.answers.iter().chain([&case.input]).any(|part| part == file));
    found.unwrap_or(Case {
        name: with_slashes(file, folder),
        input: file.into(),
        answers: Vec::new(),
    })
}

fn pair(files: &BTreeSet<PathBuf>, folder: &Path) -> Vec<Case> {
    let parts = files.iter().filter_map(|path| Part::of(path, folder, files));
    let (inputs, answers): (Vec<_>, Vec<_>) = parts.partition(|part| part.is_input);
    let answers = answers.iter().into_group_map_by(|answer| &answer.name);
    let uses = inputs.iter().counts_by(|input| &input.name);

    let case = |input: &Part| {
        // `1.in` takes `1.out.txt` only where there is no `1.out`.
        let answers = answers.get(&input.name).into_iter().flatten();
        let answers = answers.max_set_by_key(|answer| answer.is_txt == input.is_txt);
        Case {
            name: match uses[&input.name] {
                1 => input.name.clone(),
                _ => with_slashes(input.path, folder),
            },
            input: input.path.into(),
            answers: answers.iter().map(|answer| answer.path.into()).collect(),
        }
    };
    let mut cases = inputs.iter().map(case).collect_vec();
    cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    cases
}

/// Whether `file` is in a folder that a problem package has for making or trying its own tools.
fn serves_the_package(file: &Path, folder: &Path) -> bool {
    let mut outer = file.ancestors().skip(1).take_while(|&outer| outer != folder);
    outer.any(|outer| match outer.file_name().and_then(|name| name.to_str()) {
        Some("gen") => ["in", "info.toml"].iter().any(|name| outer.with_file_name(name).exists()),
        Some(name) => NO_CASES.contains(&name),
        None => false,
    })
}

/// Skips hidden files, and links that lead back to an outer folder.
fn files_under(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = BTreeSet::new();
    for entry in
        WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(is_visible)
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => drop(files.insert(entry.into_path())),
            Err(error) if error.loop_ancestor().is_some() => {}
            // A broken link is an error only if it is a case.
            Err(error) if error.path().is_some_and(|path| !path.exists()) => {
                files.extend(error.path().map(Path::to_owned));
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(files)
}

impl<'a> Part<'a> {
    fn of(path: &'a Path, folder: &Path, files: &BTreeSet<PathBuf>) -> Option<Self> {
        let relative = with_slashes(path, folder);
        let mut folders = relative.split('/').collect_vec();
        let file = folders.pop()?;
        // `in/` and `out/` count as the folder that holds them.
        let side = folders.iter().rposition(|&name| name == "in" || name == "out");
        let side = side.map(|at| std::mem::replace(&mut folders[at], "in"));
        let is_txt = file.to_ascii_lowercase().ends_with(".txt");
        let plain = &file[..file.len() - if is_txt { ".txt".len() } else { 0 }];
        let (stem, extension) = plain.rsplit_once('.').unwrap_or((plain, ""));

        let mut with_a = path.as_os_str().to_owned();
        with_a.push(".a");
        let (name, is_input) = match (stem, extension.to_ascii_lowercase().as_str()) {
            (_, "in") => (stem.into(), true),
            (_, "out" | "ans") => (stem.into(), false),
            ("I" | "O", _) if file != stem => (format!("I{}", &plain[1..]), stem == "I"),
            (_, "a") => (stem.into(), false),
            _ if files.contains(Path::new(&with_a)) => (file.into(), true),
            _ if side.is_none() && is_bare_test(path, files) => (file.into(), true),
            _ if is_txt || extension.is_empty() => (plain.into(), side? == "in"),
            _ => return None,
        };
        let name = folders.into_iter().chain([name.as_str()]).join("/");
        Some(Self { name, is_input, is_txt, path })
    }
}

/// Polygon's `01`, whose answer may be missing. Beside `01.cpp` or `01.in`, it is a program.
fn is_bare_test(path: &Path, files: &BTreeSet<PathBuf>) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.iter().all(u8::is_ascii_digit)
        && !["in", "cpp", "cc", "c", "rs"]
            .iter()
            .any(|other| files.contains(&path.with_extension(other)))
}

fn with_slashes(path: &Path, folder: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    printable(&parts.map(|part| part.to_string_lossy()).join("/"))
}

impl Case {
    /// The answer in UTF-8, if the case has one.
    pub fn answer(&self) -> Result<Option<Vec<u8>>> {
        let Some((first, others)) = self.answers.split_first() else {
            return Ok(None);
        };
        let answer = decode(fs::read(first)?);
        for other in others {
            ensure!(
                (Comparison::Lines.difference(&answer, &decode(fs::read(other)?))).is_none(),
                "{} and {} are different answers to one input: remove one",
                shown(first),
                shown(other)
            );
        }
        Ok(Some(answer))
    }
}
