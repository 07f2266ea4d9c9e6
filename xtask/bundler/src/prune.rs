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
//! [`mentions`] lists the names in an item, and [`scope`] resolves a name. [`macros`] finds the
//! macros that a call uses, and [`expansion`] estimates what they generate. [`inner_impls`] finds
//! the impls inside functions. The [`Graph`] stores all of this, and [`reach`] traverses it.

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

/// Items to keep or to remove, regardless of which names are used.
#[derive(Clone, Default)]
pub struct Selection {
    /// Functions that are kept only if something imports them.
    pub excluded: Ids,
    /// Libraries that are kept whole.
    pub whole: BTreeSet<String>,
    /// Libraries that are removed whole.
    pub left_out: BTreeSet<String>,
}
