//! The project's library and its dependencies, built by cargo for bare `rustc` to link.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use fs_err as fs;
use itertools::Itertools;
use walkdir::WalkDir;

use super::{Compiler, hash, rejected};
use crate::json::{Message, NodeDep, PackageId, Target};
use crate::{Project, remark};

pub struct Crates {
    built: BTreeMap<PackageId, Built>,
    /// Where rustc finds the crates that the linked ones use.
    folders: Vec<PathBuf>,
    /// Changes whenever one of them is built again.
    pub stamp: u64,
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
        let output = cargo(compiler)?.output().context("cannot run cargo")?;
        let lines = output.stdout.split(|&byte| byte == b'\n');
        let messages: Vec<Message> = lines.flat_map(serde_json::from_slice).collect();
        if !output.status.success() {
            let diagnostics = messages.into_iter().filter_map(|message| message.message).collect();
            let stderr = String::from_utf8_lossy(&output.stderr);
            return Err(rejected::failure(diagnostics, "cargo cannot build the crates", &stderr));
        }

        let mut libraries = messages.iter().filter_map(Built::of).collect_vec();
        // A crate that a build script uses is built for it too. The build for solutions comes last.
        let ours = libraries.last().context("cargo built nothing")?.1.file.clone();
        libraries.sort_by_key(|(_, built)| built.file.parent() == ours.parent());
        let mut built = BTreeMap::from_iter(libraries);
        let ids = built.keys().cloned().collect_vec();
        for (id, library) in &mut built {
            let uses = dependencies(compiler.project, id).filter(|used| ids.contains(&used.pkg));
            library.uses = uses.map(|used| (used.name.clone(), used.pkg.clone())).collect();
            let own = messages.iter().filter(|message| message.package_id.as_ref() == Some(id));
            library.cfg.extend(own.flat_map(|message| message.cfgs.clone()));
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
        let crates =
            crates.map(|(name, id)| format!("--extern={name}={}", self[id].file.display()));
        crates
            .chain(self.folders.iter().map(|folder| format!("-Ldependency={}", folder.display())))
            .collect()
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
        .args(["--message-format=json", "--package", &project.package.id.0])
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
    let nodes = project.metadata.resolve.nodes.iter();
    let all = nodes.filter(move |node| node.id == *id).flat_map(|node| &node.deps);
    all.filter(|used| used.dep_kinds.iter().any(|used| used.kind.is_none()))
}

impl Built {
    /// The library that `message` reports, if it reports one.
    fn of(message: &Message) -> Option<(PackageId, Self)> {
        let target = message.target.clone().filter(|target| !target.is("custom-build"))?;
        let with = |extension: &str| {
            message.filenames.iter().find(|file| file.extension() == Some(extension.as_ref()))
        };
        // Cargo reports a copy of our library that other builds overwrite. The original lies
        // beside its metadata.
        let original = with("rmeta").map(|file| file.with_extension("rlib"));
        let file = original.or(with("rlib").or(message.filenames.first()).cloned())?;
        let cfg = message.features.iter().map(|name| format!("feature={name:?}")).collect();
        Some((message.package_id.clone()?, Self { target, cfg, uses: BTreeMap::new(), file }))
    }
}
