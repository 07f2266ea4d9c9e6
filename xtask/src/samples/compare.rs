//! Where an output first departs from its answer.

use std::fmt::{self, Display};
use std::iter::zip;

/// Bytes shown on each side of a difference.
const CONTEXT: usize = 30;

#[derive(Clone, Copy)]
pub enum Comparison {
    /// Byte for byte.
    #[allow(dead_code, reason = "only `cargo test` is this strict")]
    Exact,
    /// As Luogu does: spaces and CR at line ends, and final newlines, do not count.
    Luogu,
}

/// Displays as a two-line diff, with spaces and control characters made visible.
pub struct Difference {
    line: usize,
    column: usize,
    expected: String,
    found: String,
}

impl Comparison {
    pub fn difference(self, answer: &[u8], output: &[u8]) -> Option<Difference> {
        if answer == output {
            return None;
        }
        match self {
            Self::Exact => {
                let is_end = |byte: &u8| *byte == b'\n';
                let lines = |text| <[u8]>::split_inclusive(text, is_end);
                first_difference(lines(answer), lines(output))
            }
            Self::Luogu => first_difference(trimmed_lines(answer), trimmed_lines(output)),
        }
    }
}

pub fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = trim_end(text).split_inclusive(|&byte| byte == b'\n');
    lines.map(trim_end)
}

fn trim_end(text: &[u8]) -> &[u8] {
    let last = text.iter().rposition(|byte| !b" \r\n".contains(byte));
    &text[..last.map_or(0, |last| last + 1)]
}

fn first_difference<'a>(
    mut answer: impl Iterator<Item = &'a [u8]>,
    mut output: impl Iterator<Item = &'a [u8]>,
) -> Option<Difference> {
    let pairs = (1..).map(|line| (line, answer.next(), output.next()));
    let (line, expected, found) = pairs
        .take_while(|(_, expected, found)| expected.is_some() || found.is_some())
        .find(|(_, expected, found)| expected != found)?;
    let (left, right) = (expected.unwrap_or_default(), found.unwrap_or_default());
    let at = zip(left, right).take_while(|(a, b)| a == b).count();
    let start = char_start(left, at);
    Some(Difference {
        line,
        column: String::from_utf8_lossy(&left[..start]).chars().count() + 1,
        expected: excerpt(expected, at),
        found: excerpt(found, at),
    })
}

fn excerpt(line: Option<&[u8]>, at: usize) -> String {
    let line = match line {
        None => return "(end of output)".into(),
        Some([]) => return "(empty line)".into(),
        Some(line) => line,
    };
    let start = char_start(line, at.saturating_sub(CONTEXT));
    let end = char_start(line, line.len().min(at + CONTEXT));
    let mut text = String::from(if start > 0 { "…" } else { "" });
    for chunk in line[start..end].utf8_chunks() {
        text += &chunk.valid().escape_debug().to_string().replace(' ', "·");
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text + if end < line.len() { "…" } else { "" }
}

/// Moves `at` back to the start of its UTF-8 character.
fn char_start(line: &[u8], at: usize) -> usize {
    let is_start = |&i: &usize| line.get(i).is_none_or(|byte| byte & 0xC0 != 0x80);
    (at.saturating_sub(3)..=at).rfind(is_start).unwrap_or(at)
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "line {}, column {}", self.line, self.column)?;
        writeln!(f, "- expected: {}", self.expected)?;
        write!(f, "+ found:    {}", self.found)
    }
}
