//! The commands as a user runs them, each in a scratch workspace.

mod archive;
mod builds;
mod bundle;
mod cargo_run;
mod cargo_test;
mod checks;
mod clicks;
mod common;
mod crates;
mod gate;
mod hints;
mod install;
mod itertools;
mod judge;
mod line_ends;
mod names;
mod new;
mod plain;
mod processes;
mod progress;
mod run;
mod saves;
mod screen;
mod stress;
mod too_new;
mod watch;
