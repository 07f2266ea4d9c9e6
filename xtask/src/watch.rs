//! `cargo xtask watch`: imports problems, and judges and bundles a solution on each save.
//!
//! This file has the event loop. The [`session`] handles each event.

mod editor;
mod files;
mod paths;
mod run;
mod running_exe;
mod saves;
mod session;
mod status;
mod warm_up;
pub mod worker;

use std::io::{self, BufRead};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use verdict::{Project, runner};

use crate::new::{self, Listener, Problem};
use crate::{clipboard, output};
use editor::Editor;
use session::Session;
use worker::WorkerId;

/// How long to wait before trying a busy port again.
const RETRY: Duration = Duration::from_secs(1);

/// Import problems from Competitive Companion, and judge and bundle a solution on each save
#[derive(clap::Args)]
pub struct Arguments {
    /// The port on 127.0.0.1 on which to listen for Competitive Companion [default: 4244]
    #[arg(long)]
    port: Option<u16>,
    /// Put each file that passes every check on the clipboard
    #[arg(long)]
    copy: bool,
    /// Open each imported solution with this command, such as `code`; no shell is used
    #[arg(long, value_name = "COMMAND", value_parser = Editor::parse)]
    open: Option<Editor>,
}

enum Event {
    Clicked(Problem),
    Typed(String),
    Ended(WorkerId),
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let (sender, events) = mpsc::channel();
    let mut xtask = runner::this_program()?;
    if cfg!(windows) {
        xtask = ok_or_print(running_exe::move_running_exe(&xtask, project)).unwrap_or(xtask);
    }
    send_clicks(arguments.port, sender.clone());
    send_typed_lines(sender.clone());
    let mut session = Session::new(project.clone(), xtask, arguments.copy, sender);
    if arguments.copy {
        ok_or_print(clipboard::build(project));
    }
    output::stdout_line(
        "Watching. Save a solution to judge it, or type its name or `help`. Press Ctrl-C to stop.",
    )?;
    loop {
        let event = events.recv_timeout(session.pause());
        // Saves are handled first, because a save may make the run that has just ended out of date.
        session.poll_files();
        match event {
            Ok(Event::Clicked(problem)) => session.import(&problem, arguments.open.as_ref()),
            Ok(Event::Typed(line)) => {
                session.run_command(line.trim()).unwrap_or_else(output::error)
            }
            Ok(Event::Ended(id)) => session.finish_run(id),
            Err(_) => {}
        }
    }
}

fn send_clicks(port: Option<u16>, events: Sender<Event>) {
    let start = move || Listener::start(port, "--port");
    let mut listener = start();
    if let Err(error) = &listener {
        output::warning(format!("problems cannot be imported until the port is free: {error:#}"));
    }
    thread::spawn(move || {
        loop {
            if let Ok(listener) = &listener {
                let payloads = ok_or_print(listener.first()).unwrap_or_default();
                let send = |problem: Problem| Ok(events.send(Event::Clicked(problem))?);
                new::take_all(payloads, Some(listener), send);
            } else {
                thread::sleep(RETRY);
                listener = start();
            }
        }
    });
}

fn send_typed_lines(events: Sender<Event>) {
    thread::spawn(move || {
        for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let _ = events.send(Event::Typed(String::from_utf8_lossy(&line).into()));
        }
    });
}

/// Prints the error, because `watch` continues after any error.
fn ok_or_print<T>(result: Result<T>) -> Option<T> {
    result.map_err(output::error).ok()
}
