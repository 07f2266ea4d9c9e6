//! All output of the commands. Colour is used on a terminal, unless `NO_COLOR` is set.

pub mod progress;

use std::collections::BTreeSet;
use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Error, Result, ensure};
use itertools::Itertools;
use verdict::{Check, Level, Message, Report, Settings, Verdict, escape_controls};

use crate::gate::{Fault, Finding};

/// Where verdicts go. A command whose stdout is a file, or a solution's own, uses stderr.
#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub const NOT_COMPARED: &str = "The output was not compared, because `compare = false` is set.";

pub const SEVERAL_ANSWERS: &str =
    "if several answers are correct, set `compare = false` or a `checker` in problem.toml";

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// Prints a line. Unlike `println!`, it returns an error if the write fails.
pub fn stdout_line(text: impl Display) -> Result<()> {
    let _line = progress::erase();
    writeln!(anstream::stdout(), "{text}").context("cannot write to stdout")
}

/// A whole file on stdout, byte for byte. A reader may close the pipe early.
pub fn file(text: &str) -> Result<()> {
    let _line = progress::erase();
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// Prints to stderr. The text may come from the user, so control characters are escaped.
pub fn stderr_line(text: impl Display) {
    let _line = progress::erase();
    let _ = writeln!(io::stderr(), "{}", escaped(&text.to_string()));
}

/// Prints to stderr, unless details are turned off.
pub fn detail(text: impl Display) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        stderr_line(text);
    }
}

/// Turns off details, warnings and notes if stderr is a file or a pipe.
pub fn show_details_only_on_a_terminal() {
    IS_QUIET.store(!io::stderr().is_terminal(), Ordering::Relaxed);
}

fn escaped(text: &str) -> String {
    text.lines().map(|line| escape_controls(&line.replace('\t', "    "))).join("\n")
}

pub fn error(error: Error) {
    stderr_line(Message::new(Level::Error, format_args!("{error:#}")));
}

pub fn warning(text: impl Display) {
    detail(Message::new(Level::Warning, text));
}

/// Prints only this process's first warning about `topic`.
pub fn warning_once(topic: &str, text: impl Display) {
    static TOPICS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if TOPICS.lock().is_ok_and(|mut topics| topics.insert(topic.into())) {
        warning(text);
    }
}

pub fn note(text: impl Display) {
    detail(Message::new(Level::Note, text));
}

/// Prints advice on stdout, so that it appears next to the verdicts.
pub fn help(text: impl Display) -> Result<()> {
    stdout_line(Message::new(Level::Help, text))
}

fn supports_control_codes(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && env::var_os("TERM") != Some("dumb".into())
}

/// Clears the screen. If stdout is not a terminal, it prints an empty line instead.
pub fn clear() {
    let _ = if supports_control_codes(io::stdout()) {
        // `NO_COLOR` does not apply to this code.
        write!(AutoStream::always(io::stdout()), "\x1B[H\x1B[2J")
    } else {
        writeln!(io::stdout())
    };
}

/// The first line of a screen.
pub fn heading(name: &str, settings: Option<&Settings>) -> Result<()> {
    clear();
    let (bold, name) = (Style::new().bold(), escape_controls(name));
    let details = settings.into_iter().flat_map(|it| [&it.title, &it.url]).flatten();
    let details = details.map(|text| format!("  {}", escape_controls(text))).join("");
    stdout_line(format!("{bold}{name}{bold:#}{details}"))
}

/// The last line of a screen.
pub fn status(colour: AnsiColor, text: &str) -> Result<()> {
    let style = colour.on_default().bold();
    stdout_line(format!("{style}{}{style:#}", escape_controls(text)))
}

/// One case: its verdict, time and memory, and under them what explains a failure.
pub fn row(name: &str, report: &Report, verbose: bool) -> Result<()> {
    let verdict = coloured(report.verdict, 3);
    let time = report.run.time.as_millis();
    let memory = report.run.peak_memory.map(|peak| format!("{:.1} MiB", peak.in_mib()));
    let memory = memory.as_deref().unwrap_or("-");
    stdout_line(format!("{name}  {verdict}  {time:>5} ms  {memory:>10}{}", report.details(verbose)))
}

/// Shows the details of a fault. A compile error goes to `stream`, and the rest to stderr.
pub fn finding(Finding { fault, details }: &Finding, stream: Stream) -> Result<()> {
    if fault.is_compile_error() && stream == Stream::Stdout {
        stdout_line(format!("{}  {}", coloured(Verdict::CompileError, 0), escaped(details)))?;
    } else if fault.is_compile_error() {
        stderr_line(format!("{}  {details}", Verdict::CompileError));
    } else if !details.is_empty() {
        detail(details);
    }
    Ok(())
}

/// Ends a command whose build step has returned no program.
pub fn failed_build(finding: &Finding, stream: Stream) -> Result<ExitCode> {
    ensure!(
        finding.fault != Fault::NotRun,
        "the solution cannot run on this platform\n{}",
        finding.details
    );
    self::finding(finding, stream)?;
    Ok(ExitCode::FAILURE)
}

/// Such as `2 AC, 1 WA`, with each verdict as `word` writes it.
pub fn counts(verdicts: &[Verdict], word: impl Fn(Verdict) -> String) -> String {
    let count = |(count, &verdict): (usize, &Verdict)| match verdict {
        Verdict::NoAnswer => format!("{count} without an answer"),
        _ => format!("{count} {}", word(verdict)),
    };
    verdicts.iter().sorted().dedup_with_count().map(count).join(", ")
}

pub fn summary(verdicts: &[Verdict], settings: &Settings) -> Result<()> {
    let counts = counts(verdicts, |verdict| coloured(verdict, 0));
    let time = settings.time_ms.value;
    let memory = settings.memory_mib.value;
    stdout_line(format!("{counts} (local run; limits {time} ms, {memory} MiB)"))?;
    warn_if_not_compared(settings)
}

pub fn warn_if_not_compared(settings: &Settings) -> Result<()> {
    match settings.check {
        Check::Nothing => status(AnsiColor::Yellow, NOT_COMPARED),
        _ => Ok(()),
    }
}

fn coloured(verdict: Verdict, width: usize) -> String {
    let colour = match verdict {
        Verdict::Accepted => AnsiColor::Green,
        Verdict::NotCompared | Verdict::NoAnswer => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{verdict:width$}{style:#}")
}
