//! Interleaved timing of whole processes, file to file.

use std::array;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use compare::Comparison;
use fs_err as fs;
use verdict::Bytes;
use verdict::runner::{Ending, Limits, Process, Runner, Surroundings};

use super::targets::Figures;
use super::workloads::Workload;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: Bytes::mib(1024),
    stack: Bytes::mib(1024),
    output: Bytes::mib(1024),
};

/// Where the output of a timed round goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Sink {
    File,
    /// For hundreds of megabytes, where the disk would be what is timed.
    Null,
}

const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// A command on an input. An empty command goes unmeasured.
pub struct Entry<'a> {
    pub label: &'static str,
    pub command: &'a [String],
    pub workload: &'a Workload,
}

/// Checks each entry's answer in a first, untimed round, then runs `rounds` in shuffled order.
pub fn measure<const N: usize>(
    runner: &Runner,
    entries: [Entry; N],
    rounds: usize,
    sink: Sink,
) -> Result<[Figures; N]> {
    let mut jobs = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if let [program, arguments @ ..] = entry.command {
            let process = Process {
                program: program.into(),
                arguments: arguments.iter().map(Into::into).collect(),
                surroundings: Surroundings::Inherited,
                limits: LIMITS,
            };
            let input = runner.scratch().join(format!("{index}.in"));
            fs::write(&input, &entry.workload.input)?;
            jobs.push((index, process, input));
        }
    }
    let (mut runs, mut output) = ([const { Vec::new() }; N], runner.scratch().join("output"));
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..=rounds {
        for (index, process, input) in &jobs {
            let Entry { label, workload, .. } = entries[*index];
            let run = runner.run(process.clone(), input, &output)?;
            ensure!(
                run.ending == Ending::SUCCESS,
                "{label}: {}\n{}",
                run.ending,
                run.end_of_stderr
            );
            match round {
                0 => check(workload, &output).with_context(|| format!("{label}: wrong answer"))?,
                _ => runs[*index].push((run.time, run.peak_memory)),
            }
        }
        if sink == Sink::Null {
            output = NULL_DEVICE.into();
        }
        rng.shuffle(&mut jobs);
    }
    Ok(array::from_fn(|at| Figures::new(entries[at].label, runs[at].clone())))
}

/// Compares the output with the answer one repeat at a time, since the longest has 380 MB.
fn check(workload: &Workload, output: &Path) -> Result<()> {
    let (mut file, answer) = (fs::File::open(output)?, workload.answer.as_bytes());
    for left in (0..workload.repeats).rev() {
        let length = if left == 0 { u64::MAX } else { answer.len() as u64 };
        let mut part = Vec::new();
        file.by_ref().take(length).read_to_end(&mut part)?;
        if let Some(difference) = Comparison::Lines.difference(answer, &part) {
            bail!("{difference}");
        }
    }
    Ok(())
}
