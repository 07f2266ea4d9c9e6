//! Interleaved timing of whole processes, file to file.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;

use super::workloads::Workload;
use crate::runner::{Ending, Job, Limits};
use crate::samples::Comparison;
use crate::size::Bytes;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: Bytes::mib(1024),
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

/// A command on an input.
pub struct Entry<'a> {
    pub label: String,
    pub command: &'a [String],
    pub workload: &'a Workload,
}

pub struct Figures {
    pub label: String,
    pub median: Duration,
    pub peak_memory: Option<Bytes>,
}

/// Checks each entry's answer in a first, untimed round, then runs `rounds` in shuffled order.
pub fn measure(
    entries: &[Entry],
    rounds: usize,
    sink: Sink,
    scratch: &Path,
) -> Result<Vec<Figures>> {
    let mut jobs = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let (program, arguments) = entry.command.split_first().context("empty command")?;
        let job = Job {
            program: program.into(),
            arguments: arguments.into(),
            input: scratch.join(format!("{index}.in")),
            output: scratch.join("output"),
            limits: LIMITS,
        };
        fs::write(&job.input, &entry.workload.input)?;
        jobs.push((index, job));
    }
    let mut runs: Vec<Vec<_>> = vec![Vec::new(); entries.len()];
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..=rounds {
        for (index, job) in &mut jobs {
            let (entry, run) = (&entries[*index], job.run()?);
            let (label, ending) = (&entry.label, &run.ending);
            ensure!(
                *ending == Ending::Success,
                "{label}: {ending:?}\n{}",
                run.end_of_stderr
            );
            match round {
                0 => check(entry.workload, &job.output)
                    .with_context(|| format!("{label}: wrong answer"))?,
                _ => runs[*index].push((run.time, run.peak_memory)),
            }
            // Some file systems flush a file that is overwritten.
            if job.output.starts_with(scratch) {
                fs::remove_file(&job.output)?;
            }
            if sink == Sink::Null {
                job.output = NULL_DEVICE.into();
            }
        }
        rng.shuffle(&mut jobs);
    }
    let figures = entries.iter().zip(runs).map(|(entry, mut runs)| {
        runs.sort();
        Figures {
            label: entry.label.clone(),
            median: runs[runs.len() / 2].0,
            peak_memory: runs.iter().filter_map(|run| run.1).max(),
        }
    });
    Ok(figures.collect())
}

/// Reads one period at a time, since the longest output has 380 MB.
fn check(workload: &Workload, output: &Path) -> Result<()> {
    let (mut file, answer) = (fs::File::open(output)?, workload.answer.as_bytes());
    for left in (0..workload.repeats).rev() {
        let length = if left == 0 {
            u64::MAX
        } else {
            answer.len() as u64
        };
        let mut part = Vec::new();
        file.by_ref().take(length).read_to_end(&mut part)?;
        if let Some(difference) = Comparison::Luogu.difference(answer, &part) {
            bail!("{difference}");
        }
    }
    Ok(())
}
