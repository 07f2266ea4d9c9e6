//! Explains why a solution cannot be bundled. The cause is on the first line.

use itertools::Itertools;
use verdict::diagnostic::{bytes, span_text};
use verdict::{CompileError, Level, Message, Site};

use crate::inline::Program;
use crate::load::{MODULE_IN_MACRO, Origin, module_in_macro};
use crate::print::{Draft, Part, Sizes};
use crate::provided;
use crate::tokens::split_words;
use crate::tree::Id;

const HELP: &str = "write the part that you need in the solution itself";

pub struct Refusal {
    pub compile_error: CompileError,
    /// Whether keeping more could not help.
    pub is_final: bool,
}

pub fn too_large(Sizes { total, parts, dependencies }: &Sizes, site: Site) -> String {
    let others = dependencies.iter().filter_map(|part| provided::advice(&part.name, site)).join("");
    let limit = site.rules().max_source_bytes;
    let site = site.rules().name;
    let mut parts = parts.iter().take(6).map(|Part { name, bytes }| format!("{bytes:>8}  {name}"));
    let advice = dependencies
        .first()
        .filter(|part| part.bytes > (total - limit).min(total / 2))
        .map(|Part { name, bytes }| format!("The crate {name} takes {bytes} bytes: {HELP}. "));
    format!(
        "{total} bytes is over {site}'s limit of {limit}. {}The largest parts:\n{}{others}",
        advice.unwrap_or_default(),
        parts.join("\n"),
    )
}

/// Why a draft does not compile, although cargo builds the solution.
pub fn explain(errors: CompileError, program: &Program, draft: &Draft, site: Site) -> Refusal {
    if let Some(cause) = proc_macro(&errors, program, site) {
        return Refusal { compile_error: CompileError::new(cause), is_final: true };
    }
    let inlined = program.libraries.values().filter_map(|library| match &library.origin {
        Origin::Foreign { dependency, .. } => Some(dependency),
        Origin::ProcMacro { dependency, .. } => dependency.as_ref(),
        Origin::Own => None,
    });
    let advice = inlined.unique().filter_map(|name| provided::advice(name, site)).join("");
    let module = || {
        let id = draft.item_at(bytes(module_in_macro(&errors)?).start)?;
        Some(blame(id, &format!("declares a module, and {MODULE_IN_MACRO}"), program))
    };
    if let Some(cause) = outside_data(&errors, program, draft).or_else(module) {
        return Refusal { compile_error: CompileError::new(cause + &advice), is_final: true };
    }
    let first = errors.message.lines().next().unwrap_or_default();
    let mut message = match errors.spans.iter().find_map(|span| draft.item_at(bytes(span).start)) {
        Some(id) => {
            blame(id, &format!("does not compile as part of a single file: {first}"), program)
        }
        None => format!(
            "cargo builds the solution, but the bundled file does not compile: {first}\n{errors}"
        ),
    };
    let sizes = draft.sizes(program);
    if sizes.total > site.rules().max_source_bytes {
        let note = format!("before unused code is removed, {}", too_large(&sizes, site));
        Message::new(Level::Note, note).append_to(&mut message);
    } else {
        message += &advice;
    }
    Refusal { compile_error: CompileError::new(message), is_final: false }
}

/// The error for a draft that uses a proc macro of a crate which the judge has in another version.
pub fn wrong_version(program: &Program, draft: &Draft, site: Site) -> Option<CompileError> {
    let mut libraries = draft.kept.iter().filter_map(|&id| program.tree.library_of(id));
    libraries.find_map(|name| match &program.libraries[name].origin {
        Origin::ProcMacro { dependency, .. } => {
            version_advice(dependency, site).map(CompileError::new)
        }
        _ => None,
    })
}

fn version_advice(dependency: &Option<String>, site: Site) -> Option<String> {
    let name = dependency.as_ref()?;
    Some(format!("your version of {name} cannot be inlined{}", provided::advice(name, site)?))
}

fn proc_macro(errors: &CompileError, program: &Program, site: Site) -> Option<String> {
    let texts = errors.spans.iter().map(span_text).collect_vec();
    let words = texts.iter().flat_map(|text| split_words(text));
    words.cartesian_product(program.libraries.values()).find_map(|(word, library)| {
        let Origin::ProcMacro { package, exports, dependency } = &library.origin else {
            return None;
        };
        if !exports.iter().any(|name| name == word) {
            return None;
        }
        version_advice(dependency, site).or(Some(format!(
            "`{word}` is a proc macro of {package}, which cannot be bundled: \
             replace it with the code that it generates"
        )))
    })
}

fn outside_data(errors: &CompileError, program: &Program, draft: &Draft) -> Option<String> {
    errors.spans.iter().find_map(|span| {
        let call = span_text(span);
        let (name, arguments) = call.split_once('!')?;
        let what = match name {
            "env" if arguments.contains("OUT_DIR") => "a build script's output",
            "env" => "an environment variable with `env!`",
            "include" | "include_str" | "include_bytes" => &format!("a file with `{name}!`"),
            _ => return None,
        };
        let fault = format!("reads {what}, which a judge does not have");
        Some(blame(draft.item_at(bytes(span).start)?, &fault, program))
    })
}

fn blame(id: Id, fault: &str, program: &Program) -> String {
    let name = program.dependency_of(id).or(program.tree.library_of(id)).unwrap_or_default();
    let item = program.tree.describe(id);
    let help = Message::new(Level::Help, HELP);
    format!("the crate {name} cannot be bundled, because {item} {fault}\n{help}")
}
