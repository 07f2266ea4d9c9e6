//! One problem in `archive/`, and how it is moved there and back.
//!
//! `archive/CONTEST/` has the same layout as the workspace. Each part of a problem is moved by one
//! rename, so it is never half moved. The source is archived last and restored first. So if the
//! command is killed, cargo still sees the solution, and either command can finish the move.

use std::iter::zip;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fs_err as fs;
use itertools::Itertools;
use verdict::{Solution, display_path, try_entries};

use super::listings::Listings;

/// The folder for a problem whose name does not include a contest.
const NO_CONTEST: &str = "other";

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    /// `archive/CONTEST`.
    pub contest: PathBuf,
}

impl Entry {
    /// Where a problem of this name would go.
    pub fn new(root: &Path, name: &str) -> Self {
        Self { name: name.into(), contest: root.join("archive").join(contest_of(name)) }
    }

    /// The archived problem that has this name in any letter case.
    pub fn find(root: &Path, name: &str) -> Result<Option<Self>> {
        Ok(Self::all(root)?.into_iter().find(|entry| entry.name.eq_ignore_ascii_case(name)))
    }

    pub fn all(root: &Path) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for contest in try_entries(&root.join("archive"))? {
            let paths =
                [try_entries(&contest.join("samples"))?, try_entries(&contest.join("src/bin"))?]
                    .concat();
            let names = paths.iter().filter_map(|path| Solution::owner_of(&contest, path));
            let names = names.filter(|name| !name.starts_with('.')).unique();
            all.extend(names.map(|name| Self { name: name.into(), contest: contest.clone() }));
        }
        Ok(all)
    }

    pub fn archive(&self, root: &Path, listings: &mut Listings) -> Result<()> {
        rename_all(&self.moves(root, &self.contest, listings)?)
    }

    pub fn restore(&self, root: &Path, listings: &mut Listings) -> Result<()> {
        let mut moves = self.moves(&self.contest, root, listings)?;
        moves.reverse();
        rename_all(&moves)?;
        // Each of these calls removes its folder only if that is empty.
        for folder in ["samples", "src/bin", "src", ""].map(|part| self.contest.join(part)) {
            let _ = fs::remove_dir(folder);
        }
        let _ = fs::remove_dir(root.join("archive"));
        Ok(())
    }

    /// The parts that are still under `from`, each with its path under `to`.
    fn moves(
        &self,
        from: &Path,
        to: &Path,
        listings: &mut Listings,
    ) -> Result<Vec<(PathBuf, PathBuf)>> {
        let [_, folder, file] = Solution::paths(&self.contest, &self.name);
        // If the source is in the archive, the same name in the workspace is another problem's.
        let is_archived = listings.find_ignoring_case(&file)?.is_some()
            || listings.find_ignoring_case(&folder)?.is_some_and(|it| it.join("main.rs").exists());
        let mut moves = Vec::new();
        for (source, target) in
            zip(Solution::paths(from, &self.name), Solution::paths(to, &self.name))
        {
            // For a solution called `x.rs`, the path `src/bin/x.rs` may be the source of `x`.
            if Solution::owner_of(from, &source) != Some(&self.name) && !source.is_dir() {
                continue;
            }
            let exists = source.try_exists()? || source.is_symlink();
            if let Some(taken) =
                listings.find_ignoring_case(&target)?.filter(|_| exists || is_archived)
            {
                bail!("{} already exists: move or rename it first", display_path(&taken));
            }
            if exists {
                listings.add(&target);
                moves.push((source, target));
            }
        }
        Ok(moves)
    }
}

/// If a move fails, this undoes the earlier moves.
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
