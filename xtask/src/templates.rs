//! The files in `xtask/templates/`, which the user may edit.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use verdict::{Check, Project, display_path};

/// A kind of helper program.
pub struct HelperRole {
    /// The name of its template.
    pub stem: &'static str,
    task: &'static str,
}

pub const GENERATOR: HelperRole =
    HelperRole { stem: "generator", task: "print one small random input" };
pub const BRUTE: HelperRole =
    HelperRole { stem: "brute", task: "print the answer in the simplest way" };
const CHECKER: HelperRole =
    HelperRole { stem: "checker", task: "decide whether an output is correct" };
const INTERACTOR: HelperRole =
    HelperRole { stem: "interactor", task: "talk to the solution as the judge does" };

/// Reads `NAME.rs` at run time, so that an edit needs no rebuild.
pub fn read(project: &Project, name: &str) -> Result<String> {
    let path = project.template(name);
    let bytes = verdict::decode(fs::read(&path)?);
    String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8", path.display()))
}

pub fn ensure_written(project: &Project, helper: &Path, role: &HelperRole) -> Result<()> {
    ensure!(
        !project.is_template(helper, role.stem),
        "{} is still its template; complete it first",
        display_path(helper)
    );
    Ok(())
}

/// Creates a missing Rust checker or interactor from its template. An interactor that is still the
/// template is an error, because a correct solution would wait for it forever.
pub fn create_missing_checker(project: &Project, check: &Check<PathBuf>) -> Result<()> {
    if let Check::Interactor(interactor, _) = check {
        ensure_written(project, interactor, &INTERACTOR)?;
    }
    let named = match check.clone() {
        Check::Checker(checker) => vec![(checker, CHECKER)],
        Check::Interactor(interactor, None) => vec![(interactor, INTERACTOR)],
        Check::Interactor(interactor, Some(checker)) => {
            vec![(checker, CHECKER), (interactor, INTERACTOR)]
        }
        _ => Vec::new(),
    };
    let in_rust = named.into_iter().filter(|(path, _)| path.extension() == Some("rs".as_ref()));
    create_missing_helpers(project, in_rust)
}

/// Creates each missing helper from its template. If there is any, the error says what the user has
/// to write.
pub fn create_missing_helpers(
    project: &Project,
    helpers: impl Iterator<Item = (PathBuf, HelperRole)>,
) -> Result<()> {
    let mut tasks = String::new();
    for (path, role) in helpers.filter(|(path, _)| !path.exists()) {
        let template = read(project, role.stem)?;
        fs::create_dir_all(path.with_file_name(""))?;
        fs::File::create_new(&path)?.write_all(template.as_bytes())?;
        tasks += &format!("\n  {} must {}", display_path(&path), role.task);
    }
    ensure!(
        tasks.is_empty(),
        "created the missing helper programs from templates; complete them and run this again:{tasks}"
    );
    Ok(())
}
