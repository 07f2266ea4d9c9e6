//! A problem's folder: its cases, its settings, and how an output is held against an answer.
//!
//! `tests/samples.rs` includes this module by path, so that `cargo test` reads folders the same
//! way without building xtask. It must not use the rest of xtask.

mod cases;
mod compare;
mod settings;

pub use cases::{Case, cases};
pub use compare::{Comparison, Difference};
pub use settings::Settings;
