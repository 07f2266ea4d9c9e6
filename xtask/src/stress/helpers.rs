//! Finds a problem's generator and brute force, or starts them from templates.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fs_err as fs;
use itertools::Itertools;
use verdict::{Check, Helper, Project, shown};

use crate::templates;

struct Role {
    stem: &'static str,
    task: &'static str,
}

const GENERATOR: Role = Role { stem: "generator", task: "print one small random input" };
const BRUTE: Role = Role { stem: "brute", task: "print the answer in the simplest way" };

/// The generator and the brute force. Only a comparison cannot do without the second.
pub fn find(
    project: &Project,
    folder: &Path,
    check: &Check<PathBuf>,
) -> Result<(PathBuf, Option<PathBuf>)> {
    let (generator, brute) = (GENERATOR.find(folder)?, BRUTE.find(folder)?);
    let lacks_brute = brute.is_none() && matches!(check, Check::Compare(_));
    let missing = [(GENERATOR, generator.is_none()), (BRUTE, lacks_brute)];
    if let Some(generator) = generator.filter(|_| !lacks_brute) {
        return Ok((generator, brute));
    }
    fs::create_dir_all(folder)?;
    let mut tasks = String::new();
    for (role, _) in missing.iter().filter(|(_, is_missing)| *is_missing) {
        let path = folder.join(role.stem).with_extension("rs");
        let template = templates::read(project, role.stem)?;
        fs::File::create_new(&path)?.write_all(template.as_bytes())?;
        tasks += &format!("\n  {} must {}", shown(&path), role.task);
    }
    bail!(
        "helpers were missing, so templates were written. Fill them in and run this again:{tasks}"
    )
}

impl Role {
    fn find(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let files =
            Helper::EXTENSIONS.map(|extension| folder.join(self.stem).with_extension(extension));
        match files.into_iter().filter(|file| file.exists()).at_most_one() {
            Ok(file) => Ok(file),
            Err(files) => {
                bail!("keep only one of {}", files.map(|file| shown(&file)).join(" and "))
            }
        }
    }
}
