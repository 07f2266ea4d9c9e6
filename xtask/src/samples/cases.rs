//! Finds the inputs of a folder and pairs them with their answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use fs_err as fs;

use super::compare::trimmed_lines;

pub struct Case {
    pub name: String,
    pub input: PathBuf,
    answers: Vec<PathBuf>,
}

/// `X.in` with `X.out` or `X.ans`, and `I.X` with `O.X`, in natural order.
pub fn cases(folder: &Path) -> Result<Vec<Case>> {
    let mut inputs = Vec::new();
    let mut answers: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let file = file.into_owned();
        let Some((stem, extension)) = file.rsplit_once('.') else {
            continue;
        };
        match (stem, extension.to_ascii_lowercase().as_str()) {
            _ if file.starts_with('.') || path.is_dir() => {}
            (_, "in") => inputs.push((stem.to_owned(), path)),
            (_, "out" | "ans") => answers.entry(stem.to_owned()).or_default().push(path),
            ("I", _) => inputs.push((file, path)),
            ("O", _) => (answers.entry(format!("I.{extension}")).or_default()).push(path),
            _ => {}
        }
    }
    inputs.sort_by(|(a, _), (b, _)| alphanumeric_sort::compare_str(a, b));
    let cases = inputs.into_iter().map(|(name, input)| Case {
        answers: answers.remove(&name).unwrap_or_default(),
        name,
        input,
    });
    let cases = cases.collect();
    for stray in answers.values().flatten() {
        eprintln!("warning: {} has no input beside it", stray.display());
    }
    Ok(cases)
}

impl Case {
    /// The answer as a program should print it: UTF-8, no trailing spaces, one LF after each line.
    pub fn answer(&self) -> Result<Vec<u8>> {
        let Some((first, others)) = self.answers.split_first() else {
            bail!(
                "{} has no answer: add the .out or .ans file (O.X for I.X)",
                self.input.display()
            );
        };
        let answer = read_answer(first)?;
        for other in others {
            ensure!(
                read_answer(other)? == answer,
                "{} and {} are different answers to one input: remove one",
                first.display(),
                other.display()
            );
        }
        Ok(answer)
    }
}

fn read_answer(path: &Path) -> Result<Vec<u8>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into_bytes()
    };
    let bytes = fs::read(path)?;
    let text = match bytes.as_slice() {
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest.to_vec(),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => bytes,
    };
    let mut answer = Vec::with_capacity(text.len() + 1);
    for line in trimmed_lines(&text) {
        answer.extend_from_slice(line);
        answer.push(b'\n');
    }
    Ok(answer)
}
