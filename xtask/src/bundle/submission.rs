//! Runs the stages up to the file's text, and says why when they fail.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use verdict::json::PackageId;
use verdict::{Compiler, Profile, Rejected, Site, Solution, quoted, remark};

use super::inline::{Program, inline};
use super::load::{Origin, Root};
use super::print::{Bundle, print};
use super::prune::{Pruned, prune};
use super::tokens::{each_level, is, split_words, starts_with_call};

/// Macros whose value depends on where the code stands.
const POSITIONS: [&str; 4] = ["line", "column", "file", "module_path"];

const REMEDY: &str = "write what you need of it in the solution";

pub struct Submission {
    bundle: Bundle,
    site: Site,
    /// The crates that the judge has to provide.
    external: BTreeMap<String, PackageId>,
    warnings: Vec<String>,
}

/// `compiler` names the judge. The stages run the user's own rustc, which surely takes their code.
pub fn make(solution: &Solution, compiler: &Compiler) -> Result<Submission> {
    let own = &Compiler::own(compiler.project, compiler.site, Profile::Release, compiler.scratch());
    let stages = || {
        let root = Root::load(solution, own)?;
        let made = Rejected::catch(assemble(&root, &root.crates, own))?;
        // A crate that only switched-off code uses is no reason to refuse.
        if !made.as_ref().is_ok_and(|made| made.size().is_ok()) {
            let needed = root.needs(own)?;
            if needed != root.crates {
                return assemble(&root, &needed, own);
            }
        }
        Ok(made?)
    };
    let submission = match Rejected::catch(stages())? {
        Ok(submission) => submission,
        Err(rejected) => {
            // This build's message has the user's own files and lines.
            own.solution(&solution.source).context("the solution does not compile")?;
            bail!(rejected);
        }
    };
    for warning in &submission.warnings {
        remark!("{warning}");
    }
    Ok(submission)
}

fn assemble(root: &Root, crates: &[String], compiler: &Compiler) -> Result<Submission> {
    let sources = root.with_crates(crates, compiler)?;
    let program = inline(&sources)?;
    let links = compiler.crates()?.links_to(sources.external.iter());
    let Pruned { kept, outcome } = prune(&program, compiler, &links)?;
    let bundle = print(&program, &kept);
    let mut warnings = outcome.map_err(|rejected| explain(rejected, &program, &bundle))?;
    warnings.extend(position_warning(&program, &bundle)?);
    let used = sources.external.iter().filter(|(name, _)| bundle.text.contains(*name));
    let used = used.map(|(_, id)| &compiler.project[id]);
    let used = used.map(|package| format!("{} {}", package.name, package.version)).join(", ");
    if !used.is_empty() {
        warnings.push(format!("note: {} must have {used}", compiler.site.rules().name));
    }
    Ok(Submission { bundle, site: compiler.site, external: sources.external, warnings })
}

/// Names the crate that cannot come along, if rustc's errors point at one.
fn explain(rejected: Rejected, program: &Program, bundle: &Bundle) -> Rejected {
    let blamed = rejected.spans.iter().map(quoted).collect_vec();
    let words = blamed.iter().flat_map(|text| split_words(text));
    for (word, origin) in words.cartesian_product(program.origins.values()) {
        if let Origin::ProcMacro { package, macros } = origin
            && macros.iter().any(|name| name == word)
        {
            return Rejected::new(format!(
                "`{word}` is a proc macro of {package}, which cannot be bundled: \
                 remove it and write out the code that it stands for"
            ));
        }
    }
    let mut items = rejected.spans.iter().filter_map(|span| bundle.item_at(span.byte_start));
    let Some((id, library)) = items.find_map(|id| Some((id, program.tree.library_of(id)?))) else {
        return Rejected::new(format!(
            "cargo builds the solution, but it cannot be bundled as written\n{rejected}"
        ));
    };
    let (name, errors) = match program.dependency_of(id) {
        Some(name) => (name, rejected.message.lines().take(1).collect()),
        None => (library, rejected.message),
    };
    Rejected::new(format!(
        "the crate {name} cannot be bundled: {REMEDY}. One file can hold no build script's \
         output, no other file's content and no system library\n{errors}"
    ))
}

fn position_warning(program: &Program, bundle: &Bundle) -> Result<Option<String>> {
    let mut found = None;
    let is_defined =
        |name: &str| program.tree.ids().any(|id| program.tree.macro_name(id) == Some(name));
    each_level(bundle.text.parse().map_err(syn::Error::from)?, &mut |tokens| {
        for call in tokens.windows(3).filter(|call| starts_with_call(&call[1..])) {
            let item = bundle.item_at(call[0].span().byte_range().start);
            if item.and_then(|id| program.dependency_of(id)).is_none() {
                found = found
                    .or(POSITIONS.iter().find(|name| is(call.first(), name) && !is_defined(name)));
            }
        }
    });
    Ok(found.map(|name| {
        format!("warning: `{name}!` gives a place in the bundle, not in your own files")
    }))
}

impl Submission {
    pub fn text(&self) -> &str {
        &self.bundle.text
    }

    /// Describes the size against the limit.
    pub fn size(&self) -> Result<String> {
        let (rules, size) = (self.site.rules(), self.text().len());
        let (limit, site) = (rules.max_source_bytes, rules.name);
        let parts = self.bundle.parts.iter().take(6);
        let mut parts = parts.map(|(name, bytes)| format!("{bytes:>8}  {name}"));
        let heaviest = self
            .bundle
            .dependencies
            .first()
            .filter(|(_, bytes)| size.saturating_sub(*bytes) <= limit);
        let advice = heaviest
            .map(|(name, bytes)| format!("\nThe crate {name} takes {bytes} bytes: {REMEDY}."));
        ensure!(
            size <= limit,
            Rejected::new(format!(
                "{size} bytes is over {site}'s limit of {limit}. The largest parts:\n{}{}",
                parts.join("\n"),
                advice.unwrap_or_default()
            ))
        );
        Ok(format!("{size} of {site}'s {limit} bytes"))
    }

    pub fn build(&self, compiler: &Compiler) -> Result<PathBuf> {
        let links = match self.external.is_empty() {
            true => Vec::new(),
            false => compiler.crates()?.links_to(self.external.iter()),
        };
        let program = compiler.submission(self.text(), &links);
        program.with_context(|| format!("{compiler} does not compile the bundle"))
    }
}
