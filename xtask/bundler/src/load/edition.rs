//! Migrates a crate to edition 2024, one edition at a time, as `cargo fix --edition` would.
//!
//! rustc checks the crate in its old edition and proposes fixes, such as `r#gen` for `gen`.

use anyhow::Result;
use cargo_metadata::Package;
use cargo_metadata::diagnostic::Applicability;
use itertools::Itertools;
use verdict::diagnostic::{Diagnostic, Span, bytes, code, lint, primary_spans};
use verdict::{CompileError, Compiler};

use super::modules::{MODULE_IN_MACRO, module_in_macro};
use super::old_macros;
use super::outside::with_dummy_values;
use crate::incompatibility::Incompatibility;
use crate::source::Source;

/// Each old edition, with the lints whose fixes lead to the next.
const STEPS: [(&str, &str); 3] = [
    ("2015", "rust-2018-compatibility"),
    ("2018", "rust-2021-compatibility"),
    ("2021", "rust-2024-compatibility"),
];

/// This lint's fix would only silence a warning, and cost bytes.
const SKIPPED_LINT: &str = "unsafe_op_in_unsafe_fn";

/// Inside a macro, rustc does not mark this lint's fix as safe to apply. It is safe, because it
/// only makes a pattern explicit.
const PATTERNS: &str = "rust_2024_incompatible_pat";

/// This lint has no fix: edition 2024 drops the temporaries of a block's last expression earlier.
const DROP_ORDER: &str = "tail_expr_drop_order";

const MIGRATION_FAILED: &str = "this crate does not compile as one file";

pub fn migrate(mut source: Source, package: &Package, compiler: &Compiler) -> Result<Source> {
    let crates = compiler.crates()?;
    let own_edition = crates[&package.id].target.edition.as_str();
    let is_own = verdict::is_own(package);
    if own_edition < "2024" {
        source = old_macros::mark(&source, own_edition, is_own)?;
    }
    for (edition, lints) in STEPS.into_iter().filter(|&(edition, _)| edition >= own_edition) {
        let mut flags = crates.flags_of(&package.id);
        flags.push("--cap-lints=allow".into());
        flags.extend([format!("--edition={edition}"), format!("--force-warn={lints}")]);
        let mut edits = source.edit();
        match CompileError::catch(compiler.check(with_dummy_values(&source)?.text(), &flags))? {
            Ok(warnings) => {
                for (span, with) in fixes(&warnings) {
                    edits.replace(bytes(span), with);
                }
                let reorderings =
                    lint(&warnings, DROP_ORDER).filter(|found| is_own || has_drop(found));
                for span in reorderings.flat_map(primary_spans).filter(|span| is_here(span)) {
                    edits.insert(bytes(span).start, Incompatibility::DropOrder.comment());
                }
            }
            // This causes an error only if part of the crate is kept.
            Err(errors) => {
                let cause = module_in_macro(&errors).map_or(MIGRATION_FAILED, |_| MODULE_IN_MACRO);
                edits.append(format!("const _: () = compile_error!({cause:?});"));
                return Ok(edits.apply());
            }
        }
        source = edits.apply();
    }
    Ok(source)
}

/// Whether the crate's own `Drop` impl is involved. rustc also warns about any generic value.
fn has_drop(reordering: &Diagnostic) -> bool {
    let mut notes = reordering.children.iter();
    notes.any(|note| note.message.contains("custom destructor") && note.spans.iter().any(is_here))
}

/// The replacements that are safe to apply. rustc repeats one inside a macro for each call.
fn fixes(warnings: &[Diagnostic]) -> impl Iterator<Item = (&Span, &str)> {
    let is_sure = |warning: &Diagnostic, span: &Span| {
        span.suggestion_applicability == Some(Applicability::MachineApplicable)
            || code(warning) == Some(PATTERNS) && span.suggested_replacement.is_some()
    };
    warnings
        .iter()
        .filter(|warning| code(warning).is_some_and(|code| code != SKIPPED_LINT))
        .filter_map(move |warning| {
            warning
                .children
                .iter()
                .find(|help| help.spans.iter().any(|span| is_sure(warning, span)))
        })
        .flat_map(|fix| fix.spans.iter().filter(|span| is_here(span)))
        .filter_map(|span| Some((span, span.suggested_replacement.as_deref()?)))
        .unique_by(|&(span, with)| (bytes(span), with))
}

/// Whether `span` is in the checked text, and not in another crate's macro.
fn is_here(span: &Span) -> bool {
    span.file_name == "main.rs"
}
