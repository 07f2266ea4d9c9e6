//! Where the inputs of a build are, and which solution each one belongs to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use fs_err as fs;
use toml::Value;
use verdict::Solution;

/// The suffixes of the backup and swap files that editors create.
const EDITOR_FILE_SUFFIXES: [&str; 6] = ["~", "#", ".swp", ".tmp", ".bak", "___"];

#[derive(Debug, PartialEq)]
pub enum Owner {
    /// Its source, or anything in its sample folder.
    Solution(String),
    /// Any other source, or a manifest.
    All,
}

pub fn is_editor_file(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || EDITOR_FILE_SUFFIXES.iter().any(|ending| name.ends_with(ending))
}

/// What to watch before any build has listed its inputs. Cargo is not asked, because it fails
/// while a crate's folder is missing.
pub fn roots(root: &Path) -> Vec<PathBuf> {
    let mut crates = vec![root.to_owned()];
    let mut next = 0;
    while let Some(home) = crates.get(next).cloned() {
        for path in dependency_paths(&home) {
            let path = fs::canonicalize(&path).unwrap_or(path);
            crates.extend((!crates.contains(&path)).then_some(path));
        }
        next += 1;
    }
    let of_crate = |home: &PathBuf| ["Cargo.toml", "build.rs", "src"].map(|part| home.join(part));
    let of_workspace = ["samples", "Cargo.lock", ".cargo/config.toml"].map(|part| root.join(part));
    crates.iter().flat_map(of_crate).chain(of_workspace).collect()
}

fn dependency_paths(home: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(home.join("Cargo.toml")).unwrap_or_default();
    let manifest: toml::Table = text.parse().unwrap_or_default();
    let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
    let tables = manifest.get("dependencies").into_iter().chain(shared).filter_map(Value::as_table);
    let paths = tables.flatten().filter_map(|(_, dependency)| dependency.get("path")?.as_str());
    paths.map(|path| home.join(path)).collect()
}

pub fn owner(path: &Path, root: &Path) -> Option<Owner> {
    let is_source = path.extension() == Some("rs".as_ref());
    if let Some(name) = Solution::owner_of(root, path) {
        let [samples, folder, file] = Solution::paths(root, name);
        let main = folder.join("main.rs");
        let is_in_folder = path.starts_with(&folder) && (path == main || main.exists());
        if path == file || is_in_folder || path.starts_with(&samples) && path != samples {
            return Some(Owner::Solution(name.into()));
        }
    }
    let is_manifest =
        ["Cargo.toml", "Cargo.lock", "config.toml"].iter().any(|it| path.ends_with(it));
    (is_source || is_manifest).then_some(Owner::All)
}

#[test]
fn an_editors_own_files_belong_to_nobody() {
    let root = Path::new("work");
    let owner = |path| owner(&root.join(path), root);
    for path in ["src/bin/a.rs", "samples/a/1.in", "samples/a/big/7.ans", "samples/a/checker.rs"] {
        assert_eq!(owner(path), Some(Owner::Solution("a".into())), "{path}");
    }
    for path in ["src/grid/scan.rs", "src/bin/shared/util.rs", "Cargo.toml", "kit/src/lib.rs"] {
        assert_eq!(owner(path), Some(Owner::All), "{path}");
    }
    assert_eq!(["src/bin/4913", "samples/README.md"].map(owner), [None, None]);
    for name in [".a.rs.swp", "a.rs~", ".#a.rs", "#1.in#", "1.in___jb_tmp___"] {
        assert!(is_editor_file(name.as_ref()), "{name}");
    }
}
