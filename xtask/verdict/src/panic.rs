//! A panic, as a Rust program reports it on stderr.

use itertools::Itertools;

use crate::display_path;

/// Parts of a path that show that it is in the standard library or in a downloaded crate.
const FOREIGN: [&str; 4] = ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/"];

pub struct Panic<'a> {
    /// The text before the backtrace.
    pub before: &'a str,
    /// The last line of the message.
    pub message: &'a str,
    /// The frames in the user's own code, the innermost first.
    pub frames: Vec<Frame<'a>>,
}

#[derive(Clone, PartialEq)]
pub struct Frame<'a> {
    pub function: &'a str,
    /// Such as `src/bin/a.rs:3:5`.
    pub place: String,
}

impl<'a> Panic<'a> {
    /// Parses the last panic in `stderr` that has a backtrace.
    pub fn of(stderr: &'a str) -> Option<Self> {
        let (before, backtrace) = stderr.rsplit_once("stack backtrace:")?;
        let frame = |(function, place): (&'a str, &str)| {
            let function = function.split_once(": ").map_or(function, |(_, name)| name);
            Some(Frame { function, place: own_place(place.strip_prefix("at ")?)? })
        };
        let frames = backtrace.lines().map(str::trim).tuple_windows().filter_map(frame);
        Some(Self { before, message: before.lines().last()?, frames: frames.dedup().collect() })
    }

    /// The places in the user's code, the innermost first.
    pub fn places(&self) -> Vec<String> {
        let report = self.before.rsplit_once("panicked at ").and_then(|(_, at)| at.lines().next());
        let reported = report.and_then(|place| own_place(place.trim_end_matches(':')));
        // The frames come first, because the message counts a tab as four columns.
        self.frames.iter().map(|frame| frame.place.clone()).chain(reported).collect()
    }
}

/// The short form of a place, if it is in the user's code.
fn own_place(place: &str) -> Option<String> {
    let place = place.replace('\\', "/");
    let is_own = place.contains(".rs:") && !FOREIGN.iter().any(|sign| place.contains(sign));
    is_own.then(|| display_path(place[place.rfind("/src/bin/").map_or(0, |at| at + 1)..].as_ref()))
}

#[test]
fn only_the_users_frames_are_kept() {
    let stderr = "thread 'main' panicked at x\r\nattempt to add with overflow\r\nstack backtrace:
        0: core::iter::Iterator::sum
            at /rustc/abc\\library\\core\\src\\iter.rs:1:1
        1: main::total
            at C:\\my work\\src\\bin\\a.rs:3:5
        2: __libc_start_main
            at ./csu/libc-start.c:360:3";
    let Panic { message, frames, .. } = Panic::of(stderr).unwrap();
    assert_eq!(message, "attempt to add with overflow");
    assert!(frames == [Frame { function: "main::total", place: "src/bin/a.rs:3:5".into() }]);
}

#[test]
fn without_frames_the_message_gives_the_place() {
    let stderr = "thread 'main' panicked at src\\bin\\a.rs:3:2:\noverflow\nstack backtrace:\n";
    assert_eq!(Panic::of(stderr).unwrap().places(), ["src/bin/a.rs:3:2"]);
}
