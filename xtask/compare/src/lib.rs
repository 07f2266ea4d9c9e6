//! Compares an output with its answer, and shows where they differ.
//!
//! This is a crate of its own so that it alone is optimised in a debug build of the tools.

mod numbers;
mod table;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter;

use numbers::{is_close, is_integer, is_nan_or_inf, is_same_number};
use table::cell;

/// The tolerances that a hint may propose.
const USUAL_TOLERANCES: [f64; 7] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3];

#[derive(Clone, Copy)]
pub enum Comparison {
    /// As on Luogu: ignores spaces and CR at the end of a line, and newlines at the end of the
    /// text.
    Lines,
    /// Ignores the amount of white space. `tolerance` is the allowed absolute or relative error of
    /// a number.
    Tokens { tolerance: Option<f64>, ignore_case: bool },
}

/// An expected line or token and the one found; `None` is the end of the text.
type Pair<'a> = (Option<&'a [u8]>, Option<&'a [u8]>);

/// A reason why an output that passed may still be wrong.
#[derive(Clone)]
pub struct Warning {
    pub text: String,
    pub severity: Severity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    Minor,
    /// The output is probably wrong.
    Serious,
}

/// Equal for two outputs that have the same tokens.
#[derive(Clone, Copy, PartialEq)]
pub struct TokensHash(u64);

impl TokensHash {
    pub fn of(output: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        tokens(output).for_each(|token| token.hash(&mut hasher));
        Self(hasher.finish())
    }
}

impl Comparison {
    pub const EXACT_TOKENS: Self = Self::Tokens { tolerance: None, ignore_case: false };

    /// Returns `None` if the output matches. Otherwise it returns a table of the lines around each
    /// difference.
    pub fn difference(self, answer: &[u8], output: &[u8]) -> Option<String> {
        let matches = trim_end(answer) == trim_end(output)
            || match self {
                Self::Lines => lines(answer).eq(lines(output)),
                Self::Tokens { .. } => {
                    pairs(tokens(answer), tokens(output)).all(|pair| self.accepts(pair))
                }
            };
        (!matches).then(|| table::of(self, answer, output))
    }

    /// The keys that would accept an output that differs only in white space, in letter case or in
    /// real numbers.
    pub fn hint(self, answer: &[u8], output: &[u8]) -> Option<String> {
        let (mut has_case, mut needed) = (false, None);
        for pair in pairs(tokens(answer), tokens(output)).filter(|&pair| !self.accepts(pair)) {
            let (expected, found) = (pair.0?, pair.1?);
            let is_real = expected.iter().chain(found).any(|byte| b".eE".contains(byte));
            if is_same_word(expected, found) {
                has_case = true;
            } else {
                let accepts = |&usual: &f64| is_real && is_close(expected, found, usual);
                needed = needed.max(Some(USUAL_TOLERANCES.iter().position(accepts)?));
            }
        }
        let mut keys: Vec<_> = needed
            .map(|at| format!("`tolerance = {:e}`", USUAL_TOLERANCES[at]))
            .into_iter()
            .collect();
        keys.extend(has_case.then(|| "`ignore_case = true`".into()));
        let keys = if keys.is_empty() { "`tokens = true`".into() } else { keys.join(" and ") };
        Some(format!(
            "{keys} in problem.toml would accept this output; check that the statement allows it"
        ))
    }

    /// For an output that passed: a warning if the tolerance may have accepted a wrong number.
    pub fn warning(self, answer: &[u8], output: &[u8]) -> Option<Warning> {
        let tolerance = self.tolerance()?;
        let warnings = pairs(tokens(answer), tokens(output)).filter_map(|pair| {
            let (expected, found) = (pair.0?, pair.1?);
            let differs =
                || is_close(expected, found, tolerance) && !is_same_number(expected, found);
            let cause = if is_nan_or_inf(found) {
                "it is not a finite number, and the judge's checker may reject it".into()
            } else if expected == found {
                return None;
            } else if tolerance >= 1.0 && differs() {
                format!(
                    "the tolerance is {tolerance:e}; did you mean {:e}?",
                    tolerance.max(10.0).recip()
                )
            } else if is_integer(expected) && is_integer(found) && differs() {
                "the tolerance is relative, and also applies to integers".into()
            } else {
                return None;
            };
            let text = format!(
                "{} was accepted for the answer {}: {cause}",
                cell(found, 0),
                cell(expected, 0)
            );
            let severity = if expected == found { Severity::Minor } else { Severity::Serious };
            Some(Warning { text, severity })
        });
        // A minor warning must not hide a serious one that comes after it.
        let mut warnings = warnings.peekable();
        let minor = warnings.next_if(|warning| warning.severity == Severity::Minor);
        warnings.find(|warning| warning.severity == Severity::Serious).or(minor)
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

/// Replaces the no-break and full-width spaces that an answer from a web page may have. `None` if
/// there are none.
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
