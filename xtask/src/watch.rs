//! `cargo xtask watch`: takes problems, and judges and bundles each save, for a whole contest.

mod aside;
mod editor;
mod imports;
mod saves;
pub mod worker;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Result;
use verdict::{Project, printable, runner};

use crate::clipboard;
use crate::output;
use editor::Editor;
use imports::Imports;
use saves::{Save, Saves};
use worker::{Worker, WorkerId};

/// One save is often several changes. It is over when none has come for this long.
const QUIET: Duration = Duration::from_millis(15);

/// Take problems from Competitive Companion, and judge and bundle each save
#[derive(clap::Args)]
pub struct Arguments {
    /// Where to wait for Competitive Companion, on 127.0.0.1 [default: 4244]
    #[arg(long)]
    port: Option<u16>,
    /// Put each file that passes every check on the clipboard
    #[arg(long)]
    copy: bool,
    /// Open each new solution with this, such as `code`; it is run without a shell
    #[arg(long, value_name = "COMMAND", value_parser = Editor::parse)]
    open: Option<Editor>,
}

enum Event {
    Saved(Save),
    /// What there is to watch may have changed.
    Rearranged,
    Ended(WorkerId, Ending),
}

#[derive(PartialEq)]
enum Ending {
    Bundled,
    Failed,
}

struct Session {
    copies: bool,
    xtask: PathBuf,
    events: Sender<Event>,
    saves: Saves,
    imports: Imports,
    running: Option<Worker>,
    /// Has read the workspace already, and waits for the next save.
    standby: Option<Worker>,
    last_judged: Option<String>,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let (sender, events) = mpsc::channel();
    let mut xtask = runner::this_program()?;
    if cfg!(windows) {
        xtask = report(aside::step_aside(&xtask)).unwrap_or(xtask);
    }
    let mut session = Session {
        copies: arguments.copy,
        xtask,
        saves: Saves::watch(project, &sender)?,
        events: sender,
        imports: Imports::start(project, arguments.port, arguments.open.clone()),
        running: None,
        standby: None,
        last_judged: None,
    };
    if arguments.copy {
        report(clipboard::build(project));
    }
    session.standby = session.hire().ok();
    output::say("Watching. Save a solution to judge it; Ctrl-C ends this.")?;
    loop {
        session.handle(burst(&events)?);
    }
}

/// The next event, and those that follow it at once.
fn burst(events: &Receiver<Event>) -> Result<Vec<Event>> {
    let mut burst = vec![events.recv()?];
    while let Ok(event) = events.recv_timeout(QUIET) {
        burst.push(event);
    }
    Ok(burst)
}

/// No error ends the watch.
fn report<T>(result: Result<T>) -> Option<T> {
    result.map_err(output::error).ok()
}

impl Session {
    fn handle(&mut self, events: Vec<Event>) {
        let (mut saves, mut is_rearranged) = (Vec::new(), false);
        for event in events {
            match event {
                Event::Saved(save) => saves.push(save),
                Event::Rearranged => is_rearranged = true,
                Event::Ended(id, outcome) => self.conclude(id, outcome),
            }
        }
        if is_rearranged {
            report(self.saves.renew(&self.events));
        }
        saves.dedup();
        saves.retain(|save| self.is_news(save));
        let has_library = saves.contains(&Save::Library);
        if has_library {
            // What it has read of the workspace may be out of date.
            self.standby = None;
        }
        if let Some(name) = saves.into_iter().filter_map(Save::solution).next_back() {
            self.judge(Some(name));
        } else if has_library {
            self.judge(self.last_judged.clone().filter(|name| self.saves.has_solution(name)));
        }
    }

    fn is_news(&self, save: &Save) -> bool {
        let Save::Solution(name) = save else { return true };
        if self.imports.is_untouched(name) {
            return false;
        }
        let exists = self.saves.has_solution(name);
        if !exists {
            output::remark(format!(
                "note: src/bin/{}.rs is not there, so it was not judged",
                printable(name)
            ));
        }
        exists
    }

    /// Without a name, it takes the solution that was saved last.
    fn judge(&mut self, name: Option<String>) {
        if let Some(outdated) = self.running.take() {
            outdated.cancel();
        }
        let worker = self.standby.take().map_or_else(|| self.hire(), Ok);
        self.running = report(worker.and_then(|worker| worker.give(name.as_deref())));
        self.last_judged = name;
        if self.running.is_none() {
            self.say_not_copied();
        }
    }

    fn conclude(&mut self, id: WorkerId, outcome: Ending) {
        self.standby.take_if(|worker| worker.id == id);
        if self.running.take_if(|worker| worker.id == id).is_some() {
            if outcome == Ending::Failed {
                self.say_not_copied();
            }
            self.standby = self.hire().ok();
        }
    }

    fn hire(&self) -> Result<Worker> {
        Worker::start(&self.xtask, self.copies, self.events.clone())
    }

    fn say_not_copied(&self) {
        if self.copies {
            output::remark(clipboard::NOT_COPIED);
        }
    }
}
