//! A verdict, with the details that help to debug it.

use std::fmt::{self, Display};
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use compare::{Comparison, TokensHash, Warning};
use fs_err as fs;
use itertools::Itertools;

use crate::runner::Run;
use crate::{Bytes, Level, Message, Panic};

/// How much of an input or an output is kept.
const KEPT: Bytes = Bytes(256 << 10);

/// The lines of a screen that the reason and the input share.
const SCREEN: usize = 18;
/// A text that does not fit keeps this many lines.
const FEW_LINES: usize = 3;
const STDERR_LINES: usize = 40;
const LINE_CHARS: usize = 200;

/// Rust's advice after a panic. It is not shown, because a program does not get that variable here.
pub(crate) const BACKTRACE_NOTE: &str = "note: run with `RUST_BACKTRACE=1`";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    /// Ran to its end, for a problem with `compare = false`.
    NotCompared,
    /// Ran to its end, on an input that lacks its answer.
    NoAnswer,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    OutputLimit,
    CompileError,
}

#[derive(Clone)]
pub struct Report {
    pub verdict: Verdict,
    pub run: Run,
    pub warning: Option<Warning>,
    /// A hash of the output, for a case that passed with `compare = false`.
    pub tokens: Option<TokensHash>,
    pub(crate) reason: String,
    pub(crate) input: Excerpt,
    pub(crate) output: Excerpt,
    /// The answer, kept only if the reason is a table of differences.
    pub(crate) answer: Option<Excerpt>,
    pub(crate) dialogue: Option<String>,
}

/// A verdict, and the lines that explain it.
pub(crate) struct CheckResult {
    pub verdict: Verdict,
    pub reason: String,
    pub warning: Option<Warning>,
}

/// The start of a file.
#[derive(Clone)]
pub struct Excerpt {
    text: String,
    is_whole: bool,
}

impl CheckResult {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, reason: reason.into(), warning: None }
    }
}

impl Verdict {
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Accepted | Self::NotCompared)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::NotCompared => "ran",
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
    /// Whether the details show the output next to an answer that it does not match.
    pub fn differs_from_answer(&self) -> bool {
        self.answer.is_some()
    }

    /// Whether the reason for the verdict includes a `help:` line.
    pub fn has_help(&self) -> bool {
        self.reason.contains(&format!("\n{}", Message::new(Level::Help, "")))
    }

    /// The indented lines under the verdict, each with a line break before it. With `verbose`, it
    /// shows everything that was recorded, even for a case that passed.
    pub fn details(&self, verbose: bool) -> String {
        let shows_all = verbose || !self.verdict.is_pass() || self.differs_from_answer();
        let room = (!verbose).then(|| SCREEN.saturating_sub(self.reason.lines().count()));
        let mut text = self.reason.clone();
        if shows_all {
            text += &self.input.section("input", room);
        }
        if shows_all || self.verdict == Verdict::NotCompared {
            text += &match (&self.dialogue, &self.answer) {
                (Some(dialogue), _) => section("dialogue", dialogue),
                (_, Some(answer)) if verbose => {
                    self.output.section("output", None) + &answer.section("answer", None)
                }
                (_, Some(_)) => String::new(),
                (_, None) => self.output.section("output", room),
            };
        }
        if shows_all {
            text += &stderr_sections(&self.run.stderr, verbose);
        }
        indented(&text)
    }

    /// Like [`Self::details`], but it compares the output with that of another run.
    pub fn difference_from(&self, expected: &Self) -> String {
        let [expected, found] = [expected, self].map(|report| report.output.text.as_bytes());
        indented(&Comparison::EXACT_TOKENS.difference(expected, found).unwrap_or_default())
    }
}

fn indented(text: &str) -> String {
    text.lines().filter(|line| !line.is_empty()).map(|line| format!("\n    {line}")).collect()
}

impl Excerpt {
    pub fn of(path: &Path) -> Result<Self> {
        Self::read(fs::File::open(path)?)
    }

    pub(crate) fn read(source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(KEPT.0).read_to_end(&mut bytes)?;
        let is_whole = Bytes(bytes.len() as u64) < KEPT;
        Ok(Self { text: String::from_utf8_lossy(&bytes).into_owned(), is_whole })
    }

    /// The text under a title, or its start if it does not fit a screen.
    pub fn brief(&self, title: &str) -> String {
        self.section(title, Some(SCREEN))
    }

    /// `room` is the maximum number of lines.
    fn section(&self, title: &str, room: Option<usize>) -> String {
        let mut lines = self.text.lines().collect_vec();
        let is_long = room.is_some_and(|room| lines.len() > room.max(FEW_LINES + 1));
        if is_long {
            lines.truncate(FEW_LINES);
        }
        lines.extend((is_long || !self.is_whole).then_some("…"));
        let remark = if self.text.contains("\r\n") { " (with CRLF line ends)" } else { "" };
        block(&format!("{title}{remark}"), &lines, room.is_none())
    }
}

/// For a backtrace, it shows only the frames in the user's code.
fn stderr_sections(stderr: &str, verbose: bool) -> String {
    let show = |title: &str, text: &str| {
        if verbose {
            block(title, &lines_to_show(text.trim_matches('\n')).collect_vec(), true)
        } else {
            section(title, text)
        }
    };
    let Some(Panic { before, frames, .. }) = Panic::of(stderr) else {
        return show("stderr", stderr);
    };
    let frames = frames.iter().map(|frame| format!("{} at {}", frame.function, frame.place));
    show("stderr", before) + &show("backtrace", &frames.format("\n").to_string())
}

/// `text` under a title, or nothing if it is empty. A long one keeps its start and its end.
pub(crate) fn section(title: &str, text: &str) -> String {
    let mut lines = lines_to_show(text).filter(|line| !line.is_empty()).collect_vec();
    if lines.len() > STDERR_LINES {
        let middle = STDERR_LINES / 2..lines.len() - STDERR_LINES / 2;
        lines.splice(middle, ["… lines omitted; use `judge --verbose` to see more …"]);
    }
    block(title, &lines, false)
}

fn lines_to_show(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with(BACKTRACE_NOTE))
}

fn block(title: &str, lines: &[&str], keeps_long_lines: bool) -> String {
    let shorten = |line: &&str| {
        let most = if keeps_long_lines { usize::MAX } else { LINE_CHARS };
        let start: String = line.chars().take(most).collect();
        let cut = if start.len() < line.len() { "…" } else { "" };
        start.replace('\r', "\\r").replace(char::is_control, " ") + cut
    };
    match &lines.iter().map(shorten).collect_vec()[..] {
        [] => String::new(),
        [line] => format!("\n{title}: {line}"),
        lines => format!("\n{title}:\n  {}", lines.join("\n  ")),
    }
}
