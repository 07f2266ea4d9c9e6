//! Moves a crate to edition 2024 without changing what it does, as `cargo fix --edition` would.

use anyhow::Result;
use itertools::Itertools;
use verdict::json::Package;
use verdict::json::{Diagnostic, Span};
use verdict::{Compiler, Rejected};

use super::outside::blanked;
use crate::bundle::configurations::lint;
use crate::bundle::edit::Edits;

/// Each old edition, with the lints whose fixes lead to the next.
const STEPS: [(&str, &str); 3] = [
    ("2015", "rust-2018-compatibility"),
    ("2018", "rust-2021-compatibility"),
    ("2021", "rust-2024-compatibility"),
];

/// Its fix would only silence a warning, and cost bytes.
const HARMLESS: &str = "unsafe_op_in_unsafe_fn";

/// It has no fix. In the user's own code the value is wrapped in an error, which counts if kept.
const DROP_ORDER: (&str, &str) = (
    "tail_expr_drop_order",
    r#"({ compile_error!("edition 2024 drops this temporary earlier: move the crate to it"); "#,
);

/// It counts as soon as anything of the crate is kept.
const UNMOVED: &str = r#"const _: () = compile_error!("this crate does not compile as one file");"#;

pub fn migrate(mut text: String, package: &Package, compiler: &Compiler) -> Result<String> {
    let crates = compiler.crates()?;
    for (edition, lints) in
        STEPS.into_iter().filter(|step| step.0 >= crates[&package.id].target.edition.as_str())
    {
        let mut flags = crates.links_to(crates.uses(&package.id, false));
        flags.extend(["--crate-type=lib", "--cap-lints=allow"].map(String::from));
        flags.extend([format!("--edition={edition}"), format!("--force-warn={lints}")]);
        let Ok(warnings) = Rejected::catch(compiler.check(&blanked(&text)?, &flags))? else {
            return Ok(text + UNMOVED);
        };
        let is_needed = |warning: &&Diagnostic| warning.code().is_some_and(|code| code != HARMLESS);
        let fixes = warnings.iter().filter(is_needed).filter_map(|warning| {
            let is_sure =
                |span: &Span| span.suggestion_applicability.as_deref() == Some("MachineApplicable");
            warning.children.iter().find(|advice| advice.spans.iter().any(is_sure))
        });
        let fixes = fixes
            .flat_map(|fix| &fix.spans)
            .filter_map(|span| Some((span, span.suggested_replacement.as_deref()?)));
        let reorderings = lint(&warnings, DROP_ORDER.0).filter(|_| package.source.is_none());
        let reorderings =
            reorderings.flat_map(|warning| &warning.spans).filter(|span| span.is_primary);

        let mut edits = Edits::new(&text);
        let is_here = |span: &Span| span.file_name == "main.rs";
        let fixes = fixes.filter(|(span, _)| is_here(span));
        let fixes = fixes.map(|(span, with)| (span.byte_start, span.byte_end, with));
        let marks = reorderings.filter(|span| is_here(span)).flat_map(|span| {
            [(span.byte_start, DROP_ORDER.1), (span.byte_end, " })")]
                .map(|(at, with)| (at, at, with))
        });
        // A fix inside a macro comes once for each call.
        for (start, end, with) in fixes.chain(marks).unique() {
            edits.replace(start..end, with);
        }
        text = edits.apply();
    }
    Ok(text)
}
