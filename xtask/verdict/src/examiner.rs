//! One case, run and judged.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use fs_err as fs;

use crate::report::{Excerpt, section};
use crate::runner::{Ending, Limits, Process, Run, Runner, Surroundings};
use crate::{Bytes, Case, Check, Helper, Report, Settings, Verdict, shown};

/// Output is too long past both this and twice the answer.
const OUTPUT_FLOOR: Bytes = Bytes::mib(64);

/// How many times the usual time and stack a program may take.
struct Patience {
    time: u32,
    stack: u64,
}

const STRICT: Patience = Patience { time: 1, stack: 1 };
const UNOPTIMISED: Patience = Patience { time: 10, stack: 4 };

pub struct Examiner {
    pub runner: Runner,
    settings: Settings,
    check: Check<Helper>,
    patience: Patience,
}

/// A verdict, and the lines that explain it.
type Ruling = (Verdict, String);

impl Examiner {
    /// `build` makes each helper program that the settings name.
    pub fn new(
        runner: Runner,
        settings: &Settings,
        build: impl Fn(&Path) -> Result<Helper>,
    ) -> Result<Self> {
        let (check, settings) = (settings.check.build(build)?, settings.clone());
        Ok(Self { runner, settings, check, patience: STRICT })
    }

    /// For programs that were built without optimisation.
    pub fn patient(self) -> Self {
        Self { patience: UNOPTIMISED, ..self }
    }

    pub fn assess(&mut self, program: &Path, case: &Case) -> Result<Report> {
        let answer = match self.check {
            Check::Nothing => case.answer().unwrap_or_default(),
            _ => case.answer()?,
        };
        let process = self.process(program, answer.as_ref().map_or(0, Vec::len));
        let limits = process.limits;
        let [output, answer_file] =
            ["output", "answer"].map(|name| self.runner.scratch().join(name));
        if matches!(self.check, Check::Checker(_) | Check::Interactor(..)) {
            let _ = fs::remove_file(&answer_file);
            fs::write(&answer_file, answer.as_deref().unwrap_or_default())?;
        }
        let files = [case.input.clone(), output.clone(), answer_file];

        let (run, ruling, dialogue) = match &self.check {
            Check::Interactor(interactor, _) => {
                let given = &files[..2 + usize::from(answer.is_some())];
                let (run, ruling, end) = talk(&mut self.runner, process, interactor, given)?;
                (run, ruling, Some(end))
            }
            _ => (self.runner.run(process, &case.input, &output)?, None, None),
        };
        let (verdict, reason) = match (ruling, &self.check, answer) {
            (Some(ruling @ (Verdict::WrongAnswer, _)), ..) => ruling,
            _ if run.ending != Ending::SUCCESS => self.failure(&run.ending, &limits),
            (Some(_), Check::Interactor(_, Some(checker)), _)
            | (_, Check::Checker(checker), Some(_)) => {
                let said = self.runner.scratch().join("said");
                let run = self.runner.run(checker.process(&files), &case.input, &said)?;
                by_testlib("checker", checker, &run)
                    .map_err(|error| error.context(shown(&case.input)))?
            }
            (Some(ruling), ..) => ruling,
            (_, Check::Nothing, _) => (Verdict::Unchecked, String::new()),
            (_, Check::Compare(comparison), Some(answer)) => {
                let output = fs::read(&output)?;
                match comparison.difference(&answer, &output) {
                    Some(difference) => {
                        let hint =
                            comparison.hint(&answer, &output).map(|hint| format!("\nhint: {hint}"));
                        (Verdict::WrongAnswer, format!("{difference}{}", hint.unwrap_or_default()))
                    }
                    None => (Verdict::Accepted, String::new()),
                }
            }
            _ => (
                Verdict::NoAnswer,
                format!("{} has no answer: add its .out or .ans file", shown(&case.input)),
            ),
        };
        Ok(Report {
            verdict,
            run,
            reason,
            input: Excerpt::of(&case.input)?,
            output: Excerpt::of(&output)?,
            dialogue,
        })
    }

    fn process(&self, program: &Path, answer_size: usize) -> Process {
        let Settings { site, time_ms, memory_mib, .. } = &self.settings;
        let variable = site.rules().variable.map(|(name, value)| (name.into(), value.into()));
        Process {
            program: program.into(),
            arguments: Vec::new(),
            surroundings: Surroundings::Judge(variable),
            limits: Limits {
                time: Duration::from_millis(time_ms.value.get().into()) * self.patience.time,
                memory: Bytes::mib(memory_mib.value.get().into()),
                stack_factor: self.patience.stack,
                output: OUTPUT_FLOOR.max(Bytes(2 * answer_size as u64)),
            },
        }
    }

    fn failure(&self, ending: &Ending, limits: &Limits) -> Ruling {
        let Settings { time_ms: time, memory_mib: memory, .. } = &self.settings;
        match ending {
            Ending::OverTime => {
                let mut reason = format!("{ending} of {} ms ({})", time.value, time.origin);
                if self.patience.time > 1 {
                    reason +=
                        &format!(", even {} times over for a debug build", self.patience.time);
                }
                if matches!(self.check, Check::Interactor(..)) {
                    reason += "\nhint: both sides wait for ever if a line is not ended and flushed";
                }
                (Verdict::TimeLimit, reason)
            }
            Ending::OverMemory => (
                Verdict::MemoryLimit,
                format!("{ending} of {} MiB ({})", memory.value, memory.origin),
            ),
            Ending::OverOutput => {
                (Verdict::OutputLimit, format!("{ending} of {:.0} MiB", limits.output.in_mib()))
            }
            _ => (Verdict::RuntimeError, ending.to_string()),
        }
    }
}

/// The solution's run, the interactor's ruling where that counts, and the end of their dialogue.
fn talk(
    runner: &mut Runner,
    solution: Process,
    interactor: &Helper,
    files: &[PathBuf],
) -> Result<(Run, Option<Ruling>, String)> {
    // The interactor need not write its output file, and no earlier case's may stand in for it.
    let _ = fs::remove_file(&files[1]);
    fs::write(&files[1], "")?;
    let mut process = interactor.process(files);
    process.limits.time += solution.limits.time;
    let dialogue = runner.talk(solution, process)?;
    // An interactor's exit code is ignored if the solution's failure caused it. An interactor that
    // hangs or floods is an error either way.
    let is_stuck = matches!(dialogue.interactor.ending, Ending::OverTime | Ending::OverOutput);
    let ruling = (dialogue.is_independent || is_stuck)
        .then(|| by_testlib("interactor", interactor, &dialogue.interactor));
    let explain = |error| {
        let (input, ending) = (shown(&files[0]), &dialogue.solution.ending);
        anyhow!("{input}: {error}{}\nthe solution: {ending}", section("dialogue", &dialogue.end))
    };
    let ruling = ruling.transpose().map_err(explain)?;
    Ok((dialogue.solution, ruling, dialogue.end))
}

/// What the exit code of a checker or an interactor means.
fn by_testlib(role: &str, helper: &Helper, run: &Run) -> Result<Ruling> {
    let (verdict, remark) = match run.ending {
        Ending::Exit(0) => (Verdict::Accepted, ""),
        Ending::Exit(1) => (Verdict::WrongAnswer, ""),
        Ending::Exit(2) => (Verdict::WrongAnswer, " (wrong format)"),
        Ending::Exit(7) => (Verdict::WrongAnswer, " (partial points)"),
        _ => return Err(helper.failure(run)),
    };
    let message = match run.end_of_stderr.trim() {
        "" if verdict == Verdict::WrongAnswer => "rejected, with no message",
        message => message,
    };
    Ok((verdict, section(&format!("{role}{remark}"), message).trim_start().into()))
}
