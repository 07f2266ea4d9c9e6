//! Lets rustc check a library of which some part cannot compile as one file.
//!
//! Such a part reads a file or a variable that only cargo provides. It may well be pruned later,
//! so for the checks before that it gets a dummy value: `env!("HOME")` becomes `""`.

use anyhow::Result;

use crate::source::{Source, range};
use crate::tokens::{each_level, is, starts_with_call};

/// Each dummy is padded with spaces, so rustc's byte offsets hold for the real source too.
pub fn blanked(source: &Source) -> Result<Source> {
    let mut edits = source.edit();
    each_level(source.tokens()?, &mut |tokens| {
        for at in (0..tokens.len()).filter(|&at| starts_with_call(&tokens[at + 1..])) {
            let is_statement = is(tokens.get(at + 3), ";") && !is(tokens[..at].last(), "=");
            let (dummy, last) = match tokens[at].to_string().as_str() {
                "env" | "include_str" => ("\"\"", at + 2),
                "include_bytes" => ("b\"\"", at + 2),
                "include" | "compile_error" if is_statement => ("", at + 3),
                "include" | "compile_error" => ("todo!()", at + 2),
                _ => continue,
            };
            let place = range(&tokens[at]).start..range(&tokens[last]).end;
            edits.replace(place.clone(), format!("{dummy:0$}", place.len()));
        }
    });
    Ok(edits.apply())
}

#[test]
fn no_byte_moves() {
    let source = Source::new(r#"include!("a"); let x = include!("b"); f(env!("C"));"#);
    let expected = r#"               let x = todo!()      ; f(""       );"#;
    assert_eq!(blanked(&source).unwrap().text(), expected);
}
