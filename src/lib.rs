//! What the solutions in `src/bin/` share.

#![warn(missing_docs)]

pub mod grid;
