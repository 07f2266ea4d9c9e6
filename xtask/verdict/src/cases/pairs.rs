//! Matches each input with its answers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::name::{DataName, FileKind, strip_extension};
use super::unused_files::is_not_test_data;
use crate::{Case, escape_controls};

pub struct Pairs {
    /// In natural order.
    pub cases: Vec<Case>,
    /// An answer without an input, and next to it an input without an answer.
    pub mismatch: Option<[PathBuf; 2]>,
}

struct DataFile<'a> {
    path: &'a Path,
    name: DataName,
}

pub fn pair(paths: &BTreeSet<PathBuf>, folder: &Path) -> Pairs {
    let data = paths.iter().filter(|path| !is_not_test_data(path));
    let files = data.map(|path| DataFile::new(path, folder, paths));
    let groups = files.into_group_map_by(|file| file.name.pattern.clone());

    let mut cases = Vec::new();
    let mut unpaired = Vec::new();
    for (_, group) in groups.iter().sorted_by_key(|(pattern, _)| *pattern) {
        let (inputs, others): (Vec<_>, Vec<_>) = group.iter().partition(|file| {
            group.iter().any(|answer| file.name.distance(&answer.name).is_some())
        });
        let mut used = Vec::new();
        for input in inputs {
            let answers = input.nearest(&others);
            used.extend(answers.clone());
            cases.push(input.case(folder, answers));
        }
        unpaired
            .extend(others.into_iter().filter(|file| !used.iter().any(|path| path == file.path)));
    }
    let unpaired_inputs = unpaired.iter().filter(|file| file.is_clearly_an_input());
    let unpaired_answers =
        unpaired.iter().filter(|file| file.name.kind() == Some(FileKind::Answer));
    cases.extend(unpaired_inputs.clone().map(|input| input.case(folder, Vec::new())));
    let mismatch =
        unpaired_answers.cartesian_product(unpaired_inputs).find(|(a, b)| a.is_beside(b));

    let uses = cases.iter().counts_by(|case| case.name.clone());
    for case in cases.iter_mut().filter(|case| uses[&case.name] > 1) {
        case.name = with_slashes(&case.input, folder);
    }
    cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    Pairs {
        cases,
        mismatch: mismatch.map(|(answer, input)| [answer.path.into(), input.path.into()]),
    }
}

impl<'a> DataFile<'a> {
    fn new(path: &'a Path, folder: &Path, paths: &BTreeSet<PathBuf>) -> Self {
        let mut name = DataName::of(&with_slashes(path, folder));
        // Polygon's inputs are named by a number alone. But next to `01.cpp` or `01.in`, the file
        // `01` is a compiled program.
        let has = |extension| paths.contains(Path::new(&format!("{}.{extension}", path.display())));
        let is_number = path.file_name().is_some_and(|name| is_number(&name.to_string_lossy()));
        let is_test = is_number && !["in", "cpp", "cc", "c", "rs"].into_iter().any(has);
        if name.extension.is_none() && has("a") || name.kind().is_none() && is_test {
            name.extension = Some(FileKind::Input);
        }
        Self { path, name }
    }

    /// `1.in` takes `1.out.txt` only where there is no `1.out`.
    fn nearest(&self, files: &[&DataFile]) -> Vec<PathBuf> {
        let ranked = files.iter().filter_map(|file| {
            let distance = self.name.distance(&file.name)?;
            Some(((distance, file.name.is_txt != self.name.is_txt), file.path))
        });
        ranked.min_set_by_key(|&(rank, _)| rank).into_iter().map(|(_, path)| path.into()).collect()
    }

    /// A file such as `input.viva` is a case only if it has an answer.
    fn is_clearly_an_input(&self) -> bool {
        let has_other_extension = self.path.extension().is_some() && !self.name.is_txt;
        self.name.kind() == Some(FileKind::Input)
            && (self.name.extension.is_some() || !has_other_extension)
    }

    /// `in/` and `out/` count as one folder.
    fn is_beside(&self, other: &Self) -> bool {
        Path::new(&self.name.pattern).parent() == Path::new(&other.name.pattern).parent()
    }

    fn case(&self, folder: &Path, answers: Vec<PathBuf>) -> Case {
        let path = with_slashes(self.path, folder);
        let name = strip_extension(&path, "txt").unwrap_or(&path);
        let name = strip_extension(name, "in").unwrap_or(name).into();
        Case { name, input: self.path.into(), answers }
    }
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn with_slashes(path: &Path, folder: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    escape_controls(&parts.map(|part| part.to_string_lossy()).join("/"))
}
