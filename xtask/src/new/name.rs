//! Names that work for a binary and for a folder, on every platform.

use std::fmt::{self, Display};

use anyhow::{Result, bail};
use itertools::Itertools;

const MAX_LENGTH: usize = 64;

/// Cargo's own folders, this workspace's other binaries, and Windows devices.
const RESERVED: &str = "build deps examples incremental grid-solvers xtask con prn aux nul";

#[derive(Clone)]
pub struct ProblemName(String);

impl ProblemName {
    pub fn parse(text: &str) -> Result<Self> {
        match fault(text) {
            None => Ok(Self(text.into())),
            Some(fault) => bail!("{text:?} {fault}: try `cargo xtask new {}`", suggestion(text)),
        }
    }

    /// A valid name, from the first of `texts` that has an ASCII letter or digit.
    pub fn derive<'a>(mut texts: impl Iterator<Item = &'a str>) -> Self {
        let text = texts.find(|text| text.contains(|c: char| c.is_ascii_alphanumeric()));
        Self(slug(text.unwrap_or("")))
    }

    pub fn numbered(&self, number: usize) -> Self {
        let suffix = format!("-{number}");
        Self(format!("{self:.0$}{suffix}", MAX_LENGTH - suffix.len()))
    }
}

impl Display for ProblemName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

fn fault(text: &str) -> Option<&'static str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let plain = text.to_ascii_lowercase().replace('_', "-");
    let is_port = matches!(plain.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    if text.contains(['/', '\\']) {
        Some("is a path, not a name")
    } else if !text.chars().all(is_allowed) || !text.starts_with(char::is_alphanumeric) {
        Some("must be ASCII letters, digits, - and _, and start with a letter or a digit")
    } else if text.len() > MAX_LENGTH {
        Some("is too long")
    } else if is_port || RESERVED.split(' ').contains(&&*plain) {
        Some("is reserved")
    } else {
        None
    }
}

fn suggestion(text: &str) -> String {
    let file = text.split(['/', '\\']).rfind(|part| !part.is_empty());
    slug(&file.unwrap_or("").trim_end_matches(".rs").replace('_', "-"))
}

fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut name = words
        .map(|word| word.trim_matches('_'))
        .filter(|word| !word.is_empty())
        .join("-")
        .to_lowercase();
    name.truncate(MAX_LENGTH);
    match fault(&name) {
        None => name,
        Some(_) if name.is_empty() => "problem".into(),
        Some(_) => name + "-problem",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_name_gets_its_cause_and_a_suggestion() {
        let names = [
            ("../up", "is a path", "up"),
            ("src/bin/a.rs", "is a path", "a"),
            ("A+B.rs", "must be ASCII", "a-b"),
            ("题", "must be ASCII", "problem"),
            ("COM1", "is reserved", "com1-problem"),
            ("grid_solvers", "is reserved", "grid-solvers-problem"),
            (&"x".repeat(65), "is too long", &"x".repeat(64)),
        ];
        for (name, cause, suggestion) in names {
            let error = ProblemName::parse(name).err().unwrap().to_string();
            assert!(
                error.contains(cause) && error.ends_with(&format!("new {suggestion}`")),
                "{error}"
            );
        }
    }

    #[test]
    fn a_derived_name_is_valid() {
        let derive = |texts: &[&str]| ProblemName::derive(texts.iter().copied()).to_string();
        assert_eq!(derive(&["", "../A. Sum"]), "a-sum");
        assert_eq!(derive(&["题", "con"]), "con-problem");
        assert_eq!(derive(&["题"]), "problem");
        assert_eq!(ProblemName("x".repeat(64)).numbered(12).to_string(), "x".repeat(61) + "-12");
    }
}
