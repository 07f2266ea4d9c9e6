//! The workspace, as `cargo metadata` describes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Node, Package};
use fs_err as fs;
use itertools::Itertools;
use tempfile::TempDir;

pub struct Project {
    pub metadata: Metadata,
    /// The package of the solutions.
    pub package: Package,
}

pub struct Solution {
    pub name: String,
    pub source: PathBuf,
    /// `samples/NAME`, which need not exist.
    pub folder: PathBuf,
}

impl Project {
    /// The workspace around the current directory.
    pub fn locate() -> Result<Self> {
        let host = rustc_version::version_meta()
            .context("cannot run rustc")?
            .host;
        let metadata = MetadataCommand::new()
            .other_options(["--filter-platform".into(), host])
            .exec()?;
        let manifest = metadata.workspace_root.join("Cargo.toml");
        let package = metadata
            .packages
            .iter()
            .find(|p| p.manifest_path == manifest);
        let package = package
            .context("the workspace has no root package")?
            .clone();
        Ok(Self { metadata, package })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    /// `path` as the user would type it in the workspace's root.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.root()).unwrap_or(path)
    }

    /// A folder under `target/` that is removed when dropped.
    pub fn scratch(&self) -> Result<TempDir> {
        let parent = self.target().join("xtask");
        fs::create_dir_all(&parent)?;
        Ok(TempDir::new_in(parent)?)
    }

    /// The locked dependencies and the enabled features of `package`.
    pub fn resolved(&self, package: &Package) -> Result<&Node> {
        let mut nodes = self.metadata.resolve.iter().flat_map(|graph| &graph.nodes);
        let node = nodes.find(|node| node.id == package.id);
        node.with_context(|| format!("cargo did not resolve {}", package.name))
    }

    /// Every binary in `src/bin/`.
    pub fn solutions(&self) -> Vec<Solution> {
        let home = self.root().join("src/bin");
        (self.package.targets.iter())
            .filter(|target| target.is_bin() && target.src_path.starts_with(&home))
            .sorted_by_key(|target| &target.name)
            .map(|target| Solution {
                name: target.name.clone(),
                source: target.src_path.clone().into(),
                folder: self.root().join("samples").join(&target.name),
            })
            .collect()
    }

    pub fn solution(&self, name: &str) -> Result<Solution> {
        let solutions = self.solutions();
        let known = solutions.iter().map(|solution| &solution.name).join(", ");
        let solution = solutions.into_iter().find(|solution| solution.name == name);
        solution.with_context(|| {
            format!(
                "src/bin/ has no solution {name:?}: choose one of {known}, \
                 or start it with `cargo xtask new`"
            )
        })
    }
}
