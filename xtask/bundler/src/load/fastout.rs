//! Expands `#[fastout]` for a judge that does not have the macro.

use syn::{AttrStyle, Attribute, Block};

use crate::source::{Edits, range};

/// Inside `body`, `print!` and `println!` write to a buffer wherever `condition` holds. An early
/// return drops the buffer, which flushes it too.
pub fn expand(attributes: &[Attribute], body: &Block, condition: Option<&str>, edits: &mut Edits) {
    let cfg = condition.map_or(String::new(), |condition| format!("#[cfg({condition})] "));
    let shadow = |name: &str, writer: &str| {
        format!(
            "
    {cfg}#[allow(unused_macros)]
    macro_rules! {name} {{
        ($($t:tt)*) => {{{{
            use ::std::io::Write as _;
            ::std::{writer}!(__out, $($t)*).unwrap()
        }}}};
    }}"
        )
    };
    let (print, println) = (shadow("print", "write"), shadow("println", "writeln"));
    let start = format!(
        "
    {cfg}let mut __out = ::std::io::BufWriter::new(::std::io::stdout().lock());{print}{println}
    let __result = {{"
    );
    let end = format!(
        "    }};
    {cfg}::std::io::Write::flush(&mut __out).unwrap();
    __result
}}"
    );
    let braces = body.brace_token.span;
    // An attribute such as `#![allow(..)]` has to stay first in the body.
    let inner = attributes.iter().rfind(|found| matches!(found.style, AttrStyle::Inner(_)));
    edits.insert(inner.map_or(braces.open().byte_range(), range).end, start);
    edits.replace(braces.close().byte_range(), end);
}
