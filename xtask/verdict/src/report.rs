//! A verdict, and enough to debug it with.

use std::fmt::{self, Display};
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use compare::Doubt;
use fs_err as fs;
use itertools::Itertools;

use crate::Panic;
use crate::runner::Run;

/// An input or an output is short within both of these.
const SHORT_BYTES: usize = 1000;
const SHORT_LINES: usize = 30;

/// How much of the end of stderr or of a dialogue is shown.
const LAST_LINES: usize = 10;
const LINE_CHARS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    /// Ran to its end, for a problem with `compare = false`.
    Unchecked,
    /// Ran to its end, on an input that lacks its answer.
    NoAnswer,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    OutputLimit,
    CompileError,
}

pub struct Report {
    pub verdict: Verdict,
    pub run: Run,
    pub doubt: Option<Doubt>,
    pub(crate) reason: String,
    pub(crate) input: Excerpt,
    pub(crate) output: Excerpt,
    pub(crate) dialogue: Option<String>,
}

/// A verdict, and the lines that explain it.
pub(crate) struct Ruling {
    pub verdict: Verdict,
    pub reason: String,
    pub doubt: Option<Doubt>,
}

/// The start of a file.
pub struct Excerpt {
    text: String,
    is_whole: bool,
}

impl Ruling {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, reason: reason.into(), doubt: None }
    }
}

impl Verdict {
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Accepted | Self::Unchecked)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::Unchecked => "ran",
            Self::NoAnswer => "???",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RuntimeError => "RE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
        })
    }
}

impl Report {
    /// What goes under the verdict: each line indented, with a line break before it.
    /// `verbose` shows all that a failure would, and the start of long files too.
    pub fn details(&self, verbose: bool) -> String {
        let shows_all = verbose || !self.verdict.is_pass();
        let mut text = self.reason.clone();
        if shows_all {
            text += &self.input.section("input", verbose);
        }
        if shows_all || self.verdict == Verdict::Unchecked {
            text += &match &self.dialogue {
                Some(dialogue) => section("dialogue", dialogue),
                None => self.output.section("output", verbose || self.verdict == Verdict::NoAnswer),
            };
        }
        if shows_all {
            text += &stderr_sections(&self.run.end_of_stderr);
        }
        let lines = text.lines().filter(|line| !line.is_empty());
        lines.map(|line| format!("\n    {line}")).collect()
    }
}

impl Excerpt {
    pub fn of(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(SHORT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let is_whole = bytes.len() <= SHORT_BYTES && text.lines().count() <= SHORT_LINES;
        Ok(Self { text, is_whole })
    }

    /// The text under a title. A long one is left out, unless `verbose` asks for its start.
    pub fn section(&self, title: &str, verbose: bool) -> String {
        match (self.is_whole, verbose) {
            (true, _) => block(title, self.text.lines()),
            (false, true) => block(title, self.text.lines().take(SHORT_LINES).chain(["…"])),
            (false, false) => String::new(),
        }
    }
}

/// The end of stderr. Of a backtrace, it shows the frames in the user's code.
fn stderr_sections(stderr: &str) -> String {
    let Some(Panic { before, frames, .. }) = Panic::of(stderr) else {
        return section("stderr", stderr);
    };
    let frames = frames.iter().map(|frame| format!("{} at {}", frame.function, frame.place));
    let frames = frames.take(SHORT_LINES).collect_vec();
    section("stderr", before) + &block("backtrace", frames.iter().map(String::as_str))
}

/// The last lines of `text` under a title, or nothing if there are none.
pub(crate) fn section(title: &str, text: &str) -> String {
    block(title, text.lines().filter(|line| !line.is_empty()).tail(LAST_LINES))
}

fn block<'a>(title: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let printable = |line: &str| {
        let start: String = line.chars().take(LINE_CHARS).collect();
        let cut = if start.len() < line.len() { "…" } else { "" };
        start.replace(char::is_control, " ") + cut
    };
    match &lines.map(printable).collect_vec()[..] {
        [] => String::new(),
        [line] => format!("\n{title}: {line}"),
        lines => format!("\n{title}:\n  {}", lines.join("\n  ")),
    }
}
