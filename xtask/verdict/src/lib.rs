//! The one way to a verdict, for `cargo xtask` and `cargo test` alike.
//!
//! [`Settings`] say how a problem is checked and [`cases()`] finds its data. A [`Compiler`] builds
//! the programs, and an [`Examiner`] runs a case through the [`runner`] and gives its [`Report`].
//! Nothing here prints: warnings are returned with the results.

mod cases;
mod compiler;
pub mod diagnostic;
mod examiner;
mod files;
mod helper;
mod message;
mod panic;
pub mod progress;
mod project;
mod report;
pub mod runner;
mod settings;
mod site;
mod size;
mod testlib;

pub use cases::{Case, Data, cases};
pub use compiler::{
    Build, Compiler, Crates, OptLevel, Profile, Rejected, changed_at, forget_builds, hash,
    install_folder, lacks_judges_rustc,
};
pub use examiner::Examiner;
pub use files::{decode, entries, is_locked, lock, printable, shown, write_whole};
pub use helper::Helper;
pub use message::{Level, Message};
pub use panic::Panic;
pub use project::{Project, Solution, build_executable, cargo, is_own};
pub use report::{Excerpt, Report, Verdict};
pub use settings::{Check, Keys, Limit, Settings};
pub use site::{JudgeCrate, OS_MODULES, Rules, Site, is_luogu_contest};
pub use size::Bytes;
