//! Writes out what `#[fastout]` does, for a judge that cannot run the macro.

use syn::Block;

use crate::source::Edits;

/// Inside `body`, `print!` and `println!` go to a buffer wherever `condition` holds. An early
/// return drops the buffer, which flushes it too. No line is added.
pub fn expand(body: &Block, condition: Option<&str>, edits: &mut Edits) {
    let cfg = condition.map_or(String::new(), |condition| format!("#[cfg({condition})] "));
    let shadow = |name: &str, writer: &str| {
        let write = format!("use ::std::io::Write as _; ::std::{writer}!(__out, $($t)*).unwrap()");
        format!(
            "{cfg}#[allow(unused_macros)] macro_rules! {name} {{ ($($t:tt)*) => {{{{ {write} }}}} }}"
        )
    };
    let start = format!(
        "{{ {cfg}let mut __out = ::std::io::BufWriter::new(::std::io::stdout().lock()); {} {} let __result = {{",
        shadow("print", "write"),
        shadow("println", "writeln")
    );
    let end = format!("}}; {cfg}::std::io::Write::flush(&mut __out).unwrap(); __result }}");
    let braces = body.brace_token.span;
    edits.replace(braces.open().byte_range(), start);
    edits.replace(braces.close().byte_range(), end);
}
