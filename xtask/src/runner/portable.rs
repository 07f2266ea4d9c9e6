//! What `std` alone offers: no memory figures, and no process groups. Ctrl-C needs none on
//! Windows, where it reaches every process of the console.

use std::io;
use std::process::{Child, Command};

use bytesize::ByteSize;

pub const CAVEAT: Option<&str> = Some(
    "on this platform memory is neither measured nor limited, and the stack has its usual size",
);

pub fn own_group(_: &mut Command) {}

pub fn prepare(_: &mut Command, _stack: ByteSize) -> io::Result<()> {
    Ok(())
}

pub fn kill(child: &mut Child) {
    // It fails only if the child has already ended.
    let _ = child.kill();
}

pub fn memory_now(_: &Child) -> Option<ByteSize> {
    None
}

pub fn peak_memory() -> Option<ByteSize> {
    None
}
