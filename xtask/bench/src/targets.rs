//! A figure, and the bound that it is held to.

use std::fmt::{self, Display};
use std::time::Duration;

use itertools::Itertools;
use verdict::Bytes;

/// What the rounds of one command came to. Both are `None` if it could not be run here.
pub struct Figures {
    pub label: &'static str,
    pub median: Option<Duration>,
    pub peak_memory: Option<Bytes>,
}

pub struct Target {
    work: String,
    figure: Option<f64>,
    unit: &'static str,
    /// The times that a ratio comes from.
    basis: String,
    bound: String,
}

impl Figures {
    pub fn new(label: &'static str, runs: Vec<(Duration, Option<Bytes>)>) -> Self {
        Self {
            label,
            median: runs.iter().map(|run| run.0).sorted().nth(runs.len() / 2),
            peak_memory: runs.iter().filter_map(|run| run.1).max(),
        }
    }
}

impl Target {
    /// How many times as long `a` takes as `b`.
    pub fn ratio(a: &Figures, b: &Figures) -> Self {
        let times = a.median.zip(b.median);
        Self {
            work: format!("{} / {}", a.label, b.label),
            figure: times.map(|(a, b)| a.div_duration_f64(b)),
            unit: "x",
            basis: times.map_or(String::new(), |(a, b)| format!("{a:.2?} / {b:.2?}")),
            bound: String::new(),
        }
    }

    pub fn memory(run: &Figures) -> Self {
        Self {
            work: format!("{}, peak memory", run.label),
            figure: run.peak_memory.map(Bytes::in_mb),
            unit: " MB",
            basis: String::new(),
            bound: String::new(),
        }
    }

    pub fn at_most(self, bound: f64) -> Self {
        self.bounded("at most", bound, |figure| figure > bound)
    }

    pub fn at_least(self, bound: f64) -> Self {
        self.bounded("at least", bound, |figure| figure < bound)
    }

    fn bounded(self, words: &str, bound: f64, misses: impl Fn(f64) -> bool) -> Self {
        let mark = if self.figure.is_some_and(misses) { "  MISSED" } else { "" };
        let bound = format!("{words} {bound}{}{mark}", self.unit);
        Self { bound, ..self }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { work, figure, unit, basis, bound } = self;
        let figure = figure.map_or("not measured".into(), |figure| format!("{figure:.2}{unit}"));
        f.write_str(format!("{work:<52}{figure:>13}  {basis:<21}{bound}").trim_end())
    }
}

pub fn print(targets: &[Target]) {
    println!("\n{}", targets.iter().join("\n"));
}
