//! `cargo xtask bench`: builds the crate in `xtask/bench/`, and hands it the arguments.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use verdict::Project;

/// Time the solutions and the commands, and check their answers
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn main(project: &Project, Arguments { arguments }: &Arguments) -> Result<ExitCode> {
    let mut command = verdict::cargo();
    command.args(["run", "--package=bench", "--manifest-path"]);
    let status =
        command.arg(project.root().join("Cargo.toml")).arg("--").args(arguments).status()?;
    Ok(ExitCode::from(if status.success() { 0 } else { 2 }))
}
