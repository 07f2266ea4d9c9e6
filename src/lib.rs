//! What the solutions in `src/bin/` share. Add a module of your own with one more `pub mod`.

pub mod grid;

/// Compiles the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/grid.md")]
struct Manual;
