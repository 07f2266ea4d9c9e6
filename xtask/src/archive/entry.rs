//! One problem's place in `archive/`, and its move there and back.
//!
//! `archive/CONTEST/` is laid out as the workspace is. Each part of a problem moves by one rename,
//! so a part is whole on one side at any time. The source leaves last and comes back first. So
//! after a kill cargo still sees it, and either command can finish.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fs_err as fs;
use itertools::Itertools;
use verdict::{Project, entries, lock, shown};

/// The contest of a problem whose name tells none.
const NO_CONTEST: &str = "other";

pub struct Entry {
    pub name: String,
    /// `archive/CONTEST`.
    pub contest: PathBuf,
}

/// The paths that a problem may have under `root`, in the order in which they are archived.
pub fn parts(root: &Path, name: &str) -> [PathBuf; 3] {
    let sources = root.join("src").join("bin");
    [root.join("samples").join(name), sources.join(name), sources.join(format!("{name}.rs"))]
}

impl Entry {
    /// Where a problem of this name is among those `archived`, or else where it would go.
    pub fn new(root: &Path, name: &str, archived: &[Self]) -> Self {
        let found = archived.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
        let usual = || root.join("archive").join(contest_of(name));
        Self { name: name.into(), contest: found.map_or_else(usual, |its| its.contest.clone()) }
    }

    /// In any letter case, since Windows and macOS do not tell those apart.
    pub fn find(root: &Path, name: &str) -> Option<Self> {
        Self::all(root).into_iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    pub fn all(root: &Path) -> Vec<Self> {
        let mut all = Vec::new();
        for contest in entries(&root.join("archive")) {
            let paths =
                ["samples", "src/bin"].into_iter().flat_map(|part| entries(&contest.join(part)));
            let names = paths.filter_map(|path| {
                Some(path.file_name()?.to_str()?.trim_end_matches(".rs").to_owned())
            });
            let names = names.filter(|name| !name.starts_with('.')).unique();
            all.extend(names.map(|name| Self { name, contest: contest.clone() }));
        }
        all
    }

    /// `prepare` runs once it is sure that the place is free.
    pub fn put_away(&self, project: &Project, prepare: impl Fn() -> Result<()>) -> Result<()> {
        let _turn = lock(&project.build_dir().join("archive"))?;
        let moves = self.moves(project.root(), &self.contest)?;
        prepare()?;
        rename_all(&moves)
    }

    pub fn bring_back(&self, project: &Project) -> Result<()> {
        let _turn = lock(&project.build_dir().join("archive"))?;
        let mut moves = self.moves(&self.contest, project.root())?;
        moves.reverse();
        rename_all(&moves)?;
        // Each fails unless the folder is empty.
        for folder in ["samples", "src/bin", "src", ""].map(|part| self.contest.join(part)) {
            let _ = fs::remove_dir(folder);
        }
        let _ = fs::remove_dir(project.root().join("archive"));
        Ok(())
    }

    /// The parts that are still under `from`, each with its path under `to`.
    fn moves(&self, from: &Path, to: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
        let [_, folder, file] = parts(&self.contest, &self.name);
        // If the source is in the archive, the same name in the workspace is another problem's.
        let has_main = namesake(&folder).is_some_and(|folder| folder.join("main.rs").exists());
        let is_archived = has_main || namesake(&file).is_some();
        let mut moves = Vec::new();
        for (from, to) in parts(from, &self.name).into_iter().zip(parts(to, &self.name)) {
            let exists = fs::symlink_metadata(&from).is_ok();
            if let Some(taken) = namesake(&to).filter(|_| exists || is_archived) {
                bail!("{} already exists: move or rename it first", shown(&taken));
            }
            moves.extend(exists.then_some((from, to)));
        }
        Ok(moves)
    }
}

/// After a failure, it takes back the moves that it made.
fn rename_all(moves: &[(PathBuf, PathBuf)]) -> Result<()> {
    for (count, (from, to)) in moves.iter().enumerate() {
        let moved = fs::create_dir_all(to.with_file_name("")).and_then(|()| fs::rename(from, to));
        if moved.is_err() {
            moves[..count].iter().rev().try_for_each(|(from, to)| fs::rename(to, from))?;
        }
        moved?;
    }
    Ok(())
}

/// What is at `path` in any letter case, even if it is a broken link.
pub fn namesake(path: &Path) -> Option<PathBuf> {
    entries(path.parent()?).into_iter().find(|other| other.as_os_str().eq_ignore_ascii_case(path))
}

/// The name without the problem's index, which is a letter and perhaps one more character.
fn contest_of(name: &str) -> String {
    let name = name.to_lowercase();
    let is_index =
        |rest: &str| rest.len() <= 2 && rest.starts_with(|c: char| c.is_ascii_alphabetic());
    let ends_a_contest = |c: char| c.is_ascii_digit() || c == '_' || c == '-';
    let mut splits = name.match_indices(ends_a_contest).map(|(at, _)| name.split_at(at + 1));
    let contest = splits
        .find(|(_, rest)| is_index(rest))
        .map(|(start, _)| start.trim_end_matches(['_', '-']));
    contest.filter(|contest| !contest.is_empty()).unwrap_or(NO_CONTEST).into()
}

#[test]
fn a_name_tells_its_contest() {
    let names =
        ["cf1352a", "CF1352E2", "abc177_e", "abc300_ex", "dp_a", "1b", "p1001", "maze", "_a"];
    let contests = ["cf1352", "cf1352", "abc177", "abc300", "dp", "1", "other", "other", "other"];
    assert_eq!(names.map(contest_of), contests);
}
