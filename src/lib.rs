//! What the solutions in `src/bin/` share.

#![warn(missing_docs)]

pub mod grid;

/// Compiles the example in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/input.md")]
struct Manual;
