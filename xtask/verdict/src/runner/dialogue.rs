//! A solution and an interactor, with a relay between them that records what they say.
//!
//! The relay goes on reading after one side has ended, so the other never meets a broken pipe.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::process::{self, LINGER, append, drain};
use super::{Ending, Process, Run};
use crate::{Bytes, Helper};

/// After a solution fails, the interactor has this long to reject what it has read so far.
const GRACE: Duration = Duration::from_millis(300);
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
enum Side {
    Solution,
    Interactor,
}

#[derive(Default)]
struct Record {
    turns: VecDeque<(Side, Vec<u8>)>,
    /// The bytes that each side has written.
    written: [u64; 2],
}

#[derive(Clone, Default)]
struct Relay(Arc<Mutex<Record>>);

pub fn run(solution: &Process, interactor: &Process, scratch: &Path) -> Result<Dialogue> {
    let ((solution_input, to_solution), (interactor_input, to_interactor)) =
        (io::pipe()?, io::pipe()?);
    // While this is held, the interactor's input stays open.
    let held = to_interactor.try_clone()?;
    let (relay, (relaying, relayed)) = (Relay::default(), mpsc::channel());
    let solution_output = relay.forward(Side::Solution, to_interactor, relaying.clone())?;
    let interactor_output = relay.forward(Side::Interactor, to_solution, relaying)?;

    let has_rejected = AtomicBool::new(false);
    // What the interactor had written when the solution's failure became final.
    let replied = OnceLock::new();
    let written = |side: Side| Bytes(relay.record().written[side as usize]);
    // An interactor that goes on replying to a failed solution is only slow, and is not waited for.
    let is_cancelled = |side: Side| match side {
        Side::Solution => has_rejected.load(Ordering::Relaxed),
        Side::Interactor => replied.get().is_some_and(|&before| written(side) > before),
    };
    let run = |side: Side, program, streams| {
        process::run(program, streams, &|| written(side), &|| is_cancelled(side), scratch)
    };
    let has_succeeded =
        |run: &Result<Run>| run.as_ref().is_ok_and(|run| run.ending == Ending::SUCCESS);
    let (running, ended) = mpsc::channel::<()>();
    let (solution, interactor, is_independent) = thread::scope(|scope| {
        let interactor = scope.spawn(|| {
            let run =
                run(Side::Interactor, interactor, [interactor_input.into(), interactor_output]);
            has_rejected.store(!has_succeeded(&run), Ordering::Relaxed);
            drop(running);
            run
        });
        let solution = run(Side::Solution, solution, [solution_input.into(), solution_output]);
        let is_independent =
            has_succeeded(&solution) || ended.recv_timeout(GRACE) != Err(RecvTimeoutError::Timeout);
        if !is_independent {
            replied.get_or_init(|| written(Side::Interactor));
        }
        drop(held);
        (solution, interactor.join(), is_independent)
    });
    let _ = relayed.recv_timeout(LINGER);
    Ok(Dialogue {
        solution: solution?,
        interactor: interactor.map_err(|_| anyhow!("the interactor's thread failed"))??,
        is_independent,
        end: relay.record().lines(),
    })
}

impl Relay {
    /// A stdout for `side` that leads to `listener`. `relaying` is dropped when it has closed.
    fn forward(&self, side: Side, mut listener: PipeWriter, relaying: Sender<()>) -> Result<Stdio> {
        let (relay, (pipe, stdout)) = (self.clone(), io::pipe()?);
        thread::spawn(move || {
            drain(pipe, |bytes| {
                relay.record().add(side, bytes);
                let bytes = match side {
                    Side::Solution => bytes.into(),
                    Side::Interactor => Helper::as_input(bytes),
                };
                // It fails only if the listener has ended.
                let _ = listener.write_all(&bytes);
            });
            drop(relaying);
        });
        Ok(stdout.into())
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Record {
    fn add(&mut self, side: Side, bytes: &[u8]) {
        self.written[side as usize] += bytes.len() as u64;
        if self.turns.back().is_none_or(|turn| turn.0 != side) {
            self.turns.push_back((side, Vec::new()));
        }
        if let Some((_, said)) = self.turns.back_mut() {
            append(said, bytes, BYTES_KEPT);
        }
        self.turns.drain(..self.turns.len().saturating_sub(TURNS_KEPT));
    }

    fn lines(&self) -> String {
        let mut text = String::new();
        for (side, said) in &self.turns {
            let speaker = ["solution:  ", "interactor:"][*side as usize];
            for line in String::from_utf8_lossy(said).lines() {
                text += &format!("{speaker} {line}\n");
            }
        }
        text
    }
}
