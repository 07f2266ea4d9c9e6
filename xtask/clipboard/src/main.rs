//! Puts a file on the clipboard. Then it prints one line, which is empty on success and is the
//! error otherwise.

use std::error::Error;
use std::{env, fs};

use arboard::Clipboard;

fn main() {
    if let Err(error) = copy() {
        println!("{error}");
    }
}

fn copy() -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(env::args_os().nth(1).ok_or("expected the path of a file")?)?;
    let uses_x11 = cfg!(all(unix, not(target_os = "macos")));
    if uses_x11 && env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err("there is no display (DISPLAY is not set)".into());
    }
    let mut clipboard = Clipboard::new()?;
    clipboard.set_text(&text)?;
    println!();
    #[cfg(all(unix, not(target_os = "macos")))]
    hold(clipboard, text)?;
    Ok(())
}

/// On X11, each paste asks the program that owns the clipboard for the text. So this keeps running
/// until something else is copied, or until the X server exits.
#[cfg(all(unix, not(target_os = "macos")))]
fn hold(mut clipboard: Clipboard, text: String) -> Result<(), arboard::Error> {
    use std::{process, thread, time::Duration};

    let mut probe = Clipboard::new()?;
    thread::spawn(move || {
        while probe.get_text().is_ok() {
            thread::sleep(Duration::from_secs(1));
        }
        process::exit(0)
    });
    arboard::SetExtLinux::wait(clipboard.set()).text(text)
}
