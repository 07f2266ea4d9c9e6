//! The files in `xtask/templates/`, which are the user's to edit.

use anyhow::{Context, Result};
use fs_err as fs;
use verdict::Project;

/// The text of `NAME.rs` as it is now, so that an edit needs no rebuild.
pub fn read(project: &Project, name: &str) -> Result<String> {
    let path = project.root().join("xtask/templates").join(name).with_extension("rs");
    let bytes = verdict::decode(fs::read(&path)?);
    String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8", path.display()))
}
