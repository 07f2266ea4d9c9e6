//! One case, run and judged.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use compare::{Comparison, Doubt, with_plain_spaces};
use encoding_rs::Encoding;
use fs_err as fs;

use crate::report::{Excerpt, Ruling, section};
use crate::runner::{self, Ending, Limits, Process, Run, Runner, Surroundings};
use crate::{
    Bytes, Case, Check, Helper, Level, Message, Report, Settings, Site, Verdict, decode, shown,
    testlib,
};

/// Output is too long past both this and twice the answer.
const OUTPUT_FLOOR: Bytes = Bytes::mib(64);

/// More bytes than this on stderr are the likely cause of a TLE.
const MUCH_DEBUG_OUTPUT: usize = 16 << 10;
const SLOW_DEBUG_OUTPUT: &str = "debug output probably took the time; `dbg!` and `eprintln!` are \
    silent in the submitted file, which `judge --bundle` runs";

const UNCHECKED: &str = "the interactor wrote to its OUTPUT file, and nothing checked that: \
    name a `checker` in problem.toml";
const NO_ANSWER: &str = "the case has no answer file, so the checker got an empty one";

/// How many times the judge's time and stack a program may take.
struct Slack {
    time: u32,
    stack: u64,
}

const NO_SLACK: Slack = Slack { time: 1, stack: 1 };
const UNOPTIMISED: Slack = Slack { time: 10, stack: 4 };

pub struct Examiner<'a> {
    runner: &'a Runner,
    settings: &'a Settings,
    check: Check<Helper>,
    slack: Slack,
    /// Whether a panic prints its backtrace.
    pub wants_backtraces: bool,
}

/// The files of one case, as a checker gets them.
struct Files {
    /// The input as the user knows it.
    shown: String,
    input: PathBuf,
    output: PathBuf,
    /// An empty file if the case has no answer.
    answer: PathBuf,
}

impl Files {
    /// The input, the output and the answer, for a helper that runs in a folder beside the output.
    /// On Windows, a C++ program cannot open a path with letters outside the code page.
    fn arguments(&self) -> Result<[PathBuf; 3]> {
        if cfg!(windows) {
            write_anew(&self.output.with_file_name("input"), &fs::read(&self.input)?)?;
            return Ok(["input", "output", "answer"].map(|name| Path::new("..").join(name)));
        }
        Ok([&self.input, &self.output, &self.answer].map(PathBuf::clone))
    }
}

/// A run of the solution that is still to be judged.
struct Attempt {
    run: Run,
    /// What the interactor made of it, unless that only followed from the solution's failure.
    interactor: Option<Ruling>,
    dialogue: Option<String>,
}

impl<'a> Examiner<'a> {
    /// `build` makes each helper program that the settings name.
    pub fn new(
        runner: &'a Runner,
        settings: &'a Settings,
        build: impl Fn(&Path) -> Result<Helper>,
    ) -> Result<Self> {
        let check = settings.check.build(build)?;
        Ok(Self { runner, settings, check, slack: NO_SLACK, wants_backtraces: false })
    }

    /// Allows more time and stack, for programs that were built without optimisation.
    pub fn for_unoptimised(self) -> Self {
        Self { slack: UNOPTIMISED, ..self }
    }

    pub fn assess(&self, program: &Path, case: &Case) -> Result<Report> {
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

        // An interactor's rejection comes first, since the solution may crash for want of a reply.
        let is_rejected = interactor.as_ref().is_some_and(|ruling| !ruling.verdict.is_pass());
        let ruling = match interactor {
            Some(ruling) if is_rejected => Ok(ruling),
            _ if run.ending != Ending::SUCCESS => Ok(self.failure(&run, &limits)),
            Some(ruling) => self.check_after_dialogue(ruling, &files, answer.is_some()),
            None => self.check_output(&files, answer),
        };
        let (input, output) = (Excerpt::of(&files.input)?, Excerpt::of(&files.output)?);
        let Ruling { verdict, reason, doubt } = ruling.map_err(|error| {
            anyhow!("{error:#}{}{}", input.brief("input"), output.brief("output"))
        })?;
        let has_table = match self.check {
            Check::Compare(_) => verdict == Verdict::WrongAnswer,
            Check::Nothing => verdict == Verdict::Unchecked && !reason.is_empty(),
            _ => false,
        };
        let answer = answer.filter(|_| has_table).map(Excerpt::read).transpose()?;
        Ok(Report { verdict, run, doubt, reason, input, output, answer, dialogue })
    }

    /// Runs a case, and leaves its output unchecked. `limits` changes the judge's limits.
    pub fn run(&self, program: &Path, case: &Case, limits: fn(Limits) -> Limits) -> Result<Run> {
        let answer = case.answer().unwrap_or_default();
        let files = self.files(case, answer.as_deref())?;
        let mut process = self.process(program, answer.as_ref().map_or(0, Vec::len));
        process.limits = limits(process.limits);
        Ok(self.attempt(process, &files, answer.is_some())?.run)
    }

    fn files(&self, case: &Case, answer: Option<&[u8]>) -> Result<Files> {
        let scratch = self.runner.scratch();
        let mut files = Files {
            shown: shown(&case.input),
            input: case.input.clone(),
            output: scratch.join("output"),
            answer: scratch.join("answer"),
        };
        // A judge's input is plain UTF-8.
        let mut start = Vec::new();
        fs::File::open(&case.input)?.take(3).read_to_end(&mut start)?;
        if Encoding::for_bom(&start).is_some() {
            files.input = scratch.join("decoded");
            write_anew(&files.input, &decode(fs::read(&case.input)?))?;
        }
        if matches!(self.check, Check::Checker(_) | Check::Interactor(..)) {
            let answer = answer.unwrap_or_default();
            write_anew(&files.answer, with_plain_spaces(answer).as_deref().unwrap_or(answer))?;
        }
        Ok(files)
    }

    fn attempt(&self, solution: Process, files: &Files, has_answer: bool) -> Result<Attempt> {
        let Check::Interactor(interactor, _) = &self.check else {
            let run = self.runner.run(solution, &files.input, &files.output)?;
            return Ok(Attempt { run, interactor: None, dialogue: None });
        };
        // The interactor need not write its output file, and no earlier case's may stand in for it.
        write_anew(&files.output, b"")?;
        let [input, output, answer] = files.arguments()?;
        let mut process =
            interactor.process([input, output].into_iter().chain(has_answer.then_some(answer)));
        process.limits.time += solution.limits.time;
        let dialogue = self.runner.talk(solution, process)?;

        // An interactor that hangs or floods is at fault, whatever the solution did.
        let is_stuck = matches!(dialogue.interactor.ending, Ending::OverTime | Ending::OverOutput);
        let ruling = (dialogue.is_independent || is_stuck).then(|| {
            testlib::ruling("interactor", interactor, &dialogue.interactor, self.settings.site)
        });
        let explain = |error| {
            let (input, ending) = (&files.shown, &dialogue.solution.ending);
            anyhow!(
                "{input}: {error}{}\nthe solution: {ending}",
                section("dialogue", &dialogue.end)
            )
        };
        let interactor = ruling.transpose().map_err(explain)?;
        Ok(Attempt { run: dialogue.solution, interactor, dialogue: Some(dialogue.end) })
    }

    /// The interactor has accepted. A checker, if there is one, has the last word.
    fn check_after_dialogue(
        &self,
        accepted: Ruling,
        files: &Files,
        has_answer: bool,
    ) -> Result<Ruling> {
        let Check::Interactor(_, Some(checker)) = &self.check else {
            let is_unchecked = !fs::read(&files.output)?.trim_ascii().is_empty();
            let doubt = is_unchecked.then(|| Doubt { text: UNCHECKED.into(), is_grave: false });
            return Ok(Ruling { doubt, ..accepted });
        };
        let ruling = run_checker(self.runner, checker, files, self.settings.site);
        let note = Message::new(Level::Note, NO_ANSWER);
        match ruling {
            Ok(Ruling { verdict: Verdict::WrongAnswer, reason, .. }) if !has_answer => {
                Ok(Ruling::new(Verdict::WrongAnswer, format!("{reason}\n{note}")))
            }
            Err(error) if !has_answer => Err(anyhow!("{error:#}\n{note}")),
            ruling => ruling,
        }
    }

    fn check_output(&self, files: &Files, answer: Option<&[u8]>) -> Result<Ruling> {
        Ok(match (&self.check, answer) {
            (Check::Nothing, None) => Ruling::new(Verdict::Unchecked, ""),
            (Check::Nothing, Some(answer)) => {
                let tokens = Comparison::Tokens { tolerance: None, ignore_case: false };
                let table = tokens.difference(answer, &fs::read(&files.output)?);
                Ruling::new(Verdict::Unchecked, table.unwrap_or_default())
            }
            (Check::Checker(checker), Some(_)) => {
                run_checker(self.runner, checker, files, self.settings.site)?
            }
            (Check::Compare(comparison), Some(answer)) => {
                compare(*comparison, answer, &fs::read(&files.output)?)
            }
            _ => Ruling::new(
                Verdict::NoAnswer,
                format!("{} has no answer: add its .out or .ans file", files.shown),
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
            surroundings: Surroundings::Judge(
                variables.map(|(name, value)| (name.into(), value.into())).collect(),
            ),
            limits: Limits {
                time: Duration::from_millis(time_ms.value.get().into()) * self.slack.time,
                memory: self.settings.memory(),
                stack: Bytes(self.settings.stack().0 * self.slack.stack),
                output: OUTPUT_FLOOR.max(Bytes(2 * answer_size as u64)),
            },
        }
    }

    fn failure(&self, run: &Run, limits: &Limits) -> Ruling {
        let ending = &run.ending;
        let Settings { time_ms: time, memory_mib: memory, .. } = &self.settings;
        match ending {
            Ending::OverTime => {
                let mut reason = format!("{ending} of {} ms ({})", time.value, time.origin);
                if self.slack.time > 1 {
                    reason += &format!(", even {} times over for a debug build", self.slack.time);
                }
                if run.stderr.len() > MUCH_DEBUG_OUTPUT {
                    Message::new(Level::Hint, SLOW_DEBUG_OUTPUT).append_to(&mut reason);
                } else if matches!(self.check, Check::Interactor(..)) {
                    let hint = "both sides wait for ever if a line is not ended and flushed";
                    Message::new(Level::Hint, hint).append_to(&mut reason);
                }
                Ruling::new(Verdict::TimeLimit, reason)
            }
            Ending::OverMemory => Ruling::new(
                Verdict::MemoryLimit,
                format!("{ending} of {} MiB ({})", memory.value, memory.origin),
            ),
            Ending::OverOutput => Ruling::new(
                Verdict::OutputLimit,
                format!("{ending} of {:.0} MiB", limits.output.in_mib()),
            ),
            _ if run.stderr.contains("has overflowed its stack") => {
                let (wanted, most) = (limits.stack.in_mib(), runner::most_stack().in_mib());
                let mut reason =
                    format!("{ending}: it overflowed a stack of {:.0} MiB", wanted.min(most));
                if most < wanted {
                    let note = format!(
                        "that is the most here (on Unix, by `ulimit -s`); the judge gives {wanted:.0} MiB"
                    );
                    Message::new(Level::Note, note).append_to(&mut reason);
                }
                Ruling::new(Verdict::RuntimeError, reason)
            }
            _ => Ruling::new(Verdict::RuntimeError, ending.to_string()),
        }
    }
}

fn compare(comparison: Comparison, answer: &[u8], output: &[u8]) -> Ruling {
    let Some(mut difference) = comparison.difference(answer, output) else {
        let doubt = comparison.doubt(answer, output);
        return Ruling { doubt, ..Ruling::new(Verdict::Accepted, "") };
    };
    if let Some(answer) = with_plain_spaces(answer) {
        return compare(comparison, &answer, output);
    }
    if let Some(hint) = comparison.hint(answer, output) {
        Message::new(Level::Hint, hint).append_to(&mut difference);
    }
    Ruling::new(Verdict::WrongAnswer, difference)
}

fn run_checker(runner: &Runner, checker: &Helper, files: &Files, site: Site) -> Result<Ruling> {
    let process = checker.process(files.arguments()?);
    let run = runner.run(process, &files.input, &runner.scratch().join("checker-output"))?;
    testlib::ruling("checker", checker, &run, site).with_context(|| files.shown.clone())
}

/// Some file systems flush a file that is overwritten, which is slow.
fn write_anew(path: &Path, content: &[u8]) -> Result<()> {
    let _ = fs::remove_file(path);
    Ok(fs::write(path, content)?)
}
