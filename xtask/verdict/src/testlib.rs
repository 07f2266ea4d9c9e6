//! How a checker or an interactor gives its verdict, by the protocol of testlib.

use anyhow::Result;

use crate::report::{CheckResult, section};
use crate::runner::{ExitReason, Run};
use crate::{Helper, Site, Verdict};

/// `role` names the helper in the reason.
pub fn check_result(role: &str, helper: &Helper, run: &Run, site: Site) -> Result<CheckResult> {
    let meaning = match run.exit_reason {
        ExitReason::Exit(code) => meaning(code, &run.stderr, site),
        _ => None,
    };
    let (verdict, remark) = meaning.ok_or_else(|| helper.failure(run))?;
    let message = match run.stderr.trim() {
        "" if verdict == Verdict::WrongAnswer => "rejected, with no message",
        message => message,
    };
    let title = remark.map_or(role.into(), |remark| format!("{role} ({remark})"));
    Ok(CheckResult::new(verdict, section(&title, message).trim_start()))
}

/// The verdict and a note about it. `None` if the helper itself failed.
fn meaning(code: i32, message: &str, site: Site) -> Option<(Verdict, Option<String>)> {
    let number_after = |start: &str| {
        let rest = message.lines().find_map(|line| line.strip_prefix(start))?;
        Some(rest.split([' ', '(', ')']).find_map(|word| word.parse::<f64>().ok()))
    };
    let wrong = |remark: String| Some((Verdict::WrongAnswer, Some(remark)));
    // `quitf(_pc(n), ..)` exits with the code n, even if that code has another meaning.
    if let Some(score) = number_after("partially correct") {
        return wrong(format!("partially correct, score {}", score.unwrap_or(code.into())));
    }
    match (code, number_after("points").flatten()) {
        (0, _) => Some((Verdict::Accepted, None)),
        (1, _) => Some((Verdict::WrongAnswer, None)),
        (2, _) => wrong("wrong format".into()),
        (7, Some(1.0)) if site == Site::Luogu => Some((Verdict::Accepted, None)),
        (7, Some(points)) => wrong(format!("partial points, score {points}")),
        (7, None) => wrong("partial points".into()),
        _ => None,
    }
}

#[test]
fn the_message_counts_as_well_as_the_exit_code() {
    use {Site::*, Verdict::*};
    let cases = [
        (0, "ok 3 numbers", Luogu, Some((Accepted, ""))),
        (1, "wrong answer partially correct", Luogu, Some((WrongAnswer, ""))),
        (2, "wrong output format", Luogu, Some((WrongAnswer, "wrong format"))),
        (0, "partially correct (0) no", Luogu, Some((WrongAnswer, "partially correct, score 0"))),
        (
            50,
            "debug\npartially correct (50)",
            Luogu,
            Some((WrongAnswer, "partially correct, score 50")),
        ),
        (7, "points 1.0 all", Luogu, Some((Accepted, ""))),
        (7, "points 0.5 of 1", Luogu, Some((WrongAnswer, "partial points, score 0.5"))),
        (7, "points 1", Codeforces, Some((WrongAnswer, "partial points, score 1"))),
        (3, "FAIL no answer", Luogu, None),
        (42, "", Luogu, None),
    ];
    for (code, message, site, expected) in cases {
        let found = meaning(code, message, site);
        let found =
            found.as_ref().map(|(verdict, remark)| (*verdict, remark.as_deref().unwrap_or("")));
        assert_eq!(found, expected, "{message}");
    }
}
