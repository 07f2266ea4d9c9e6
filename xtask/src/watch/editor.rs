//! `--open COMMAND`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Context, Result};
use verdict::runner;

use crate::output;

#[derive(Clone)]
pub struct Editor {
    program: String,
    arguments: Vec<String>,
}

impl Editor {
    /// `command` is the path of a program, which may contain spaces, or else words such as `code
    /// -r`.
    pub fn parse(command: &str) -> Result<Self> {
        if Path::new(command).is_file() {
            return Ok(Self { program: command.into(), arguments: Vec::new() });
        }
        let mut words = command.split_whitespace().map(String::from);
        Ok(Self {
            program: words.next().context("the command is empty")?,
            arguments: words.collect(),
        })
    }

    /// Does not wait for the editor, which keeps running after Ctrl-C.
    pub fn open(&self, file: &Path) -> Result<()> {
        let name = format!("--open {:?}", self.program);
        let failure = || format!("cannot run {name}");
        // `Command` looks for `code.exe` alone, and VS Code's launcher is `code.cmd`.
        let mut command = Command::new(which::which(&self.program).with_context(failure)?);
        command.args(&self.arguments).arg(file);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        runner::own_group(&mut command);
        let mut editor = command.spawn().with_context(failure)?;
        thread::spawn(move || match editor.wait() {
            Ok(status) if !status.success() => output::warning(format!("{name} failed ({status})")),
            _ => {}
        });
        Ok(())
    }
}
