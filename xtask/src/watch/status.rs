//! The last line of a run, which says whether its file was copied.

use std::fmt::{self, Display};
use std::time::SystemTime;

use anstyle::AnsiColor;
use verdict::Site;

use super::ok_or_print;
use super::run::Outcome;
use crate::gate::Fault;
use crate::output;

const FORCE: &str = " Type `copy` to copy it anyway.";

#[derive(Default)]
pub struct Status {
    /// The name of the solution that was copied last, and when it had been saved.
    last_copied: Option<(String, Option<SystemTime>)>,
}

/// A solution that was judged.
#[derive(Clone, Copy)]
pub struct JudgedSolution<'a> {
    pub name: &'a str,
    /// `None` if its settings cannot be read.
    pub site: Option<Site>,
    pub saved_at: Option<SystemTime>,
}

impl Display for JudgedSolution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)?;
        self.site.map_or(Ok(()), |site| write!(f, " for {}", site.rules().name))
    }
}

impl Status {
    pub fn copied(&mut self, judged: JudgedSolution, outcome: &Outcome) {
        self.last_copied = Some((judged.name.into(), judged.saved_at));
        let (start, checks) = (format!("Copied {judged}"), &outcome.checks);
        let text = match &outcome.forced {
            None => format!("{start}: {checks}."),
            Some(fault) => format!("{start} by force: it {fault} ({checks})."),
        };
        ok_or_print(output::status(colour_of(outcome), &text));
    }

    /// The file passed, and `watch` was started without `--copy`.
    pub fn written(&self, judged: JudgedSolution, outcome: &Outcome, path: &str) {
        let state = format!("is in {path}: {}", outcome.checks);
        self.solution_not_copied(colour_of(outcome), judged, &state, " Type `copy` to copy it.");
    }

    pub fn held(&self, judged: JudgedSolution, fault: &Fault) {
        let is_wrong = matches!(fault, Fault::Failed(_) | Fault::FailsWithCrlf | Fault::TooNew)
            || !fault.can_be_forced();
        let colour = if is_wrong { AnsiColor::Red } else { AnsiColor::Yellow };
        self.solution_not_copied(
            colour,
            judged,
            &fault.to_string(),
            if fault.can_be_forced() { FORCE } else { "" },
        );
    }

    /// Reports a failure of the tools. `state` follows the solution's name.
    pub fn failed(&self, judged: JudgedSolution, state: &str) {
        self.solution_not_copied(AnsiColor::Red, judged, state, "");
    }

    /// Nothing was judged.
    pub fn idle(&self, reason: &str) {
        self.not_copied(AnsiColor::Yellow, reason, None, " Type a name to judge a solution.");
    }

    fn solution_not_copied(
        &self,
        colour: AnsiColor,
        judged: JudgedSolution,
        state: &str,
        advice: &str,
    ) {
        self.not_copied(colour, &format!("{judged} {state}"), Some(judged), advice);
    }

    /// The user may have copied other text since, so this says nothing about the clipboard itself.
    fn not_copied(
        &self,
        colour: AnsiColor,
        reason: &str,
        judged: Option<JudgedSolution>,
        advice: &str,
    ) {
        let last = match (&self.last_copied, judged) {
            (None, _) => "Nothing has been copied yet.".into(),
            (Some((name, saved_at)), Some(now))
                if name == now.name && *saved_at != now.saved_at =>
            {
                format!("Last copied: an older version of {name}.")
            }
            (Some((name, _)), _) => format!("Last copied: {name}, in an earlier run."),
        };
        ok_or_print(output::status(colour, &format!("Not copied: {reason}. {last}{advice}")));
    }
}

/// For a file that was written. Green means that nothing is left for the user to check.
fn colour_of(outcome: &Outcome) -> AnsiColor {
    if outcome.is_compared && outcome.forced.is_none() {
        AnsiColor::Green
    } else {
        AnsiColor::Yellow
    }
}
