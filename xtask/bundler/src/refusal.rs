//! Why there is no file, with the cause on the first line.

use itertools::Itertools;
use verdict::{Rejected, Site, quoted};

use crate::inline::Program;
use crate::load::Origin;
use crate::print::{Draft, Part};
use crate::tokens::split_words;

const REMEDY: &str = "write what you need of it in the solution";

pub struct Refusal {
    pub rejected: Rejected,
    /// Whether keeping more could not help.
    pub is_final: bool,
}

pub fn too_large(size: usize, parts: &[Part], heaviest: Option<&Part>, site: Site) -> Rejected {
    let (limit, site) = (site.rules().max_source_bytes, site.rules().name);
    let mut parts = parts.iter().take(6).map(|Part { name, bytes }| format!("{bytes:>8}  {name}"));
    let advice = (heaviest.filter(|part| size.saturating_sub(part.bytes) <= limit))
        .map(|Part { name, bytes }| format!("\nThe crate {name} takes {bytes} bytes: {REMEDY}."));
    Rejected::new(format!(
        "{size} bytes is over {site}'s limit of {limit}. The largest parts:\n{}{}",
        parts.join("\n"),
        advice.unwrap_or_default()
    ))
}

/// Names the crate that cannot come along, if rustc's errors point at one.
pub fn explain(errors: Rejected, program: &Program, draft: &Draft, _: Site) -> Refusal {
    let refusal = |message| Refusal { rejected: Rejected::new(message), is_final: false };
    let blamed = errors.spans.iter().map(quoted).collect_vec();
    let words = blamed.iter().flat_map(|text| split_words(text));
    for (word, library) in words.cartesian_product(program.libraries.values()) {
        if let Origin::ProcMacro { package, exports } = &library.origin
            && exports.iter().any(|name| name == word)
        {
            return refusal(format!(
                "`{word}` is a proc macro of {package}, which cannot be bundled: \
                 remove it and write out the code that it stands for"
            ));
        }
    }
    let mut items = errors.spans.iter().filter_map(|span| draft.item_at(span.byte_start));
    let Some((id, library)) = items.find_map(|id| Some((id, program.tree.library_of(id)?))) else {
        return refusal(format!(
            "cargo builds the solution, but it cannot be bundled as written\n{errors}"
        ));
    };
    let (name, errors) = match program.dependency_of(id) {
        Some(name) => (name, errors.message.lines().take(1).collect()),
        None => (library, errors.message),
    };
    refusal(format!(
        "the crate {name} cannot be bundled: {REMEDY}. One file can hold no build script's \
         output, no other file's content and no system library\n{errors}"
    ))
}
