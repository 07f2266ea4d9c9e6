//! The gate decides whether a file may be written and copied.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use verdict::{Compiler, ProblemToml, Solution, Toolchain, display_path};

pub const ADD_INTERACTOR: &str = "set `interactor = \"interactor.rs\"` in problem.toml, and save the \
    interactor's input as 1.in; the next run creates that program from a template";

/// A fault, with details that do not fit in the gate's one-line message.
pub struct Finding {
    pub fault: Fault,
    pub details: String,
}

/// A reason to hold a file back. The most serious ones come first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fault {
    CompileError,
    TooLarge,
    /// The user's rustc accepts it, but the judge's would not.
    TooNew,
    /// The failed verdicts in words, such as `1 WA, 2 TLE`.
    Failed(String),
    /// The file is for a Luogu contest, and contains this code by other people.
    OthersCode(String),
    Overflow,
    /// A sample passes, but fails with this change to its input, such as `CRLF line ends`.
    FailsWithLineEnds(String),
    /// The overflow check could not be built, or did not finish.
    OverflowUnchecked,
    /// A case passed only because the tolerance is too wide for it.
    ToleranceTooWide,
    /// It needs the judge's platform.
    NotRun,
    MayDiffer,
    /// Neither the judge's rustc nor Clippy is here.
    VersionUnchecked,
    /// No case was checked against an answer. This holds back only a file for the clipboard.
    NothingCompared,
    /// The same for an interactive problem, whose cases need no answer.
    NoInteractorInput,
    /// The same for an interactive problem that has no interactor yet.
    NoInteractor,
}

/// The most serious fault that holds the file back, if there is one.
pub fn decide(findings: &[Finding], is_forced: bool) -> Option<Fault> {
    let faults = findings.iter().map(|finding| &finding.fault);
    faults.filter(|fault| !(is_forced && fault.can_be_forced())).min().cloned()
}

impl Finding {
    pub fn new(fault: Fault, details: impl Display) -> Self {
        Self { fault, details: details.to_string() }
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        Self::new(fault, "")
    }
}

impl Fault {
    /// Whether a judge would call it CE.
    pub fn is_compile_error(&self) -> bool {
        matches!(self, Self::CompileError | Self::TooNew)
    }

    pub fn can_be_forced(&self) -> bool {
        !matches!(self, Self::CompileError | Self::TooLarge)
    }

    /// Advice for the user. There is none if the details already show what to fix.
    pub fn help(&self, solution: &Solution, compiler: &Compiler) -> Option<String> {
        Some(match self {
            Self::CompileError
            | Self::TooLarge
            | Self::TooNew
            | Self::Failed(_)
            | Self::OverflowUnchecked => return None,
            Self::Overflow => {
                "use a wider type; if the overflow is intended, use a `wrapping_*` method".into()
            }
            Self::OthersCode(_) => format!(
                "use only `std` and your own code. Before a contest, write a reader of your own \
                 into xtask/templates/plain.rs. After the contest, click the problem on its page \
                 outside the contest, or remove `contestId` from the `url` in {}",
                display_path(&ProblemToml::path(&solution.folder))
            ),
            Self::FailsWithLineEnds(_) if !compiler.site.rules().has_crlf => {
                "expect a single LF after each line, even the last one, and skip it as white space"
                    .into()
            }
            Self::FailsWithLineEnds(_) => format!(
                "in {}'s tests, each line may end with LF or with two characters, CR and LF; both \
                 are white space, so skip both",
                compiler.site.rules().name
            ),
            Self::ToleranceTooWide => {
                "fix the output, or reduce `tolerance` in problem.toml".into()
            }
            Self::NotRun => {
                "put that code under a `cfg` for its platform, and add a portable version".into()
            }
            Self::MayDiffer => "change the item that is named above".into(),
            Self::VersionUnchecked => {
                Toolchain::of(compiler.project, compiler.site).how_to_install()
            }
            Self::NoInteractorInput => "save an input for the interactor as 1.in".into(),
            Self::NoInteractor => ADD_INTERACTOR.into(),
            Self::NothingCompared => {
                "add a sample with its answer, or set `compare = false` in problem.toml".into()
            }
        })
    }
}

/// The part of a sentence that follows the solution's name.
impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::CompileError => "does not compile",
            Self::TooLarge => "is too large",
            Self::TooNew => "is too new for the judge's rustc",
            Self::Failed(verdicts) => return write!(f, "has {verdicts}"),
            Self::OthersCode(names) => {
                let rule = "Luogu's contests count other people's code as cheating";
                return write!(f, "contains {names}, and {rule}");
            }
            Self::Overflow => "overflows",
            Self::FailsWithLineEnds(ends) => return write!(f, "fails if the input has {ends}"),
            Self::OverflowUnchecked => "could not be checked for overflow",
            Self::ToleranceTooWide => "passes only because `tolerance` is too wide",
            Self::NotRun => "cannot be compiled and run on this platform",
            Self::MayDiffer => "may behave differently as a single file",
            Self::VersionUnchecked => "cannot be checked for the judge's rustc",
            Self::NoInteractorInput => "has no case to run",
            Self::NoInteractor => "is interactive, and has no interactor",
            Self::NothingCompared => "has no sample with an answer",
        })
    }
}

#[test]
fn force_lifts_all_but_a_file_that_no_judge_takes() {
    let faults = [Fault::NothingCompared, Fault::Overflow].map(Finding::from);
    assert!(decide(&[], false).is_none());
    assert!(decide(&faults, false) == Some(Fault::Overflow));
    assert!(decide(&faults, true).is_none());
    for fault in [Fault::CompileError, Fault::TooLarge] {
        assert!(decide(&[Fault::Overflow.into(), fault.clone().into()], true) == Some(fault));
    }
}
