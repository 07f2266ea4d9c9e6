//! Lets rustc check a library of which a part cannot compile alone: it reads a file or a variable
//! that only cargo provides, or it was marked as an error.

use anyhow::Result;

use crate::bundle::edit::{Edits, range};
use crate::bundle::tokens::{each_level, is, starts_with_call};

/// `text` with an empty value in the place of each such macro call. No byte moves.
pub fn blanked(text: &str) -> Result<String> {
    let blanks = [
        ("env", "\"\""),
        ("include_str", "\"\""),
        ("include_bytes", "b\"\""),
        ("include", ""),
        ("compile_error", ""),
    ];
    let mut edits = Edits::new(text);
    each_level(text.parse().map_err(syn::Error::from)?, &mut |tokens| {
        for (at, name) in tokens.iter().enumerate() {
            if let Some((_, blank)) = blanks.iter().find(|(known, _)| is(Some(name), known))
                && starts_with_call(&tokens[at + 1..])
            {
                // Of the last two, a call with a semicolon stands for items, any other for a value.
                let (end, blank) = match (*blank, tokens.get(at + 3)) {
                    ("", Some(end)) if is(Some(end), ";") && !is(tokens[..at].last(), "=") => {
                        (end, "")
                    }
                    ("", _) => (&tokens[at + 2], "todo!()"),
                    _ => (&tokens[at + 2], *blank),
                };
                let place = range(name).start..range(end).end;
                edits.replace(place.clone(), format!("{blank:0$}", place.len()));
            }
        }
    });
    Ok(edits.apply())
}
