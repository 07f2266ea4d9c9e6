//! A solution and an interactor, with a relay between them that records what they say.
//!
//! The relay keeps reading after one side has exited, so the other side never gets a broken pipe.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::process::{self, PIPE_TIMEOUT, as_input, drain};
use super::{ExitReason, Process, Run};
use crate::Bytes;

/// After a solution fails, the interactor has this long to reject what it has read so far.
const GRACE_PERIOD: Duration = Duration::from_millis(300);
const TURNS_KEPT: usize = 10;
const BYTES_KEPT: usize = 400;

#[derive(Serialize, Deserialize)]
pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// Whether the interactor ended before it could know that the solution had failed.
    pub is_independent: bool,
    /// The last lines, each with its speaker.
    pub end: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

#[derive(Default)]
struct Transcript {
    turns: VecDeque<(Speaker, Vec<u8>)>,
    /// The bytes that each side has written.
    written: [u64; 2],
}

#[derive(Clone, Default)]
struct Relay(Arc<Mutex<Transcript>>);

/// What the two sides know of each other while they run.
#[derive(Default)]
struct SharedState {
    relay: Relay,
    has_rejected: AtomicBool,
    /// What the interactor had written when the solution's failure became final.
    written_at_failure: OnceLock<Bytes>,
}

pub fn run(solution: &Process, interactor: &Process, scratch: &Path) -> Result<Dialogue> {
    let state = &SharedState::default();
    let (solution_input, to_solution) = io::pipe()?;
    let (interactor_input, to_interactor) = io::pipe()?;
    // While this is held, the interactor cannot see that the solution has ended.
    let held = to_interactor.try_clone()?;
    let (relaying, relay_end) = mpsc::channel();
    let solution_output =
        state.relay.forward(Speaker::Solution, to_interactor, relaying.clone())?;
    let interactor_output = state.relay.forward(Speaker::Interactor, to_solution, relaying)?;

    thread::scope(|scope| {
        let (sender, interactor_end) = mpsc::channel();
        scope.spawn(move || {
            let streams = [interactor_input.into(), interactor_output];
            let run = state.run(Speaker::Interactor, interactor, streams, scratch);
            state.has_rejected.store(!has_succeeded(&run), Ordering::Relaxed);
            sender.send(run)
        });
        let streams = [solution_input.into(), solution_output];
        let solution = state.run(Speaker::Solution, solution, streams, scratch);

        let mut early = None;
        if !has_succeeded(&solution) {
            early = interactor_end.recv_timeout(GRACE_PERIOD).ok();
            state.written_at_failure.get_or_init(|| state.written(Speaker::Interactor));
        }
        let is_independent = has_succeeded(&solution) || early.is_some();
        drop(held);
        let interactor = early.map_or_else(|| interactor_end.recv(), Ok)??;
        let _ = relay_end.recv_timeout(PIPE_TIMEOUT);
        let end = state.relay.transcript().lines();
        Ok(Dialogue { solution: solution?, interactor, is_independent, end })
    })
}

fn has_succeeded(run: &Result<Run>) -> bool {
    run.as_ref().is_ok_and(|run| run.exit_reason == ExitReason::SUCCESS)
}

impl SharedState {
    fn run(
        &self,
        speaker: Speaker,
        program: &Process,
        streams: [Stdio; 2],
        scratch: &Path,
    ) -> Result<Run> {
        process::run(
            program,
            streams,
            &|| self.written(speaker),
            &|| self.is_cancelled(speaker),
            scratch,
        )
    }

    fn written(&self, speaker: Speaker) -> Bytes {
        Bytes(self.relay.transcript().written[speaker as usize])
    }

    /// An interactor that keeps replying to a failed solution is just slow, so it is cancelled.
    fn is_cancelled(&self, speaker: Speaker) -> bool {
        match speaker {
            Speaker::Solution => self.has_rejected.load(Ordering::Relaxed),
            Speaker::Interactor => {
                self.written_at_failure.get().is_some_and(|&before| self.written(speaker) > before)
            }
        }
    }
}

impl Relay {
    /// A stdout for `speaker` that leads to `listener`. `relaying` is dropped when it has closed.
    fn forward(
        &self,
        speaker: Speaker,
        mut listener: PipeWriter,
        relaying: Sender<()>,
    ) -> Result<Stdio> {
        let relay = self.clone();
        let (pipe, stdout) = io::pipe()?;
        thread::spawn(move || {
            drain(pipe, |bytes| {
                relay.transcript().add(speaker, bytes);
                let bytes = match speaker {
                    Speaker::Solution => bytes.into(),
                    Speaker::Interactor => as_input(bytes),
                };
                // It fails only if the listener has ended.
                let _ = listener.write_all(&bytes);
            });
            drop(relaying);
        });
        Ok(stdout.into())
    }

    fn transcript(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transcript {
    fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        self.written[speaker as usize] += bytes.len() as u64;
        if self.turns.back().is_none_or(|turn| turn.0 != speaker) {
            self.turns.push_back((speaker, Vec::new()));
        }
        if let Some((_, said)) = self.turns.back_mut() {
            said.extend_from_slice(bytes);
            said.drain(..said.len().saturating_sub(BYTES_KEPT));
        }
        self.turns.drain(..self.turns.len().saturating_sub(TURNS_KEPT));
    }

    fn lines(&self) -> String {
        let mut text = String::new();
        for (speaker, said) in &self.turns {
            let speaker = ["solution:  ", "interactor:"][*speaker as usize];
            for line in String::from_utf8_lossy(said).lines() {
                text += &format!("{speaker} {line}\n");
            }
        }
        text
    }
}
