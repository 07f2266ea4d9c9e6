//! What would break in the workspace if a problem left it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fs_err as fs;
use verdict::Project;
use walkdir::WalkDir;

use super::entry::{Entry, parts};

/// Each problem that has to stay, with a file that needs it. One that stays may need another.
pub fn of_all(project: &Project, chosen: &[Entry]) -> BTreeMap<String, PathBuf> {
    let mut needed = BTreeMap::new();
    loop {
        let leaving =
            Vec::from_iter(chosen.iter().filter(|entry| !needed.contains_key(&entry.name)));
        let with_user =
            |entry: &&Entry| Some((entry.name.clone(), find(project, entry, &leaving)?));
        let more = Vec::from_iter(leaving.iter().filter_map(with_user));
        if more.is_empty() {
            return needed;
        }
        needed.extend(more);
    }
}

/// A file that names the solution, or a link into the problem. The files of the problems that are
/// `leaving` do not count.
fn find(project: &Project, entry: &Entry, leaving: &[&Entry]) -> Option<PathBuf> {
    let root = project.root();
    let manifest = root.join("Cargo.toml");
    let table: toml::Table = fs::read_to_string(&manifest).ok()?.parse().ok()?;
    let mut binaries = table.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
    let is_its_name = |name: &toml::Value| name.as_str() == Some(&entry.name);
    if binaries.any(|binary| binary.get("name").is_some_and(is_its_name))
        || project.package.default_run.as_ref() == Some(&entry.name)
    {
        return Some(manifest);
    }
    let own = parts(root, &entry.name);
    let links_to_it = |path: &Path| {
        path.is_symlink()
            && fs::canonicalize(path)
                .is_ok_and(|real| own.iter().any(|part| real.starts_with(part)))
    };
    let gone = Vec::from_iter(leaving.iter().flat_map(|entry| parts(root, &entry.name)));
    let walk = |folder: &str| {
        WalkDir::new(root.join(folder))
            .into_iter()
            .filter_entry(|file| !gone.iter().any(|part| part == file.path()))
    };
    let mut files =
        ["src", "samples"].into_iter().flat_map(walk).flatten().map(|file| file.into_path());
    files.find(|path| links_to_it(path) || mentions(path, &entry.name))
}

/// Whether `file` is a source that takes in the solution of this name as a module.
pub fn mentions(file: &Path, name: &str) -> bool {
    let is_beside = file.parent().is_some_and(|folder| folder.ends_with("src/bin"));
    let mut signs = vec![format!("bin/{name}.rs\""), format!("bin/{name}/")];
    if is_beside {
        signs.extend([format!("\"{name}.rs\""), format!("\"{name}/"), format!("mod {name};")]);
    } else {
        signs.extend([format!("\"../{name}.rs\""), format!("\"../{name}/")]);
    }
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    file.extension() == Some("rs".as_ref())
        && fs::read_to_string(file).is_ok_and(|text| {
            text.lines().filter(is_code).any(|line| signs.iter().any(|sign| line.contains(sign)))
        })
}
