//! Times two pieces of work in alternation, and prints the ratio.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use itertools::Itertools;
use verdict::Bytes;

pub struct Work<'a> {
    label: &'static str,
    run: Box<dyn Fn() -> Result<Cost> + 'a>,
}

pub struct Cost {
    pub time: Duration,
    pub memory: Option<Bytes>,
}

/// A limit on the ratio between the two times.
#[derive(Clone, Copy)]
pub enum Bound {
    Any,
    AtMost(f64),
    AtLeast(f64),
}

/// The work, its peer, and the bound.
pub type Row<'a> = (&'a Work<'a>, &'a Work<'a>, Bound);

impl<'a> Work<'a> {
    pub fn new(label: &'static str, run: impl Fn() -> Result<Cost> + 'a) -> Self {
        Self { label, run: Box::new(run) }
    }

    /// Work that costs the wall time of `run`.
    pub fn timed(label: &'static str, run: impl Fn() -> Result<()> + 'a) -> Self {
        Self::new(label, move || {
            let start = Instant::now();
            run().map(|()| start.elapsed().into())
        })
    }
}

impl From<Duration> for Cost {
    fn from(time: Duration) -> Self {
        Self { time, memory: None }
    }
}

/// Prints each row's ratio of medians, and the peak memory of its work.
pub fn print(rounds: usize, rows: &[Row]) -> Result<()> {
    for &(work, peer, bound) in rows {
        let mut costs = [Vec::new(), Vec::new()];
        for round in 0..rounds {
            for side in [round % 2, 1 - round % 2] {
                let Work { label, run } = [work, peer][side];
                costs[side].push(run().context(*label)?);
            }
        }
        let peak = costs[0].iter().filter_map(|cost| cost.memory).max();
        let peak = peak.map_or(String::new(), |peak| format!(", {:.1} MB", peak.in_mb()));
        let [time, peers] =
            costs.map(|all| all.iter().map(|cost| cost.time).sorted().collect_vec()[rounds / 2]);
        let ratio = time.div_duration_f64(peers);
        let bound = match bound {
            Bound::AtMost(most) if ratio > most => format!("at most {most}x  MISSED"),
            Bound::AtLeast(least) if ratio < least => format!("at least {least}x  MISSED"),
            Bound::AtMost(most) => format!("at most {most}x"),
            Bound::AtLeast(least) => format!("at least {least}x"),
            Bound::Any => String::new(),
        };
        let labels = format!("{} / {}", work.label, peer.label);
        let basis = format!("{time:.2?}{peak} / {peers:.2?}");
        println!("{labels:<52}{ratio:>6.2}x  {basis:<32}{bound}");
    }
    Ok(())
}
