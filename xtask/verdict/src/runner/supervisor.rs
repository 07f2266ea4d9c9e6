//! The process that starts programs, watches their limits, and leaves nothing running.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, process, thread};

use anyhow::Result;
use fs_err as fs;
use serde_json::to_value;

use super::process::{PARENT_HAS_EXITED, run_on_files};
use super::{RunRequest, dialogue, guard};

pub const ARGUMENT: &str = "--supervise";

/// Never returns if this process was started as a supervisor or as a [`guard`].
pub fn supervise_if_asked() {
    match (env::args_os().nth(1), env::args_os().nth(2)) {
        (Some(role), Some(scratch)) if role == ARGUMENT => supervise(scratch.as_ref()),
        (Some(role), Some(program)) if role == guard::ARGUMENT => guard::main(program.as_ref()),
        _ => {}
    }
}

/// Answers each line of stdin with a line of stdout.
fn supervise(scratch: &Path) -> ! {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let _ =
            io::stdin().lines().map_while(Result::ok).try_for_each(|request| sender.send(request));
        PARENT_HAS_EXITED.store(true, Ordering::Relaxed);
    });
    for request in requests {
        let reply = serve(&request, scratch).map_err(|error| format!("{error:#}"));
        // This fails only if the parent process has exited.
        let _ = writeln!(io::stdout(), "{}", serde_json::json!(reply));
    }
    // On Windows, a compiler that is being ended may still hold a file.
    for _ in 0..20 {
        if fs::remove_dir_all(scratch).is_ok() || !scratch.exists() {
            break;
        }
        thread::sleep(Duration::from_millis(50));
    }
    process::exit(0);
}

fn serve(request: &str, scratch: &Path) -> Result<serde_json::Value> {
    Ok(match serde_json::from_slice(request.as_bytes())? {
        RunRequest::Files { process, input, output } => {
            to_value(run_on_files(&process, &input, &output, scratch)?)?
        }
        RunRequest::Dialogue { solution, interactor } => {
            to_value(dialogue::run(&solution, &interactor, scratch)?)?
        }
    })
}
