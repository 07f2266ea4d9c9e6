//! Runs a program on one case, and returns the verdict.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use compare::{Comparison, Severity, TokensHash, Warning, with_plain_spaces};
use encoding_rs::Encoding;
use fs_err as fs;

use crate::report::{BACKTRACE_NOTE, CheckResult, Excerpt, section};
use crate::runner::{self, Environment, ExitReason, Limits, Process, Run, Runner};
use crate::{
    Bytes, Case, Check, Helper, Level, Message, Report, Settings, Site, Verdict, decode,
    display_path, testlib,
};

/// An output is too long if it exceeds both this size and twice the size of the answer.
const OUTPUT_FLOOR: Bytes = Bytes::mib(64);

/// More bytes than this on stderr are the likely cause of a TLE.
const MUCH_DEBUG_OUTPUT: usize = 16 << 10;
const SLOW_DEBUG_OUTPUT: &str = "debug output probably took the time; `dbg!` and `eprintln!` are \
    silent in the submitted file, which `judge --bundle` runs";
const OWN_STACK: &str = "a thread that the solution started has overflowed its own stack";

const UNCHECKED: &str = "the interactor wrote to its OUTPUT file, but nothing checked it: \
            set `checker` in problem.toml";
const NO_ANSWER: &str = "the case has no answer file, so the checker got an empty one";

/// The factors by which the judge's time limit and stack size are multiplied.
#[derive(Clone)]
struct LimitFactors {
    time: u32,
    stack: u64,
}

const JUDGES_LIMITS: LimitFactors = LimitFactors { time: 1, stack: 1 };
const UNOPTIMISED: LimitFactors = LimitFactors { time: 10, stack: 4 };
/// A second run gets more time, so that a solution that is close to its limit does not fail.
const SECOND_RUN: LimitFactors = LimitFactors { time: 3, stack: 1 };

#[derive(Clone)]
pub struct Grader<'a> {
    runner: &'a Runner,
    settings: &'a Settings,
    check: Check<Helper>,
    factors: LimitFactors,
    /// Whether a panic prints its backtrace.
    pub wants_backtraces: bool,
    /// Whether to fill in [`Report::tokens`], which takes time for a long output.
    pub wants_tokens: bool,
    /// In a second run, what the solution reads instead of the case's input.
    stdin: Option<&'a [u8]>,
}

/// The files of one case, as a checker gets them.
struct CaseFiles {
    /// The input's path, for messages.
    input_name: String,
    input: PathBuf,
    /// The input as the solution gets it.
    stdin: PathBuf,
    output: PathBuf,
    /// An empty file if the case has no answer.
    answer: PathBuf,
}

impl CaseFiles {
    /// The input, the output and the answer, for a helper that runs in a folder next to the output.
    /// On Windows, a C++ program cannot open a path with letters outside the code page.
    fn arguments(&self) -> Result<[PathBuf; 3]> {
        if cfg!(windows) {
            replace_file(&self.output.with_file_name("input"), &fs::read(&self.input)?)?;
            return Ok(["input", "output", "answer"].map(|name| Path::new("..").join(name)));
        }
        Ok([&self.input, &self.output, &self.answer].map(PathBuf::clone))
    }
}

/// A run of the solution that is still to be judged.
struct Attempt {
    run: Run,
    /// The interactor's result. `None` if it only follows from the solution's failure.
    interactor: Option<CheckResult>,
    dialogue: Option<String>,
}

impl<'a> Grader<'a> {
    /// `build` makes each helper program that the settings name.
    pub fn new(
        runner: &'a Runner,
        settings: &'a Settings,
        build: impl Fn(&Path) -> Result<Helper>,
    ) -> Result<Self> {
        let check = settings.check.build(build)?;
        Ok(Self {
            runner,
            settings,
            check,
            factors: JUDGES_LIMITS,
            wants_backtraces: false,
            wants_tokens: false,
            stdin: None,
        })
    }

    /// Allows more time and stack, for programs that were built without optimisation.
    pub fn for_unoptimised(self) -> Self {
        Self { factors: UNOPTIMISED, ..self }
    }

    /// Runs a case again, with more time, and with `stdin` as the solution's input. A checker gets
    /// the input unchanged.
    pub fn rerun(&self, program: &Path, case: &Case, stdin: &[u8]) -> Result<Report> {
        Grader { factors: SECOND_RUN, stdin: Some(stdin), ..self.clone() }.run_case(program, case)
    }

    pub fn run_case(&self, program: &Path, case: &Case) -> Result<Report> {
        let answer = match self.check {
            Check::Nothing => case.answer().unwrap_or_default(),
            _ => case.answer()?,
        };
        let answer = answer.as_deref();
        let files = self.files(case, answer)?;
        let process = self.process(program, answer.map_or(0, <[u8]>::len));
        let limits = process.limits;
        let Attempt { run, interactor, dialogue } =
            self.attempt(process, &files, answer.is_some())?;

        // An interactor's rejection comes first, because the solution may crash when it gets no
        // reply.
        let is_rejected =
            interactor.as_ref().is_some_and(|check_result| !check_result.verdict.is_pass());
        let check_result = match interactor {
            Some(check_result) if is_rejected => Ok(check_result),
            _ if run.exit_reason != ExitReason::SUCCESS => Ok(self.failure(&run, &limits)),
            Some(check_result) => self.check_after_dialogue(check_result, &files, answer.is_some()),
            None => self.check_output(&files, answer),
        };
        let (input, output) = (Excerpt::of(&files.stdin)?, Excerpt::of(&files.output)?);
        let CheckResult { verdict, reason, warning } = check_result.map_err(|error| {
            anyhow!("{error:#}{}{}", input.brief("input"), output.brief("output"))
        })?;
        let has_table = match self.check {
            Check::Compare(_) => verdict == Verdict::WrongAnswer,
            Check::Nothing => verdict == Verdict::NotCompared && !reason.is_empty(),
            _ => false,
        };
        let answer = answer.filter(|_| has_table).map(Excerpt::read).transpose()?;
        let needs_tokens = self.wants_tokens && verdict == Verdict::NotCompared;
        let tokens =
            if needs_tokens { Some(TokensHash::of(&fs::read(&files.output)?)) } else { None };
        Ok(Report { verdict, run, warning, tokens, reason, input, output, answer, dialogue })
    }

    /// Runs a case without checking its output. `limits` changes the judge's limits.
    pub fn run(&self, program: &Path, case: &Case, limits: fn(Limits) -> Limits) -> Result<Run> {
        let answer = case.answer().unwrap_or_default();
        let files = self.files(case, answer.as_deref())?;
        let mut process = self.process(program, answer.as_ref().map_or(0, Vec::len));
        process.limits = limits(process.limits);
        Ok(self.attempt(process, &files, answer.is_some())?.run)
    }

    fn files(&self, case: &Case, answer: Option<&[u8]>) -> Result<CaseFiles> {
        let scratch = self.runner.scratch();
        let mut input = case.input.clone();
        // A judge's input is plain UTF-8.
        let mut start = Vec::new();
        fs::File::open(&case.input)?.take(3).read_to_end(&mut start)?;
        if Encoding::for_bom(&start).is_some() {
            input = scratch.join("decoded");
            replace_file(&input, &decode(fs::read(&case.input)?))?;
        }
        let files = CaseFiles {
            input_name: display_path(&case.input),
            stdin: if self.stdin.is_some() { scratch.join("stdin") } else { input.clone() },
            input,
            output: scratch.join("output"),
            answer: scratch.join("answer"),
        };
        if let Some(stdin) = self.stdin {
            replace_file(&files.stdin, stdin)?;
        }
        if matches!(self.check, Check::Checker(_) | Check::Interactor(..)) {
            let answer = answer.unwrap_or_default();
            replace_file(&files.answer, with_plain_spaces(answer).as_deref().unwrap_or(answer))?;
        }
        Ok(files)
    }

    fn attempt(&self, solution: Process, files: &CaseFiles, has_answer: bool) -> Result<Attempt> {
        let Check::Interactor(interactor, _) = &self.check else {
            let run = self.runner.run(solution, &files.stdin, &files.output)?;
            return Ok(Attempt { run, interactor: None, dialogue: None });
        };
        // The interactor may not write its output file, so the file of an earlier case must be
        // cleared.
        replace_file(&files.output, b"")?;
        let [input, output, answer] = files.arguments()?;
        let mut process =
            interactor.process([input, output].into_iter().chain(has_answer.then_some(answer)));
        process.limits.time += solution.limits.time;
        let dialogue = self.runner.run_interactive(solution, process)?;

        // An interactor that exceeds its time or output limit has failed, whatever the solution
        // did.
        let is_stuck = matches!(
            dialogue.interactor.exit_reason,
            ExitReason::OverTime | ExitReason::OverOutput
        );
        let check_result = (dialogue.is_independent || is_stuck).then(|| {
            testlib::check_result(
                "interactor",
                interactor,
                &dialogue.interactor,
                self.settings.site,
            )
        });
        let explain = |error| {
            let (input, exit_reason) = (&files.input_name, &dialogue.solution.exit_reason);
            anyhow!(
                "{input}: {error}{}\nthe solution: {exit_reason}",
                section("dialogue", &dialogue.end)
            )
        };
        let interactor = check_result.transpose().map_err(explain)?;
        Ok(Attempt { run: dialogue.solution, interactor, dialogue: Some(dialogue.end) })
    }

    /// Called after the interactor has accepted. If there is a checker, it decides.
    fn check_after_dialogue(
        &self,
        accepted: CheckResult,
        files: &CaseFiles,
        has_answer: bool,
    ) -> Result<CheckResult> {
        let Check::Interactor(_, Some(checker)) = &self.check else {
            let is_unchecked = !fs::read(&files.output)?.trim_ascii().is_empty();
            let warning =
                is_unchecked.then(|| Warning { text: UNCHECKED.into(), severity: Severity::Minor });
            return Ok(CheckResult { warning, ..accepted });
        };
        let check_result = run_checker(self.runner, checker, files, self.settings.site);
        let note = Message::new(Level::Note, NO_ANSWER);
        match check_result {
            Ok(CheckResult { verdict: Verdict::WrongAnswer, reason, .. }) if !has_answer => {
                Ok(CheckResult::new(Verdict::WrongAnswer, format!("{reason}\n{note}")))
            }
            Err(error) if !has_answer => Err(anyhow!("{error:#}\n{note}")),
            check_result => check_result,
        }
    }

    fn check_output(&self, files: &CaseFiles, answer: Option<&[u8]>) -> Result<CheckResult> {
        Ok(match (&self.check, answer) {
            (Check::Nothing, None) => CheckResult::new(Verdict::NotCompared, ""),
            (Check::Nothing, Some(answer)) => {
                let table = Comparison::EXACT_TOKENS.difference(answer, &fs::read(&files.output)?);
                CheckResult::new(Verdict::NotCompared, table.unwrap_or_default())
            }
            (Check::Checker(checker), Some(_)) => {
                run_checker(self.runner, checker, files, self.settings.site)?
            }
            (Check::Compare(comparison), Some(answer)) => {
                compare(*comparison, answer, &fs::read(&files.output)?)
            }
            _ => CheckResult::new(
                Verdict::NoAnswer,
                format!("{} has no answer: add its .out or .ans file", files.input_name),
            ),
        })
    }

    fn process(&self, program: &Path, answer_size: usize) -> Process {
        let Settings { site, time_ms, .. } = &self.settings;
        let backtrace = self.wants_backtraces.then_some(("RUST_BACKTRACE", "1"));
        let variables = site.rules().variable.into_iter().chain(backtrace);
        Process {
            program: program.into(),
            arguments: Vec::new(),
            environment: Environment::Judge(
                variables.map(|(name, value)| (name.into(), value.into())).collect(),
            ),
            limits: Limits {
                time: Duration::from_millis(time_ms.value.get().into()) * self.factors.time,
                memory: self.settings.memory(),
                stack: Bytes(self.settings.stack().0 * self.factors.stack),
                output: OUTPUT_FLOOR.max(Bytes(2 * answer_size as u64)),
            },
        }
    }

    fn failure(&self, run: &Run, limits: &Limits) -> CheckResult {
        let exit_reason = &run.exit_reason;
        let Settings { time_ms: time, memory_mib: memory, .. } = &self.settings;
        let stack_overflow =
            run.stderr.lines().rfind(|line| line.contains("has overflowed its stack"));
        match exit_reason {
            ExitReason::OverTime => {
                let mut reason = format!("{exit_reason} of {} ms ({})", time.value, time.origin);
                if self.factors.time > 1 {
                    let purpose = if self.stdin.is_some() { "this check" } else { "a debug build" };
                    reason +=
                        &format!(", which was multiplied by {} for {purpose}", self.factors.time);
                }
                if run.stderr.len() > MUCH_DEBUG_OUTPUT {
                    Message::new(Level::Help, SLOW_DEBUG_OUTPUT).append_to(&mut reason);
                } else if matches!(self.check, Check::Interactor(..)) {
                    let hint = "end each line and flush it, or both programs wait forever";
                    Message::new(Level::Help, hint).append_to(&mut reason);
                }
                CheckResult::new(Verdict::TimeLimit, reason)
            }
            ExitReason::OverMemory => CheckResult::new(
                Verdict::MemoryLimit,
                format!("{exit_reason} of {} MiB ({})", memory.value, memory.origin),
            ),
            ExitReason::OverOutput => CheckResult::new(
                Verdict::OutputLimit,
                format!("{exit_reason} of {:.0} MiB", limits.output.in_mib()),
            ),
            _ if stack_overflow.is_some_and(|line| !line.contains("thread 'main'")) => {
                let help = Message::new(Level::Help, "give it a larger `stack_size`");
                let reason = format!("{exit_reason}: {OWN_STACK}\n{help}");
                CheckResult::new(Verdict::RuntimeError, reason)
            }
            _ if stack_overflow.is_some() => {
                let (judges, most) = (self.settings.stack().in_mib(), runner::max_stack().in_mib());
                // On macOS and Windows, cargo's own build may get a smaller stack than we ask for.
                let bound = if self.factors.stack > 1 { "at most " } else { "" };
                let size = format!("{bound}{:.0} MiB", limits.stack.in_mib().min(most));
                let mut reason = format!("{exit_reason}: it overflowed a stack of {size}");
                if most < judges {
                    let note = format!(
                        "that is the maximum on this machine (on Unix, see `ulimit -s`); the judge allows {judges:.0} MiB"
                    );
                    Message::new(Level::Note, note).append_to(&mut reason);
                }
                CheckResult::new(Verdict::RuntimeError, reason)
            }
            // `judge --debug` reads the input unchanged, so it would not show that panic.
            _ if run.stderr.contains(BACKTRACE_NOTE) && self.stdin.is_none() => {
                let name = self.settings.folder.file_name().unwrap_or_default().display();
                let help = format!("to see a backtrace, use `cargo xtask judge {name} --debug`");
                let help = Message::new(Level::Help, help);
                CheckResult::new(Verdict::RuntimeError, format!("{exit_reason}\n{help}"))
            }
            _ => CheckResult::new(Verdict::RuntimeError, exit_reason.to_string()),
        }
    }
}

fn compare(comparison: Comparison, answer: &[u8], output: &[u8]) -> CheckResult {
    let Some(mut difference) = comparison.difference(answer, output) else {
        let warning = comparison.warning(answer, output);
        return CheckResult { warning, ..CheckResult::new(Verdict::Accepted, "") };
    };
    if let Some(answer) = with_plain_spaces(answer) {
        return compare(comparison, &answer, output);
    }
    if let Some(hint) = comparison.hint(answer, output) {
        Message::new(Level::Help, hint).append_to(&mut difference);
    }
    CheckResult::new(Verdict::WrongAnswer, difference)
}

fn run_checker(
    runner: &Runner,
    checker: &Helper,
    files: &CaseFiles,
    site: Site,
) -> Result<CheckResult> {
    let process = checker.process(files.arguments()?);
    let run = runner.run(process, &files.input, &runner.scratch().join("checker-output"))?;
    testlib::check_result("checker", checker, &run, site).with_context(|| files.input_name.clone())
}

/// Some file systems flush a file that is overwritten, which is slow.
fn replace_file(path: &Path, content: &[u8]) -> Result<()> {
    let _ = fs::remove_file(path);
    Ok(fs::write(path, content)?)
}
