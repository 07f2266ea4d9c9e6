//! A copy of the workspace to run commands in. What is built there is kept for next time.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use fs_err as fs;
use verdict::Project;
use walkdir::WalkDir;

pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    pub fn copy_of(project: &Project) -> Result<Self> {
        let workspace = Self { root: project.build_dir().join("bench") };
        let skipped =
            [project.root().join(".git"), project.root().join("target"), project.target().into()];
        let entries = WalkDir::new(project.root()).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| !skipped.iter().any(|path| path == entry.path()))
        {
            let path = entry?.into_path();
            if path.is_file() {
                workspace.write(project.relative(&path), fs::read(&path)?)?;
            }
        }
        Ok(workspace)
    }

    /// Leaves a file alone that is right already, so that cargo does not build it again.
    pub fn write(&self, path: impl Into<PathBuf>, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.root.join(path.into());
        if fs::read(&path).ok().as_deref() != Some(content.as_ref()) {
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, content)?;
        }
        Ok(())
    }

    /// Takes away a problem that the benchmark added.
    pub fn remove(&self, name: &str) {
        let verdict::Solution { source, folder, .. } = verdict::Solution::at(&self.root, name);
        let _ = fs::remove_file(source);
        let _ = fs::remove_dir_all(folder);
    }

    /// `words` are split at spaces.
    pub fn cargo(&self, words: &str) -> Command {
        let mut command = verdict::cargo();
        command.args(words.split(' ')).current_dir(&self.root).stdin(Stdio::null());
        command.env("CARGO_TARGET_DIR", self.root.join("target")).env("RUSTUP_AUTO_INSTALL", "0");
        command
    }

    pub fn input(&self, path: &str) -> Result<Stdio> {
        Ok(fs::File::open(self.root.join(path))?.into_file().into())
    }
}

/// The stdout of `command`, which must exit with `code`.
pub fn run(command: &mut Command, code: i32) -> Result<String> {
    let output = command.output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.code() == Some(code), "{command:?}: {}\n{errors}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
