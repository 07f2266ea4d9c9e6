//! One case, run and judged.

use std::fmt::{self, Display};
use std::path::Path;

use anyhow::Result;
use fs_err as fs;
use itertools::Itertools;

use crate::runner::{Ending, Job, Limits, Run};
use crate::samples::{Case, Comparison, Difference, Settings};
use crate::size::Bytes;

/// Output is too long past both this and twice the answer.
const OUTPUT_FLOOR: Bytes = Bytes::mib(64);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    /// Ran to its end, for a problem with `compare = false`.
    Unchecked,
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
    difference: Option<Difference>,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::Unchecked => "ran",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RuntimeError => "RE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
        })
    }
}

pub fn assess(program: &Path, case: &Case, settings: &Settings, scratch: &Path) -> Result<Report> {
    let answer = case.answer();
    let answer_size = answer.as_ref().map_or(0, Vec::len) as u64;
    let answer = settings.compare.then_some(answer).transpose()?;
    let job = Job {
        program: program.into(),
        arguments: Vec::new(),
        input: case.input.clone(),
        output: scratch.join("output"),
        limits: Limits {
            time: settings.time_limit(),
            memory: Bytes::mib(settings.memory_limit_mib.get().into()),
            output: OUTPUT_FLOOR.max(Bytes(2 * answer_size)),
        },
    };
    let run = job.run()?;
    let mut difference = None;
    let verdict = match (&run.ending, answer) {
        (Ending::Success, Some(answer)) => {
            difference = Comparison::Luogu.difference(&answer, &fs::read(&job.output)?);
            match difference {
                Some(_) => Verdict::WrongAnswer,
                None => Verdict::Accepted,
            }
        }
        (Ending::Success, None) => Verdict::Unchecked,
        (Ending::Failure(_), _) => Verdict::RuntimeError,
        (Ending::OverTime, _) => Verdict::TimeLimit,
        (Ending::OverMemory, _) => Verdict::MemoryLimit,
        (Ending::OverOutput, _) => Verdict::OutputLimit,
    };
    Ok(Report {
        verdict,
        run,
        difference,
    })
}

impl Report {
    /// The lines that explain a WA or an RE.
    pub fn details(&self) -> Vec<String> {
        if let Ending::Failure(status) = &self.run.ending {
            let lines = self
                .run
                .end_of_stderr
                .lines()
                .filter(|line| !line.is_empty());
            let lines = lines
                .tail(5)
                .map(|line| line.replace(char::is_control, " "));
            return [status.clone()].into_iter().chain(lines).collect();
        }
        let difference = self.difference.iter().join("");
        difference.lines().map(String::from).collect()
    }
}
