//! The project's library and its dependencies, built by cargo for bare `rustc` to link.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use cargo_metadata::{Artifact, DependencyKind, NodeDep, PackageId, Target};
use fs_err as fs;
use itertools::Itertools;

use super::{Compiler, cargo, hash};
use crate::Project;

pub struct Crates {
    built: BTreeMap<PackageId, Built>,
    /// Where rustc finds the crates that the linked ones use.
    folders: Vec<PathBuf>,
    /// Changes whenever one of them is built again.
    pub stamp: u64,
    /// The files of the user's own crates.
    pub own_files: Vec<PathBuf>,
    /// Whether the user's crates may have been built with something that a judge lacks.
    pub(super) may_use_local_data: bool,
}

pub struct Built {
    pub target: Target,
    /// Its features and what its build script set, as `feature="x"` or `name`.
    pub cfg: Vec<String>,
    uses: BTreeMap<String, PackageId>,
    file: PathBuf,
}

impl Crates {
    pub(super) fn build(compiler: &Compiler) -> Result<Self> {
        let cargo::BuildOutput { artifacts, scripts, inputs, .. } = cargo::build(compiler)?;
        let judges = compiler.judges_variable();
        let may_use_local_data = inputs.iter().any(|inputs| {
            inputs.may_use_local_data() || !inputs.private_variables(judges).is_empty()
        });

        let mut libraries = artifacts.iter().filter_map(Built::of).collect_vec();
        // A crate that a build script uses is built twice. The build for the solutions takes
        // priority.
        let for_solutions = cargo::folder(compiler).join(&compiler.version.host);
        libraries.sort_by_key(|(_, built)| built.file.starts_with(&for_solutions));
        let mut built: BTreeMap<_, _> = libraries.into_iter().collect();
        let ids = built.keys().cloned().collect_vec();
        for (id, library) in &mut built {
            let uses = dependencies(compiler.project, id).filter(|used| ids.contains(&used.pkg));
            library.uses = uses.map(|used| (used.name.clone(), used.pkg.clone())).collect();
            let scripts = scripts.iter().filter(|script| script.package_id == *id);
            library.cfg.extend(scripts.flat_map(|script| script.cfgs.clone()));
        }
        let files = built.values().map(|built| &built.file);
        let times =
            files.clone().map(|file| fs::metadata(file).and_then(|file| file.modified()).ok());
        let stamp = hash(times.collect_vec());
        let folders = files.filter_map(|file| Some(file.parent()?.into())).unique().collect();
        let own_files = inputs.into_iter().flat_map(|inputs| inputs.files).collect();
        Ok(Self { built, folders, stamp, own_files, may_use_local_data })
    }

    /// The crates that the package `id` may use, with the names that it uses for them. A solution
    /// may also use its package's library.
    pub fn uses<'a>(
        &'a self,
        id: &'a PackageId,
        is_solution: bool,
    ) -> impl Iterator<Item = (&'a String, &'a PackageId)> {
        let own = is_solution.then_some((&self[id].target.name, id));
        self[id].uses.iter().chain(own)
    }

    /// The packages that were built.
    pub fn ids(&self) -> impl Iterator<Item = &PackageId> {
        self.built.keys()
    }

    /// The flags for checking the library of the package `id`. They do not include the edition.
    pub fn flags_of(&self, id: &PackageId) -> Vec<String> {
        let mut flags = self.links_to(self.uses(id, false));
        flags.extend(self[id].cfg.iter().map(|cfg| format!("--cfg={cfg}")));
        flags.push("--crate-type=lib".into());
        flags
    }

    /// The flags that make each of these crates known by the name next to it.
    pub fn links_to<'a>(
        &self,
        crates: impl Iterator<Item = (&'a String, &'a PackageId)>,
    ) -> Vec<String> {
        let mut flags = Vec::new();
        // A crate is missing if the user has just removed it. Then rustc reports that.
        for (name, built) in crates.filter_map(|(name, id)| Some((name, self.built.get(id)?))) {
            // Nightly cargo leaves the metadata out of the library, so that file is named too.
            let library = &built.file;
            let metadata = Some(library.with_extension("rmeta")).filter(|file| file.exists());
            let files = [library].into_iter().chain(&metadata);
            flags.extend(files.map(|file| format!("--extern={name}={}", file.display())));
        }
        flags
            .extend(self.folders.iter().map(|folder| format!("-Ldependency={}", folder.display())));
        flags
    }
}

impl std::ops::Index<&PackageId> for Crates {
    type Output = Built;

    fn index(&self, id: &PackageId) -> &Built {
        &self.built[id]
    }
}

fn dependencies<'a>(project: &'a Project, id: &'a PackageId) -> impl Iterator<Item = &'a NodeDep> {
    let nodes = project.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let all = nodes.filter(move |node| node.id == *id).flat_map(|node| &node.deps);
    all.filter(|used| used.dep_kinds.iter().any(|used| used.kind == DependencyKind::Normal))
}

impl Built {
    /// The library that `artifact` is, if it is one.
    fn of(artifact: &Artifact) -> Option<(PackageId, Self)> {
        let target = Some(artifact.target.clone()).filter(|target| !target.is_custom_build())?;
        // Cargo reports a copy of our library, which other builds overwrite. The original is next
        // to the metadata file.
        let original = cargo::file(artifact, "rmeta").map(|file| file.with_extension("rlib"));
        let first = artifact.filenames.first().map(Into::into);
        let file = original.or(cargo::file(artifact, "rlib")).or(first)?;
        let cfg = artifact.features.iter().map(|name| format!("feature={name:?}")).collect();
        Some((artifact.package_id.clone(), Self { target, cfg, uses: BTreeMap::new(), file }))
    }
}
