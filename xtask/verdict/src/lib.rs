//! Builds and runs programs and returns verdicts, for both `cargo xtask` and `cargo test`.
//!
//! [`Settings`] say how a problem is checked and [`cases()`] finds its data. A [`Compiler`] builds
//! the programs, and a [`Grader`] runs a case through the [`runner`] and returns its [`Report`].
//! Nothing here prints: warnings are returned with the results.

mod cases;
mod compiler;
pub mod diagnostic;
mod files;
mod grader;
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

pub use cases::{Case, TestData, cases};
pub use compare::Severity;
pub use compiler::{
    Build, CompileError, Compiler, Crates, OptLevel, Profile, Toolchain, changed_at,
    delete_cached_builds, hash, our_rustup_home, users_rustup_home,
};
pub use files::{
    decode, display_path, entries, escape_controls, lock, try_entries, try_lock, write_atomically,
};
pub use grader::Grader;
pub use helper::Helper;
pub use message::{Level, Message};
pub use panic::Panic;
pub use project::{Project, Solution, build_executable, cargo, is_own};
pub use report::{Excerpt, Report, Verdict};
pub use settings::{Check, Limit, ProblemToml, Settings};
pub use site::{JudgeCrate, OS_MODULES, Rules, Site, is_luogu_contest};
pub use size::Bytes;
