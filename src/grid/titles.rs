//! The one rule for titles: a line above the data that looks like one, and that the first read
//! cannot take as its value.

use std::fmt::Display;

use super::error::quoted;
use super::{Error, LineNumber, Reader, Result, report};

const MAX_TITLES: usize = 10;

impl Reader {
    /// Skips up to ten lines above the data that hold a word, an underline or a Markdown fence,
    /// and names them in a note on stderr. `what` names the data, if only titles come.
    ///
    /// The reads do this themselves, but for a line that they can take as their value.
    pub fn skip_titles(&mut self, what: impl Display) -> Result<()> {
        self.skip_titles_unless(&|_| false, &|| what.to_string())
    }

    pub(super) fn skip_titles_unless(
        &mut self,
        is_value: &dyn Fn(&str) -> bool,
        what: &dyn Fn() -> String,
    ) -> Result<()> {
        let titles = self.pass_titles(is_value)?;
        let Some((first, text)) = titles.first() else { return Ok(()) };
        if self.lines.current()?.is_none() {
            let error = Error::expected(what(), text).noting("every line was taken for a title");
            return Err(error.at(*first));
        }
        let named =
            Vec::from_iter(titles.iter().map(|(line, text)| format!("{line}: {}", quoted(text))));
        report(format_args!("note: {}: skipped as a title", named.join(", ")));
        Ok(())
    }

    /// Moves past the titles, and gives them.
    pub(super) fn pass_titles(
        &mut self,
        is_value: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<(LineNumber, String)>> {
        let mut titles = Vec::new();
        while self.last.is_none()
            && let Some((line, text)) = self.look(0)?
            && looks_like_title(&text)
            && !is_value(&text)
        {
            if titles.len() == MAX_TITLES {
                let what = format!("data after at most {MAX_TITLES} title lines");
                return Err(Error::expected(what, &text).at(line));
            }
            titles.push((line, text));
            self.lines.advance();
        }
        Ok(titles)
    }
}

/// Whether `text` begins like a number or a border.
pub fn starts_as_data(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'|', ..] | [b'.', b'0'..=b'9', ..])
}

/// A word has two letters or more, or is not in ASCII. So `1e5` and `3 x` are mistakes, not titles.
fn looks_like_title(text: &str) -> bool {
    let is_word =
        |run: &str| !run.is_ascii() || run.len() > 1 && run.chars().all(char::is_alphabetic);
    match text.as_bytes() {
        [b'0'..=b'9', ..] => text.split(|c: char| !c.is_alphanumeric()).any(is_word),
        [b'-', b'-', ..] => text.bytes().all(|byte| byte == b'-'),
        _ => !starts_as_data(text),
    }
}
