//! Lets rustc check a library that has a part which cannot compile in a single file.
//!
//! Such a part reads a file or an environment variable that only cargo provides. It may be pruned
//! later, so the earlier checks use a dummy value: `env!("HOME")` becomes `""`.

use anyhow::Result;

use crate::source::{Source, range};
use crate::tokens::{each_place, is, starts_with_call};

/// Each dummy is padded with spaces, so rustc's byte offsets are valid for the real source too.
pub fn with_dummy_values(source: &Source) -> Result<Source> {
    let mut edits = source.edit();
    each_place(source.tokens()?, &mut |before, name, after| {
        if !starts_with_call(after) {
            return;
        }
        let is_statement = is(after.get(2), ";") && !is(before.last(), "=");
        let (dummy, last) = match name.to_string().as_str() {
            "env" | "include_str" => ("\"\"", &after[1]),
            "include_bytes" => ("b\"\"", &after[1]),
            "include" | "compile_error" if is_statement => ("", &after[2]),
            "include" | "compile_error" => ("todo!()", &after[1]),
            _ => return,
        };
        let place = range(name).start..range(last).end;
        edits.replace(place.clone(), format!("{dummy:0$}", place.len()));
    });
    Ok(edits.apply())
}

#[test]
fn no_byte_moves() {
    let source = Source::new(r#"include!("a"); let x = include!("b"); f(env!("C"));"#);
    let expected = r#"               let x = todo!()      ; f(""       );"#;
    assert_eq!(with_dummy_values(&source).unwrap().text(), expected);
}
