//! Turns a failure to bundle into its cause and what to do about it.

use anyhow::{Error, Result, bail};

use super::Bundle;
use super::tokens::{each_level, is, starts_with_call};
use crate::compiler::{CRATES, Rejected, cargo};
use crate::project::Solution;

/// proconio's procedural macros, each with what replaces it.
const PROC_MACROS: [(&str, &str); 2] = [
    ("fastout", "write to a `BufWriter::new(stdout().lock())`"),
    (
        "derive_readable",
        "implement `proconio::source::Readable` by hand",
    ),
];

/// Macros that read the author's machine at compile time.
const OUTSIDE_DATA: [&str; 4] = ["include", "include_str", "include_bytes", "env"];

pub fn explain(solution: &Solution, error: Error) -> Error {
    let message = match error.downcast::<Rejected>() {
        Ok(Rejected(message)) => message,
        Err(error) => return error,
    };
    let quoted_after = |words| Some(message.split_once(words)?.1.split_once('`')?.0);
    let foreign = quoted_after("unlinked crate `").or_else(|| quoted_after("find crate for `"));
    let is_named = |(name, _): &&(&str, &str)| message.contains(&format!("{name}`"));
    let is_called = |name: &&&str| message.contains(&format!("{name}!("));
    let explanation = if let Some((name, remedy)) = PROC_MACROS.iter().find(is_named) {
        format!("`#[{name}]` is a proc macro, which cannot be bundled: remove it and {remedy}")
    } else if let Some(name) = foreign {
        format!(
            "`{name}` is not a module, nor a crate that can be bundled ({}): \
             put the code that you need in the solution or the library\n{message}",
            CRATES.join(", ")
        )
    } else if let Some(errors) = cargo_errors(solution) {
        format!("the solution does not compile\n{errors}")
    } else if let Some(name) = OUTSIDE_DATA.iter().find(is_called) {
        outside_data(name)
    } else {
        format!("cargo builds the solution, but it cannot be bundled as written\n{message}")
    };
    Rejected(explanation).into()
}

/// Such a macro may well compile here, and it never will on a judge.
pub fn refuse_outside_data(bundle: &Bundle) -> Result<()> {
    let mut found = None;
    each_level(
        bundle.text.parse().map_err(syn::Error::from)?,
        &mut |tokens| {
            for call in tokens
                .windows(3)
                .filter(|call| starts_with_call(&call[1..]))
            {
                found = found.or(OUTSIDE_DATA.iter().find(|name| is(call.first(), name)));
            }
        },
    );
    match found {
        Some(name) => bail!(Rejected(outside_data(name))),
        None => Ok(()),
    }
}

fn outside_data(name: &str) -> String {
    format!("`{name}!` reads what a judge does not have: put the content in the source")
}

/// The compiler's message with the user's own files and lines, if cargo fails too.
fn cargo_errors(solution: &Solution) -> Option<String> {
    let output = cargo()
        .args(["check", "--quiet", "--color=never", "--bin", &solution.name])
        .output()
        .ok()?;
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}
