//! Stage 1: each crate as one text, with its module files in place and its tests gone.

mod cfg;
mod modules;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::{DependencyKind, Package};

use super::notice::Notice;
use crate::compiler::CRATES;
use crate::project::{Project, Solution};
use cfg::Features;

/// The one pattern of itertools 0.14.0 that edition 2024 refuses, and the same one spelt in full.
const EDITION_FIX: (&str, &str) = (
    "PermutationState::Buffered { ref k, min_n } =>",
    "&mut PermutationState::Buffered { ref k, ref mut min_n } =>",
);

#[derive(Hash)]
pub struct Sources {
    pub solution: Crate,
    /// Our own library first, if there is one.
    pub libraries: Vec<Crate>,
}

#[derive(Hash)]
pub struct Crate {
    pub name: String,
    pub text: String,
    /// The inlined crates that it uses: from its name for them to theirs.
    pub uses: BTreeMap<String, String>,
    /// `None` for our own code.
    pub notice: Option<Notice>,
}

impl Sources {
    /// Without `inlines_crates`, only our own code.
    pub fn load(project: &Project, solution: &Solution, inlines_crates: bool) -> Result<Self> {
        let mut loader = Loader {
            project,
            inlines_crates,
            queue: vec![&project.package],
        };
        let mut solution = loader.load(&project.package, &solution.name, &solution.source)?;
        let (mut libraries, mut done) = (Vec::new(), 0);
        while let Some(&package) = loader.queue.get(done) {
            done += 1;
            if let Some(target) = package.targets.iter().find(|target| target.is_lib()) {
                let library = loader.load(package, &target.name, target.src_path.as_ref())?;
                if library.notice.is_none() {
                    (solution.uses).insert(library.name.clone(), library.name.clone());
                }
                libraries.push(library);
            }
        }
        Ok(Self {
            solution,
            libraries,
        })
    }
}

struct Loader<'a> {
    project: &'a Project,
    inlines_crates: bool,
    queue: Vec<&'a Package>,
}

impl Loader<'_> {
    fn load(&mut self, package: &Package, name: &str, root: &Path) -> Result<Crate> {
        let resolved = self.project.resolved(package)?;
        let mut uses = BTreeMap::new();
        for dependency in &resolved.deps {
            let used = &self.project.metadata[&dependency.pkg];
            let is_normal = (dependency.dep_kinds.iter()).any(|d| d.kind == DependencyKind::Normal);
            let is_known = CRATES.contains(&used.name.as_str()) || used.name == "either";
            if self.inlines_crates && is_normal && is_known {
                uses.insert(dependency.name.clone(), used.name.to_string());
                if !self.queue.iter().any(|queued| queued.id == used.id) {
                    self.queue.push(used);
                }
            }
        }
        let is_ours = package.id == self.project.package.id;
        // In the crates, these two only bring in other crates, which cannot come along.
        let can_inline = |feature: &String| is_ours || !["derive", "serde"].contains(&&**feature);
        let features = resolved.features.iter().map(ToString::to_string);
        let features = Features(features.filter(can_inline).collect());
        let mut text = modules::crate_text(root, &features)?;
        if name == "itertools" {
            text = text.replace(EDITION_FIX.0, EDITION_FIX.1);
        }
        Ok(Crate {
            name: name.into(),
            text,
            uses,
            notice: (!is_ours).then(|| Notice::of(package)),
        })
    }
}
