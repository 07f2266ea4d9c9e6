//! Puts a file on the clipboard. Then it prints one line: an empty one, or what went wrong.

use std::error::Error;
use std::{env, fs};

use arboard::Clipboard;

fn main() {
    if let Err(error) = copy() {
        println!("{error}");
    }
}

fn copy() -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(env::args_os().nth(1).ok_or("name a file")?)?;
    let mut clipboard = Clipboard::new()?;
    clipboard.set_text(&text)?;
    println!();
    // X11 asks the owner for the text at each paste. So this stays until something else is copied.
    #[cfg(all(unix, not(target_os = "macos")))]
    arboard::SetExtLinux::wait(clipboard.set()).text(text)?;
    Ok(())
}
