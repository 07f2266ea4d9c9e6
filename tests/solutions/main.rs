//! The three solutions and the grid module. It is one binary, since each costs time to link.

mod cases;
mod common;
mod grid;
mod input;
mod process;
mod programs;
mod reader;
mod stress;
