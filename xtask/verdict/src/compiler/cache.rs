//! Keeps the last build of each program.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use fs_err as fs;
use serde::{Deserialize, Serialize};

use super::{Compiler, Inputs, executable};

/// On Windows, a backtrace finds its lines in this file beside the program.
const LINES: &str = "main.pdb";

/// What is known of a build.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub inputs: Inputs,
    pub warnings: Vec<String>,
}

impl Compiler<'_> {
    /// The program that `build` makes by `recipe`. It takes the place of the last one in its `slot`.
    /// Each caller gets a link of its own, so no other run can take the program away.
    pub(crate) fn cached(
        &self,
        slot: u64,
        recipe: u64,
        build: impl FnOnce(&Path) -> Result<Record>,
    ) -> Result<(PathBuf, Record)> {
        let folder = self.project.build_dir().join(format!("programs/{slot:x}"));
        let (list, kept) = (folder.join("record"), |digest| folder.join(format!("{digest:x}")));
        let program = executable(&self.new_folder()?);
        if let Ok(record) = serde_json::from_slice::<Record>(&fs::read(&list).unwrap_or_default())
            && fs::hard_link(kept(record.inputs.digest(recipe)), &program).is_ok()
        {
            let _ = fs::hard_link(folder.join(LINES), program.with_file_name(LINES));
            return Ok((program, record));
        }

        let start = SystemTime::now();
        let record = build(&program)?;
        if let Some(digest) = record.inputs.digest_since(start, recipe) {
            // Whatever fails here only means that the next run builds again.
            let _ = fs::remove_dir_all(&folder);
            let _ = fs::create_dir_all(&folder);
            let _ = fs::write(list, serde_json::to_vec(&record).unwrap_or_default());
            let _ = fs::hard_link(program.with_file_name(LINES), folder.join(LINES));
            let _ = fs::hard_link(&program, kept(digest));
        }
        Ok((program, record))
    }
}
