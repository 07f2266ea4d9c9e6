//! The project's library and its dependencies, built by cargo for bare `rustc` to link.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::{Artifact, DependencyKind, Message, NodeDep, PackageId, Target};
use fs_err as fs;
use itertools::Itertools;
use walkdir::WalkDir;

use super::{Compiler, hash, rejected};
use crate::{Project, remark};

pub struct Crates {
    built: BTreeMap<PackageId, Built>,
    /// Where rustc finds the crates that the linked ones use.
    folders: Vec<Utf8PathBuf>,
    /// Changes whenever one of them is built again.
    pub stamp: u64,
}

pub struct Built {
    pub target: Target,
    /// Its features and what its build script set, as `feature="x"` or `name`.
    pub cfg: Vec<String>,
    uses: BTreeMap<String, PackageId>,
    file: Utf8PathBuf,
}

impl Crates {
    pub(super) fn build(compiler: &Compiler) -> Result<Self> {
        let output = cargo(compiler)?.output().context("cannot run cargo")?;
        let (mut artifacts, mut scripts, mut diagnostics) = (Vec::new(), Vec::new(), Vec::new());
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => scripts.push(script),
                Message::CompilerMessage(message) => diagnostics.push(message.message),
                _ => {}
            }
        }
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            return Err(rejected::failure(diagnostics, "cargo cannot build the crates", &stderr));
        }

        artifacts.retain(|artifact| !artifact.target.is_custom_build());
        // A crate that a build script uses is built for it too. The build for solutions comes last.
        let ours = artifacts.last().and_then(file).context("cargo built nothing")?;
        artifacts.sort_by_key(|artifact| {
            file(artifact).is_some_and(|file| file.parent() == ours.parent())
        });
        let mut built = BTreeMap::new();
        for artifact in &artifacts {
            let id = &artifact.package_id;
            let is_built =
                |used: &NodeDep| artifacts.iter().any(|other| other.package_id == used.pkg);
            let uses = dependencies(compiler.project, id).filter(|&used| is_built(used));
            let features = artifact.features.iter().map(|name| format!("feature={name:?}"));
            let scripts = scripts.iter().filter(|script| script.package_id == *id);
            let entry = Built {
                target: artifact.target.clone(),
                cfg: features.chain(scripts.flat_map(|script| script.cfgs.clone())).collect(),
                uses: uses.map(|used| (used.name.clone(), used.pkg.clone())).collect(),
                file: file(artifact).context("cargo built no library")?,
            };
            built.insert(id.clone(), entry);
        }
        let files = built.values().map(|built| &built.file);
        let times =
            files.clone().map(|file| fs::metadata(file).and_then(|file| file.modified()).ok());
        let stamp = hash(times.collect_vec());
        let folders = files.filter_map(|file| Some(file.parent()?.into())).unique().collect();
        Ok(Self { built, folders, stamp })
    }

    /// The crates that code of package `id` may use, by its names for them. A solution may use
    /// its package's library too.
    pub fn uses<'a>(
        &'a self,
        id: &'a PackageId,
        is_solution: bool,
    ) -> impl Iterator<Item = (&'a String, &'a PackageId)> {
        let own = is_solution.then_some((&self[id].target.name, id));
        self[id].uses.iter().chain(own)
    }

    /// The flags that make each of these crates known by the name beside it.
    pub fn links_to<'a>(
        &self,
        crates: impl Iterator<Item = (&'a String, &'a PackageId)>,
    ) -> Vec<String> {
        let crates = crates.map(|(name, id)| format!("--extern={name}={}", self[id].file));
        crates.chain(self.folders.iter().map(|folder| format!("-Ldependency={folder}"))).collect()
    }
}

impl std::ops::Index<&PackageId> for Crates {
    type Output = Built;

    fn index(&self, id: &PackageId) -> &Built {
        &self.built[id]
    }
}

/// The package's own features are off, as they are in a file that is pasted.
fn cargo(compiler: &Compiler) -> Result<Command> {
    let Compiler { project, version, .. } = compiler;
    // One compiler cannot link what another built.
    let folder = project.build_dir().join(format!("rustc-{}", version.semver));
    if !folder.exists() {
        remark!("note: building the crates with {compiler}, which is needed only once");
    }
    let mut command = crate::cargo();
    command
        .current_dir(project.root())
        .args(["rustc", "--lib", "--release", "--no-default-features", "--ignore-rust-version"])
        .args(["--message-format=json", "--package", &project.package.id.repr])
        // With a target named, the flags leave proc macros alone, so all judges share those.
        .args(["--target", &version.host])
        // Cargo goes by file times, and would miss an older file moved into place.
        .args(["--", &format!("-Cmetadata={:x}", library_hash(&project.root().join("src"))?)])
        .env("CARGO_ENCODED_RUSTFLAGS", compiler.flags().join("\x1F"))
        .env("RUSTC", &compiler.program)
        .envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &folder)))
        .envs([("CARGO_PROFILE_RELEASE_LTO", "false"), ("CARGO_PROFILE_RELEASE_PANIC", "unwind")]);
    Ok(command)
}

/// A hash of the Rust files under `folder`, without the solutions.
fn library_hash(folder: &Path) -> Result<u64> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(|entry| !entry.path().ends_with("src/bin"));
    let paths: Vec<_> = paths.map_ok(|entry| entry.into_path()).try_collect()?;
    let sources = paths.iter().filter(|path| path.extension() == Some("rs".as_ref()));
    Ok(hash(sources.map(|path| (path, fs::read(path).ok())).collect_vec()))
}

fn dependencies<'a>(project: &'a Project, id: &'a PackageId) -> impl Iterator<Item = &'a NodeDep> {
    let nodes = project.metadata.resolve.iter().flat_map(|graph| &graph.nodes);
    let all = nodes.filter(move |node| node.id == *id).flat_map(|node| &node.deps);
    all.filter(|used| used.dep_kinds.iter().any(|used| used.kind == DependencyKind::Normal))
}

/// Cargo reports a copy of our library that builds with other flags overwrite. The original
/// lies beside its metadata.
fn file(artifact: &Artifact) -> Option<Utf8PathBuf> {
    let with =
        |extension| artifact.filenames.iter().find(|file| file.extension() == Some(extension));
    let original = with("rmeta").map(|file| file.with_extension("rlib"));
    original.or(with("rlib").or(artifact.filenames.first()).cloned())
}
