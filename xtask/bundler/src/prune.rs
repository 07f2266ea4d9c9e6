//! Stage 3: the items that the solution needs, found by following names.
//!
//! For a solution that calls `kit::area(s).round()`:
//!
//! ```text
//! pub struct Shape;                     kept: `area` names it
//! impl Drop for Shape { .. }            kept: its type is
//! impl Shape { fn round(..) { .. } }    kept: some `.round()` is called, and may be this one
//! pub fn area(s: Shape) -> f64 { .. }   kept: the solution names it
//! pub fn volume(..) { .. }              dropped
//! ```
//!
//! [`mentions`] lists the names in an item, and [`scope`] says what a name means. [`macros`] finds
//! the macros behind a call, and [`expansion`] guesses what they write. [`inner_impls`] looks into
//! functions. The [`Graph`] holds all that, and [`reach`] walks it.

mod expansion;
mod graph;
mod inner_impls;
mod macros;
mod mentions;
mod reach;
mod scope;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::tree::Ids;
pub use graph::Graph;
pub use reach::prune;

/// What to keep or to drop, whatever the names say.
#[derive(Clone, Default)]
pub struct Selection {
    /// Functions that are kept only if something imports them.
    pub excluded: Ids,
    /// Libraries of which everything is kept.
    pub whole: BTreeSet<String>,
    /// Libraries of which nothing is.
    pub left_out: BTreeSet<String>,
}
