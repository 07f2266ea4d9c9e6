//! Finds the inputs under a folder and pairs them with their answers.

mod name;
mod pairs;
#[cfg(test)]
mod tests;
mod unused_files;

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use compare::Comparison;
use fs_err as fs;
use walkdir::WalkDir;

use crate::{Check, Settings, decode, display_path, entries};
use name::DataName;
use pairs::{Pairs, pair, with_slashes};

/// Polygon's and Kattis's folders of inputs for a validator or a checker.
const TOOL_FOLDERS: [&str; 6] = [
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
pub struct TestData {
    /// In natural order.
    pub cases: Vec<Case>,
    /// Warnings about files that look like test data but are not used.
    pub warnings: Vec<String>,
}

/// The cases under a folder, or the one case of a file.
pub fn cases(folder: &Path, settings: &Settings) -> Result<TestData> {
    ensure!(
        !(folder.is_file() && unused_files::is_archive(folder)),
        "{} is an archive: unpack it, and pass the folder instead",
        display_path(folder)
    );
    ensure!(folder.exists(), "there is no folder or file {}", display_path(folder));
    let folder = &path::absolute(folder)?;
    if folder.is_file() {
        return Ok(TestData { cases: vec![case_of(folder)], warnings: Vec::new() });
    }
    let mut files = files_under(folder)?;
    files.retain(|file| !is_tool_input(file, folder));
    let Pairs { cases, mismatch } = pair(&files, folder);
    if let (Some([answer, input]), Check::Compare(_) | Check::Checker(_)) =
        (mismatch, &settings.check)
    {
        bail!(
            "{} has no answer, and {} has no input: rename one of them",
            display_path(&input),
            display_path(&answer)
        );
    }
    for used in cases.iter().flat_map(|case| case.answers.iter().chain([&case.input])) {
        files.remove(used);
    }
    Ok(TestData { cases, warnings: unused_files::warnings(&files, folder, settings) })
}

/// The case that `file` belongs to. Any other file is an input without an answer.
fn case_of(file: &Path) -> Case {
    let folder = file.parent().unwrap_or(file);
    // Its answer may be in a folder such as `out/`, next to its own.
    let name =
        |folder: &Path| DataName::of(&folder.file_name().unwrap_or_default().to_string_lossy());
    let outer = folder.parent().filter(|_| name(folder).kind().is_some());
    let siblings = outer.into_iter().flat_map(entries);
    let siblings = siblings.filter(|sibling| name(sibling).pattern == name(folder).pattern);
    let files = siblings.chain([folder.into()]).flat_map(|folder| entries(&folder)).collect();
    let mut cases = pair(&files, outer.unwrap_or(folder)).cases.into_iter();
    let found =
        cases.find(|case| case.answers.iter().chain([&case.input]).any(|part| part == file));
    found.unwrap_or(Case {
        name: with_slashes(file, folder),
        input: file.into(),
        answers: Vec::new(),
    })
}

/// Whether `file` is in a folder that a problem package uses for its own generators or validators.
fn is_tool_input(file: &Path, folder: &Path) -> bool {
    let mut outer = file.ancestors().skip(1).take_while(|&outer| outer != folder);
    outer.any(|outer| match outer.file_name().and_then(|name| name.to_str()) {
        Some("gen") => ["in", "info.toml"].iter().any(|name| outer.with_file_name(name).exists()),
        Some(name) => TOOL_FOLDERS.contains(&name),
        None => false,
    })
}

/// Skips hidden files, and links that lead back to an outer folder.
fn files_under(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let is_visible = |path: &Path| {
        path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    };
    let mut files = BTreeSet::new();
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| is_visible(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => drop(files.insert(entry.into_path())),
            Err(error) if error.loop_ancestor().is_some() => {}
            // A broken link is an error only if it is a case.
            Err(error) if error.path().is_some_and(|path| !path.exists()) => {
                files.extend(error.path().filter(|path| is_visible(path)).map(Path::to_owned));
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(files)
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
                Comparison::Lines.difference(&answer, &decode(fs::read(other)?)).is_none(),
                "{} and {} are different answers to the same input: remove one of them",
                display_path(first),
                display_path(other)
            );
        }
        Ok(Some(answer))
    }
}
