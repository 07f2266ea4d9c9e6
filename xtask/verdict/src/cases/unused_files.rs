//! Warns about files that no case uses, if ignoring them could lead to a wrong verdict.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::name::DataName;
use crate::{ProblemToml, Settings, display_path};

/// The maximum number of files that one warning lists.
const LISTED: usize = 8;

const ARCHIVES: &str = "zip 7z rar tar gz tgz xz bz2 zst";
const PROGRAMS: &str = "rs py cpp cc cxx c java kt pas";
const DOCUMENTS: &str = "h hpp sh exe o pyc md pdf html tex png jpg svg json toml xml yml yaml";
const CHECKERS: &str = "checker check chk spj interactor";
const LIMITS: &str =
    "config.yml config.yaml problem.yaml problem.xml info.toml problem.toml problem.toml.txt";
const DATA_WORDS: &str = "inp sample test data case";

pub fn warnings(files: &BTreeSet<PathBuf>, folder: &Path, settings: &Settings) -> Vec<String> {
    let unused_files = files.iter().filter(|file| !settings.uses(file));
    let unused_files =
        unused_files.filter_map(|file| Some((advice(file, folder)?, display_path(file))));
    let warning = |(advice, files): (String, Vec<String>)| {
        let more = match files.len().saturating_sub(LISTED) {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        format!("{}{more}: {advice}", files.iter().take(LISTED).join(", "))
    };
    unused_files.into_group_map().into_iter().sorted().map(warning).collect()
}

pub fn is_archive(file: &Path) -> bool {
    is_among(file.extension(), ARCHIVES)
}

/// Whether the extension is that of a program, a document or an archive.
pub fn is_not_test_data(file: &Path) -> bool {
    [ARCHIVES, PROGRAMS, DOCUMENTS].iter().any(|list| is_among(file.extension(), list))
}

fn advice(file: &Path, folder: &Path) -> Option<String> {
    let name = file.strip_prefix(folder).ok()?.to_string_lossy();
    let is_data_word = |word: &str| is_among(Some(word.trim_end_matches('s').as_ref()), DATA_WORDS);
    let seems_data = name.contains(|c: char| c.is_ascii_digit())
        || name.split(|c: char| !c.is_alphabetic()).any(is_data_word)
        || DataName::of(&name).kind().is_some();
    let settings = ProblemToml::FILE;
    if is_archive(file) {
        Some("not read: unpack the archive to run its cases".into())
    } else if is_among(file.file_name(), LIMITS) {
        Some(format!("not read: limits come from the problem's own {settings}"))
    } else if name.starts_with("output_validator") {
        Some("not run: Kattis validators are not supported; use a testlib `checker`".into())
    } else if is_among(file.extension(), PROGRAMS) {
        is_among(file.file_stem(), CHECKERS).then(|| {
            format!("not run: put it next to the problem's {settings}, and set `checker` or `interactor` there")
        })
    } else {
        (seems_data && !is_among(file.extension(), DOCUMENTS)).then(|| {
            "not used: it has no matching input, or its name is not like X.in or X.out".into()
        })
    }
}

fn is_among(word: Option<&OsStr>, list: &str) -> bool {
    word.is_some_and(|word| list.split(' ').any(|known| word.eq_ignore_ascii_case(known)))
}
