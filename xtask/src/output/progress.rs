//! Says what a command is doing when a step takes more than two seconds.
//!
//! A terminal gets one line that is erased again. A file or a pipe gets a note for each step.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anstream::AutoStream;
use verdict::{Level, Message, escape_controls, progress};

const INTERVAL: Duration = Duration::from_millis(100);

const ERASE_LINE: &str = "\r\x1B[K";
/// A line that wraps could not be erased.
const WRAP_OFF: &str = "\x1B[?7l";
const WRAP_ON: &str = "\x1B[?7h";

/// The line that the terminal shows now. It is locked while anything is printed.
static LINE: Mutex<String> = Mutex::new(String::new());

#[derive(Clone, Copy, PartialEq)]
pub enum ReportTo {
    Anywhere,
    OnlyOnTerminal,
}

pub fn start_reporting(place: ReportTo) {
    if super::supports_control_codes(io::stderr()) {
        thread::spawn(keep_line_up_to_date);
    } else if place == ReportTo::Anywhere {
        thread::spawn(print_notes);
    }
}

/// Erases the line. It is not drawn again until the result is dropped.
pub fn erase() -> MutexGuard<'static, String> {
    let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
    replace(&mut line, String::new());
    line
}

fn keep_line_up_to_date() {
    loop {
        thread::sleep(INTERVAL);
        let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
        let text = progress::current().map(|it| format!("{} {}", note(&it.text), it.counter()));
        replace(&mut line, text.unwrap_or_default());
    }
}

fn print_notes() {
    let mut printed = HashSet::new();
    loop {
        thread::sleep(INTERVAL);
        let _line = erase();
        if let Some(activity) = progress::current().filter(|it| printed.insert(it.text.clone())) {
            let _ = writeln!(io::stderr(), "{}", note(&activity.text));
        }
    }
}

fn replace(line: &mut String, text: String) {
    if *line != text {
        // `NO_COLOR` does not apply to these codes.
        let codes = format!("{ERASE_LINE}{WRAP_OFF}{text}{WRAP_ON}");
        let _ = AutoStream::always(io::stderr()).write_all(codes.as_bytes());
        *line = text;
    }
}

fn note(text: &str) -> Message {
    Message::new(Level::Note, format_args!("{}...", escape_controls(text)))
}
