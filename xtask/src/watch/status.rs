//! The last line of a run, which says whether its file was copied.

use std::time::SystemTime;

use anstyle::AnsiColor;
use verdict::{Settings, Solution};

use super::ok_or_print;
use super::run::Outcome;
use crate::gate::Fault;
use crate::{choose, output};

const FORCE: &str = " Type `copy` to copy it anyway.";

#[derive(Default)]
pub struct Status {
    /// The solution that was copied last, and when it had been saved.
    last_copied: Option<(Solution, Option<SystemTime>)>,
}

impl Status {
    pub fn copied(&mut self, solution: &Solution, outcome: &Outcome) {
        self.last_copied = Some((solution.clone(), choose::saved_at(solution)));
        let (start, checks) = (format!("Copied {}", describe(solution)), &outcome.checks);
        let text = match &outcome.forced {
            None => format!("{start}: {checks}."),
            Some(fault) => format!("{start} by force: it {fault} ({checks})."),
        };
        ok_or_print(output::status(colour_of(outcome), &text));
    }

    /// The file passed, and `watch` was started without `--copy`.
    pub fn written(&self, solution: &Solution, outcome: &Outcome, path: &str) {
        let reason = format!("{} is in {path}: {}", describe(solution), outcome.checks);
        self.not_copied(colour_of(outcome), &reason, " Type `copy` to copy it.");
    }

    pub fn held(&self, solution: &Solution, fault: &Fault) {
        let is_wrong = matches!(fault, Fault::Failed(_) | Fault::FailsWithLineEnds(_))
            || fault.is_compile_error()
            || !fault.can_be_forced();
        let colour = if is_wrong { AnsiColor::Red } else { AnsiColor::Yellow };
        let advice = if fault.can_be_forced() { FORCE } else { "" };
        self.not_copied(colour, &format!("{} {fault}", describe(solution)), advice);
    }

    /// Reports a failure of the tools. `state` follows the solution's name.
    pub fn failed(&self, solution: &Solution, state: &str) {
        self.not_copied(AnsiColor::Red, &format!("{} {state}", describe(solution)), "");
    }

    /// Nothing was judged.
    pub fn idle(&self, reason: &str) {
        self.not_copied(AnsiColor::Yellow, reason, " Type a name to judge a solution.");
    }

    /// The user may have copied other text since, so this says nothing about the clipboard itself.
    fn not_copied(&self, colour: AnsiColor, reason: &str, advice: &str) {
        let last = match &self.last_copied {
            None => "Nothing has been copied yet.".into(),
            Some((solution, saved_at)) if choose::saved_at(solution) > *saved_at => {
                format!("Last copied: an older version of {}.", solution.name)
            }
            Some((solution, _)) => {
                format!("Last copied: {}, earlier in this watch.", solution.name)
            }
        };
        ok_or_print(output::status(colour, &format!("Not copied: {reason}. {last}{advice}")));
    }
}

/// Its name, and its judge unless the settings cannot be read.
fn describe(Solution { name, folder, .. }: &Solution) -> String {
    match Settings::load(folder, None) {
        Ok(settings) => format!("{name} for {}", settings.site.rules().name),
        Err(_) => name.clone(),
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
