//! The README's three uses from an empty `target`, in processor time.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use fs_err as fs;

use crate::targets::{self, Figures, Target};
use crate::workspace::{Workspace, run};

pub fn bench(workspace: &Workspace, scratch: &Path) -> Result<()> {
    let first = |label: &'static str| -> Result<Figures> {
        let target = scratch.join("target");
        let mut command = workspace.cargo(label.trim_start_matches("cargo "));
        command.env("CARGO_TARGET_DIR", &target).env_remove("JUDGE_RUSTC");
        let before = processor_time();
        run(command.stdin(workspace.input("samples/table-recovery/1.in")?), 0)?;
        let time = processor_time().zip(before).map(|(after, before)| after - before);
        fs::remove_dir_all(target)?;
        Ok(Figures { label, median: time, peak_memory: None })
    };
    let run = first("cargo run")?;
    targets::print(&[
        Target::ratio(&first("cargo test")?, &run).at_most(5.0),
        Target::ratio(&first("cargo xtask bundle table-recovery")?, &run).at_most(5.0),
    ]);
    Ok(())
}

/// User and system time of all the processes that this one has waited for.
#[cfg(unix)]
fn processor_time() -> Option<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
    let micros = (usage.user_time() + usage.system_time()).num_microseconds();
    Some(Duration::from_micros(micros.try_into().ok()?))
}

#[cfg(not(unix))]
fn processor_time() -> Option<Duration> {
    None
}
