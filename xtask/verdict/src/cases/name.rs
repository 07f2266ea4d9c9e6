//! The naming rule for test data: an answer's path is its input's path, with the word for "input"
//! changed to a word for "answer".
//!
//! ```text
//! 1.in      in_1.txt      input/input00.txt      in/x.in
//! 1.ans     out_1.txt     output/output00.txt    out/x.out
//! ```

use std::iter::zip;

const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_WORDS: [&str; 7] =
    ["out", "output", "outputs", "ans", "answer", "answers", "expected"];

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Input,
    Answer,
}

/// A path, split at those words.
pub struct DataName {
    /// The path without the words, and without `.txt`. An input and its answer have the same one.
    pub pattern: String,
    /// The words before the extension, in lower case.
    words: Vec<(String, FileKind)>,
    /// The kind that the extension indicates, as in `.in`.
    pub extension: Option<FileKind>,
    pub is_txt: bool,
}

impl DataName {
    /// `path` has `/` between its parts.
    pub fn of(path: &str) -> Self {
        let plain = strip_extension(path, "txt");
        let is_txt = plain.is_some();
        let (stem, extension) = split_extension(plain.unwrap_or(path));
        let mut name = Self { pattern: String::new(), words: Vec::new(), extension, is_txt };
        for word in words(&stem) {
            let kind = kind_of(word);
            name.pattern += if kind.is_some() { "*" } else { word };
            name.words.extend(kind.map(|kind| (word.to_lowercase(), kind)));
        }
        name
    }

    /// The kind that the extension or the last word indicates.
    pub fn kind(&self) -> Option<FileKind> {
        self.extension.or(self.words.last().map(|&(_, kind)| kind))
    }

    /// If `answer` fits this input, how many words before the extension have changed.
    pub fn distance(&self, answer: &Self) -> Option<usize> {
        let changes: Vec<_> = zip(&self.words, &answer.words).filter(|(a, b)| a != b).collect();
        let only_to_answers =
            changes.iter().all(|(a, b)| (a.1, b.1) == (FileKind::Input, FileKind::Answer));
        let has_changed = match (self.extension, answer.extension) {
            (Some(FileKind::Answer), _) => false,
            (Some(FileKind::Input), Some(FileKind::Answer)) => true,
            _ => !changes.is_empty(),
        };
        (self.pattern == answer.pattern && only_to_answers && has_changed).then_some(changes.len())
    }
}

pub fn strip_extension<'a>(path: &'a str, extension: &str) -> Option<&'a str> {
    let (stem, found) = path.rsplit_once('.')?;
    found.eq_ignore_ascii_case(extension).then_some(stem)
}

/// Polygon's `X.a` and the older USACO's `I.X` and `O.X` count as extensions too.
fn split_extension(path: &str) -> (String, Option<FileKind>) {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let (stem, kind) = match (stem, extension) {
        _ if kind_of(extension).is_some() => (stem.into(), kind_of(extension)),
        ("I", rest) if !rest.is_empty() => (format!("I.{rest}"), Some(FileKind::Input)),
        ("O", rest) if !rest.is_empty() => (format!("I.{rest}"), Some(FileKind::Answer)),
        (_, "a" | "A") => (stem.into(), Some(FileKind::Answer)),
        _ => (file.to_owned(), None),
    };
    (format!("{folder}{stem}"), kind)
}

fn kind_of(word: &str) -> Option<FileKind> {
    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    let input = is_among(&INPUT_WORDS).then_some(FileKind::Input);
    input.or(is_among(&ANSWER_WORDS).then_some(FileKind::Answer))
}

/// Runs of letters, and what lies between them. `testInput1` gives `test`, `Input` and `1`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let belong_together = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    text.as_bytes().chunk_by(belong_together).flat_map(str::from_utf8)
}
