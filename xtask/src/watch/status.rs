//! The last line of a run, which says what is on the clipboard.

use anstyle::AnsiColor;
use verdict::Site;

use super::ok_or_print;
use super::run::Outcome;
use crate::gate::Fault;
use crate::output;

const FORCE: &str = " Type `copy` to copy it anyway.";

#[derive(Default)]
pub struct Status {
    last_copied: Option<String>,
}

/// A solution that was judged.
#[derive(Clone, Copy)]
pub struct JudgedSolution<'a> {
    pub name: &'a str,
    pub site: Site,
}

impl Status {
    pub fn copied(&mut self, JudgedSolution { name, site }: JudgedSolution, outcome: &Outcome) {
        self.last_copied = Some(name.into());
        let (start, checks) = (format!("Copied {name} for {}", site.rules().name), &outcome.checks);
        let text = match &outcome.forced {
            None => format!("{start}: {checks}."),
            Some(fault) => format!("{start} by force: it {fault} ({checks})."),
        };
        ok_or_print(output::status(colour_of(outcome), &text));
    }

    /// The file passed, and `watch` was started without `--copy`.
    pub fn written(&self, judged: JudgedSolution, outcome: &Outcome, path: &str) {
        let state = format!("is in {path}: {}", outcome.checks);
        self.kept(colour_of(outcome), judged, &state, " Type `copy` to copy it.");
    }

    pub fn held(&self, judged: JudgedSolution, fault: &Fault) {
        let is_wrong = matches!(fault, Fault::Failed(_) | Fault::FailsWithCrlf | Fault::TooNew)
            || !fault.can_be_forced();
        let colour = if is_wrong { AnsiColor::Red } else { AnsiColor::Yellow };
        self.kept(
            colour,
            judged,
            &fault.to_string(),
            if fault.can_be_forced() { FORCE } else { "" },
        );
    }

    /// Reports a failure of the tools. `state` follows the solution's name.
    pub fn failed(&self, judged: JudgedSolution, state: &str) {
        self.kept(AnsiColor::Red, judged, state, "");
    }

    /// Nothing was judged.
    pub fn idle(&self, reason: &str) {
        self.not_copied(AnsiColor::Yellow, reason, None, " Type a name to judge a solution.");
    }

    fn kept(
        &self,
        colour: AnsiColor,
        JudgedSolution { name, site }: JudgedSolution,
        state: &str,
        advice: &str,
    ) {
        let reason = format!("{name} for {} {state}", site.rules().name);
        self.not_copied(colour, &reason, Some(name), advice);
    }

    fn not_copied(&self, colour: AnsiColor, reason: &str, name: Option<&str>, advice: &str) {
        let last = match self.last_copied.as_deref() {
            None => "Nothing has been copied yet.".into(),
            Some(last) if Some(last) == name => {
                format!("The clipboard has an older version of {last}.")
            }
            Some(last) => format!("The clipboard has {last}."),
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
