//! Finds the files that need a problem, and would break without it.

use std::path::{Component, Path, PathBuf};

use fs_err as fs;
use itertools::Itertools;
use verdict::{Project, Solution};
use walkdir::WalkDir;

use super::entry::Entry;

#[derive(Clone)]
pub struct Reference {
    pub file: PathBuf,
    /// The problem that the file belongs to.
    pub user: Option<String>,
    /// The problem that it needs.
    pub needed: String,
}

pub fn in_workspace(project: &Project) -> Vec<Reference> {
    let root = project.root();
    let manifest = root.join("Cargo.toml");
    let table: toml::Table =
        fs::read_to_string(&manifest).unwrap_or_default().parse().unwrap_or_default();
    let binaries = table.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
    let names = binaries.filter_map(|binary| binary.get("name")?.as_str());
    let names = names.chain(project.package.default_run.as_deref());
    let by_manifest =
        names.map(|name| Reference { file: manifest.clone(), user: None, needed: name.into() });

    let places = ["src", "samples", "tests", "examples", "benches", "build.rs"];
    by_manifest.chain(uses_under(root, &places.map(|place| root.join(place)))).collect()
}

/// What the files of an archived problem need.
pub fn of_archived(entry: &Entry) -> Vec<Reference> {
    uses_under(&entry.contest, &Solution::paths(&entry.contest, &entry.name))
}

fn uses_under(root: &Path, places: &[PathBuf]) -> Vec<Reference> {
    let mut uses = Vec::new();
    let walk =
        |place: &PathBuf| WalkDir::new(place).follow_root_links(place.parent() == Some(root));
    for file in places.iter().flat_map(walk).flatten().map(|file| file.into_path()) {
        let user = Solution::owner_of(root, &file);
        let paths = paths_in(&file, root);
        let needed = paths.iter().filter_map(|path| Solution::owner_of(root, path));
        for needed in needed.filter(|&needed| Some(needed) != user).unique() {
            uses.push(Reference {
                file: file.clone(),
                user: user.map(Into::into),
                needed: needed.into(),
            });
        }
    }
    uses
}

/// The paths that a link points to, or that a source file names. This reads text, and does not
/// need the source to compile.
fn paths_in(file: &Path, root: &Path) -> Vec<PathBuf> {
    let folder = file.with_file_name("");
    let mut paths: Vec<PathBuf> = Vec::new();
    if let Ok(target) = fs::read_link(file) {
        // The target itself may be missing, or may lead through more links.
        paths.extend([target].into_iter().chain(fs::canonicalize(file)));
    }
    let is_source = file.extension() == Some("rs".as_ref());
    let text = if is_source { fs::read_to_string(file).unwrap_or_default() } else { String::new() };
    for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let modules = line.split("mod ").skip(1).filter_map(|rest| rest.split_once(';'));
        paths.extend(modules.map(|(name, _)| format!("{name}.rs").into()));
        for string in line.split('"').skip(1) {
            if let Some(name) = string.strip_prefix("CARGO_BIN_EXE_") {
                paths.push(Solution::at(root, name).source);
            } else if let Some((_, rest)) = string.split_once("bin/") {
                paths.push(root.join("src/bin").join(rest));
            } else if string.contains('/') || string.ends_with(".rs") {
                paths.push(string.into());
            }
        }
    }
    paths.iter().map(|path| without_dots(&folder.join(path))).collect()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}
