//! Where an output first departs from its answer.
//!
//! This is a crate of its own so that it alone is optimised in a debug build of the tools.

mod numbers;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::iter::{self, zip};

use numbers::{is_close, is_integer, is_no_number, is_same_number};

/// Bytes shown on each side of a difference.
const CONTEXT: usize = 30;

/// The tolerances that a hint may propose.
const USUAL_TOLERANCES: [f64; 4] = [1e-9, 1e-6, 1e-4, 1e-3];

#[derive(Clone, Copy)]
pub enum Comparison {
    /// As Luogu does: spaces and CR at line ends, and final newlines, do not count.
    Lines,
    /// White space only separates. `tolerance` is the absolute or relative error of a number.
    Tokens { tolerance: Option<f64>, ignore_case: bool },
}

/// Displays as a two-line diff, with spaces and control characters made visible.
pub struct Difference {
    line: usize,
    column: usize,
    expected: String,
    found: String,
}

/// An expected line or token and the one found; `None` is the end of the text.
type Pair<'a> = (Option<&'a [u8]>, Option<&'a [u8]>);

/// Why a pass may not be deserved.
pub struct Doubt {
    pub text: String,
    /// Whether the output is likely to be wrong.
    pub is_grave: bool,
}

impl Comparison {
    pub fn difference(self, answer: &[u8], output: &[u8]) -> Option<Difference> {
        let (line, before, pair) = match self {
            _ if trim_end(answer) == trim_end(output) => return None,
            Self::Lines => {
                let (line, pair) =
                    pairs(lines(answer), lines(output)).enumerate().find(|(_, (a, b))| a != b)?;
                let text = pair.0.unwrap_or_default();
                (line, &text[..char_start(text, common_start(pair))], pair)
            }
            Self::Tokens { .. } => {
                let pair =
                    pairs(tokens(answer), tokens(output)).find(|&pair| !self.accepts(pair))?;
                let start = |token: &[u8]| token.as_ptr().addr() - output.as_ptr().addr();
                let before = &output[..pair.1.map_or(trim_end(output).len(), start)];
                let (line, text) = before.split(|&byte| byte == b'\n').enumerate().last()?;
                (line, text, pair)
            }
        };
        Some(Difference {
            line: line + 1,
            column: String::from_utf8_lossy(before).chars().count() + 1,
            expected: excerpt(pair.0, common_start(pair)),
            found: excerpt(pair.1, common_start(pair)),
        })
    }

    /// The keys that would accept an output that differs only in white space, in letter case or in
    /// real numbers.
    pub fn hint(self, answer: &[u8], output: &[u8]) -> Option<String> {
        let tolerance = self.tolerance();
        let (mut has_case, mut needed) = (false, None);
        for pair in pairs(tokens(answer), tokens(output)).filter(|&pair| !self.accepts(pair)) {
            let (expected, found) = (pair.0?, pair.1?);
            let is_real = tolerance.is_none()
                && expected.iter().chain(found).any(|byte| b".eE".contains(byte));
            if is_same_word(expected, found) {
                has_case = true;
            } else {
                let accepts = |&usual: &f64| is_real && is_close(expected, found, usual);
                needed = needed.max(Some(USUAL_TOLERANCES.iter().position(accepts)?));
            }
        }
        let mut keys =
            Vec::from_iter(needed.map(|at| format!("`tolerance = {:e}`", USUAL_TOLERANCES[at])));
        keys.extend(has_case.then(|| "`ignore_case = true`".into()));
        let keys = if keys.is_empty() { "`tokens = true`".into() } else { keys.join(" and ") };
        Some(format!("{keys} in problem.toml would accept it, if the statement does"))
    }

    /// For an output that passes: why the tolerance may have let a wrong one through.
    pub fn doubt(self, answer: &[u8], output: &[u8]) -> Option<Doubt> {
        let tolerance = self.tolerance()?;
        pairs(tokens(answer), tokens(output)).find_map(|pair| {
            let (expected, found) = (pair.0?, pair.1?);
            let differs =
                || is_close(expected, found, tolerance) && !is_same_number(expected, found);
            let cause = if is_no_number(found) {
                "it is no number, and a judge's checker may refuse it".into()
            } else if expected == found {
                return None;
            } else if tolerance >= 1.0 && differs() {
                format!(
                    "the tolerance is {tolerance:e}; was {:e} meant?",
                    tolerance.max(10.0).recip()
                )
            } else if is_integer(expected) && is_integer(found) && differs() {
                "the tolerance is relative, and holds for integers too".into()
            } else {
                return None;
            };
            let text = format!("{} passed for {}: {cause}", excerpt(pair.1, 0), excerpt(pair.0, 0));
            Some(Doubt { text, is_grave: expected != found })
        })
    }

    fn tolerance(self) -> Option<f64> {
        match self {
            Self::Lines => None,
            Self::Tokens { tolerance, .. } => tolerance,
        }
    }

    fn accepts(self, pair: Pair) -> bool {
        match (self, pair) {
            (_, (expected, found)) if expected == found => true,
            (Self::Tokens { tolerance, ignore_case }, (Some(expected), Some(found))) => {
                tolerance.is_some_and(|tolerance| is_close(expected, found, tolerance))
                    || ignore_case && is_same_word(expected, found)
            }
            _ => false,
        }
    }
}

/// An answer that was pasted from a page, with plain spaces for its no-break and wide ones.
/// `None` if it has no such space.
pub fn with_plain_spaces(answer: &[u8]) -> Option<Vec<u8>> {
    let is_odd_space = |char: char| !char.is_ascii() && char.is_whitespace();
    let text = str::from_utf8(answer).ok().filter(|text| !text.is_ascii())?;
    text.contains(is_odd_space).then(|| text.replace(is_odd_space, " ").into())
}

fn is_same_word(a: &[u8], b: &[u8]) -> bool {
    let lower = |word| str::from_utf8(word).map(str::to_lowercase);
    a.eq_ignore_ascii_case(b) || lower(a).is_ok_and(|a| Ok(a) == lower(b))
}

fn pairs<'a, I: Iterator<Item = &'a [u8]>>(
    mut answer: I,
    mut output: I,
) -> impl Iterator<Item = Pair<'a>> {
    iter::from_fn(move || Some((answer.next(), output.next())).filter(|&pair| pair != (None, None)))
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = trim_end(text).split_inclusive(|&byte| byte == b'\n');
    lines.map(trim_end)
}

fn trim_end(text: &[u8]) -> &[u8] {
    let last = text.iter().rposition(|byte| !matches!(byte, b' ' | b'\r' | b'\n'));
    &text[..last.map_or(0, |last| last + 1)]
}

fn common_start((expected, found): Pair) -> usize {
    let bytes = zip(expected.unwrap_or_default(), found.unwrap_or_default());
    bytes.take_while(|(a, b)| a == b).count()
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
