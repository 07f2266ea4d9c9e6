//! A panic, as a Rust program reports it on stderr.

use itertools::Itertools;

/// Signs of a path into the standard library or a fetched crate.
const FOREIGN: [&str; 4] = ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/"];

pub struct Panic<'a> {
    /// All that stands before the backtrace.
    pub before: &'a str,
    /// The last line of the message.
    pub message: &'a str,
    /// Those in the user's own code, the innermost first.
    pub frames: Vec<Frame<'a>>,
}

#[derive(Clone, PartialEq)]
pub struct Frame<'a> {
    pub function: &'a str,
    /// Such as `src/bin/a.rs:3:5`.
    pub place: String,
}

impl<'a> Panic<'a> {
    /// The last one that has a backtrace.
    pub fn of(stderr: &'a str) -> Option<Self> {
        let (before, backtrace) = stderr.rsplit_once("stack backtrace:")?;
        let frame = |(function, place): (&'a str, &str)| {
            let place = place.strip_prefix("at ")?.replace('\\', "/");
            let is_own = place.contains(".rs:") && !FOREIGN.iter().any(|sign| place.contains(sign));
            let short = &place[place.rfind("/src/bin/").map_or(0, |at| at + 1)..];
            let function = function.split_once(": ").map_or(function, |(_, name)| name);
            is_own.then(|| Frame { function, place: short.into() })
        };
        let frames = backtrace.lines().map(str::trim).tuple_windows().filter_map(frame);
        Some(Self { before, message: before.lines().last()?, frames: frames.dedup().collect() })
    }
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
