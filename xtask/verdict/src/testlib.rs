//! How a checker or an interactor gives its verdict, by the protocol of testlib.

use anyhow::Result;

use crate::report::{Ruling, section};
use crate::runner::{Ending, Run};
use crate::{Helper, Verdict};

/// `role` names the helper in the reason.
pub fn ruling(role: &str, helper: &Helper, run: &Run) -> Result<Ruling> {
    let (verdict, remark) = match run.ending {
        Ending::Exit(0) => (Verdict::Accepted, ""),
        Ending::Exit(1) => (Verdict::WrongAnswer, ""),
        Ending::Exit(2) => (Verdict::WrongAnswer, " (wrong format)"),
        Ending::Exit(7) => (Verdict::WrongAnswer, " (partial points)"),
        _ => return Err(helper.failure(run)),
    };
    let message = match run.end_of_stderr.trim() {
        "" if verdict == Verdict::WrongAnswer => "rejected, with no message",
        message => message,
    };
    Ok(Ruling::new(verdict, section(&format!("{role}{remark}"), message).trim_start()))
}
