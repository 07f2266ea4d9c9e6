//! The kinds of work: a program on an input, a command, and a save under `watch`.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, BufReader, Lines, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail, ensure};
use compare::Comparison;
use fs_err as fs;
use verdict::runner::{Environment, ExitReason, Limits, Process, Runner};
use verdict::{Bytes, Compiler, Solution};

use crate::timing::{Cost, Work};
use crate::workloads::Workload;
use crate::workspace::{Workspace, run};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: Bytes::mib(1024),
    stack: Bytes::mib(1024),
    output: Bytes::mib(1024),
};

const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// The solution that the commands work on.
const EDITED: &str = include_str!("../programs/edited.rs");

/// A program and its arguments.
pub type CommandLine = Vec<String>;

pub struct Bench<'a> {
    pub workspace: Workspace,
    pub compiler: Compiler<'a>,
    pub runner: Runner,
}

pub struct Watch {
    child: Child,
    lines: RefCell<Lines<BufReader<PipeReader>>>,
}

impl Bench<'_> {
    /// A solution, or one of `programs/`: its bundle, and its build against the crates.
    pub fn builds(&self, name: &str) -> Result<[CommandLine; 2]> {
        let Self { workspace, compiler, .. } = self;
        let program = workspace.root.join(format!("xtask/bench/programs/{name}.rs"));
        let name = if program.exists() { "baseline" } else { name };
        if program.exists() {
            workspace.write("src/bin/baseline.rs", fs::read(program)?)?;
        }
        let bundle = run(&mut workspace.cargo(&format!("xtask bundle {name} --stdout")), 0)?;
        let linked = compiler.build_solution(&Solution::at(&workspace.root, name).source)?.path;
        Ok([compiler.build_submission(&bundle, &[])?, linked]
            .map(|path| vec![path.display().to_string()]))
    }

    /// The first run's answer is checked. Long output is then discarded, or it would time the disk.
    pub fn program<'a>(
        &'a self,
        label: &'static str,
        line: &[String],
        load: &'a Workload,
    ) -> Work<'a> {
        let process = Process {
            program: PathBuf::from(&line[0]),
            arguments: line[1..].iter().map(Into::into).collect(),
            environment: Environment::Inherited,
            limits: LIMITS,
        };
        let input = self.runner.scratch().join(verdict::hash(&load.input).to_string());
        let is_checked = Cell::new(false);
        Work::new(label, move || {
            let mut output = self.runner.scratch().join("output");
            if !is_checked.get() {
                fs::write(&input, &load.input)?;
            } else if load.repeats > 1 {
                output = NULL_DEVICE.into();
            }
            let run = self.runner.run(process.clone(), &input, &output)?;
            ensure!(run.exit_reason == ExitReason::SUCCESS, "{}\n{}", run.exit_reason, run.stderr);
            if !is_checked.replace(true) {
                check(load, &output)?;
            }
            Ok(Cost { time: run.time, memory: run.peak_memory })
        })
    }

    /// Writes the solution `edited` to `path`, with `addition` and a new comment.
    pub fn edit(&self, path: &str, addition: &str) -> Result<()> {
        self.workspace.write(path, format!("{EDITED}{addition}// {:?}\n", SystemTime::now()))
    }

    /// Runs `cargo WORDS`, which must exit with `code`.
    pub fn cargo(&self, words: &str, code: i32) -> Result<()> {
        let input = self.workspace.input("xtask/bench/programs/edited.in")?;
        run(self.workspace.cargo(words).stdin(input), code).map(drop)
    }

    /// `cargo WORDS` from an empty `target`, in the processor time of all its processes.
    #[cfg(unix)]
    pub fn first(&self, words: &'static str) -> Work<'_> {
        use nix::sys::resource::{UsageWho, getrusage};
        use nix::sys::time::TimeValLike;

        let used =
            || getrusage(UsageWho::RUSAGE_CHILDREN).map(|it| it.user_time() + it.system_time());
        Work::new(words, move || {
            let target = self.runner.scratch().join("target");
            let mut command = self.workspace.cargo(words);
            command.env("CARGO_TARGET_DIR", &target).env_remove("JUDGE_RUSTC");
            let before = used()?;
            run(command.stdin(self.workspace.input("samples/table-recovery/1.in")?), 0)?;
            fs::remove_dir_all(target)?;
            Ok(Duration::from_micros((used()? - before).num_microseconds().try_into()?).into())
        })
    }

    pub fn watch(&self) -> Result<Watch> {
        let (output, writer) = io::pipe()?;
        let mut command = self.workspace.cargo("xtask watch --port 0 --copy");
        let child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let watch = Watch { child, lines: BufReader::new(output).lines().into() };
        watch.until("Watching").map(|_| watch)
    }
}

impl Watch {
    /// From a save of `edited` to the line with these words.
    pub fn save<'a>(&'a self, label: &'static str, words: &'a str, bench: &'a Bench) -> Work<'a> {
        Work::new(label, move || {
            let start = Instant::now();
            bench.edit("src/bin/edited.rs", "")?;
            let line = self.until(words)?;
            let time = start.elapsed();
            // The last line of a run says "Copied" or "Not copied".
            if !line.contains("opied") {
                self.until("opied")?;
            }
            Ok(time.into())
        })
    }

    fn until(&self, words: &str) -> Result<String> {
        for line in self.lines.borrow_mut().by_ref() {
            let line = line?;
            if line.contains(words) {
                return Ok(line);
            }
            ensure!(!line.starts_with("Not copied"), line);
        }
        bail!("watch ended")
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Compares the output with the answer one repeat at a time, since the longest has 380 MB.
fn check(workload: &Workload, output: &Path) -> Result<()> {
    let mut file = fs::File::open(output)?;
    for left in (0..workload.repeats).rev() {
        let length = if left == 0 { u64::MAX } else { workload.answer.len() as u64 };
        let mut part = Vec::new();
        file.by_ref().take(length).read_to_end(&mut part)?;
        if let Some(difference) = Comparison::Lines.difference(workload.answer.as_bytes(), &part) {
            bail!("wrong answer\n{difference}");
        }
    }
    Ok(())
}
