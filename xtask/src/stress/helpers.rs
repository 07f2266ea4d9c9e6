//! Finds a problem's generator and brute force, or creates them from templates.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;
use verdict::{Check, Helper, Project, display_path};

use crate::templates::{self, BRUTE, GENERATOR, HelperRole};

/// Returns the generator and the brute force. The brute force is required only if the output is
/// compared with an answer.
pub fn find(
    project: &Project,
    folder: &Path,
    check: &Check<PathBuf>,
) -> Result<(PathBuf, Option<PathBuf>)> {
    let (generator, brute) = (file_of(&GENERATOR, folder)?, file_of(&BRUTE, folder)?);
    let needs_brute = matches!(check, Check::Compare(_));
    let brute = Some(brute).filter(|file| needs_brute || file.exists());
    let wanted = [(generator.clone(), GENERATOR)].into_iter().chain(brute.clone().zip(Some(BRUTE)));
    templates::create_missing_helpers(project, wanted)?;
    // The brute force's template always panics. The generator's template can be used as it is.
    if let Some(brute) = &brute {
        templates::ensure_written(project, brute, &BRUTE)?;
    }
    Ok((generator, brute))
}

/// The existing helper in any language, or else the path for one in Rust.
fn file_of(role: &HelperRole, folder: &Path) -> Result<PathBuf> {
    let file = |extension| folder.join(role.stem).with_extension(extension);
    match Helper::EXTENSIONS.map(file).into_iter().filter(|file| file.exists()).at_most_one() {
        Ok(found) => Ok(found.unwrap_or(file("rs"))),
        Err(files) => {
            bail!("expected only one of {}", files.map(|file| display_path(&file)).join(" and "))
        }
    }
}
