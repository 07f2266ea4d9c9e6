//! A message with its level, in the form that rustc uses: `warning: text`.

use std::fmt::{self, Display};

#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Warning,
    Note,
    Help,
}

pub struct Message {
    level: Level,
    text: String,
}

impl Message {
    pub fn new(level: Level, text: impl Display) -> Self {
        Self { level, text: text.to_string() }
    }

    /// Adds this message to `text`, on a new line.
    pub fn append_to(self, text: &mut String) {
        *text += &format!("\n{self}");
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let level = match self.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
            Level::Help => "help",
        };
        write!(f, "{level}: {}", self.text)
    }
}
