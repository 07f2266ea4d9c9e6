//! Keeps the last build of each program.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use fs_err as fs;

use super::{Compiler, Inputs, executable, hash};
use crate::temporary::new_folder_in;

impl Compiler<'_> {
    /// The program that `build` makes of `source` by `recipe`, and what it read.
    /// Each caller gets a link of its own, so no other run can take the program away.
    pub(crate) fn cached(
        &self,
        source: &Path,
        recipe: u64,
        build: impl FnOnce(&Path) -> Result<Inputs>,
    ) -> Result<(PathBuf, Inputs)> {
        let folder =
            self.project.build_dir().join(format!("programs/{:x}", hash((source, self.flags()))));
        let (list, kept) = (folder.join("inputs"), |digest| folder.join(format!("{digest:x}")));
        let program = executable(&new_folder_in(&self.scratch)?);
        if let Ok(inputs) = serde_json::from_slice::<Inputs>(&fs::read(&list).unwrap_or_default())
            && fs::hard_link(kept(inputs.digest(recipe)), &program).is_ok()
        {
            return Ok((program, inputs));
        }

        let start = SystemTime::now();
        let inputs = build(&program)?;
        if let Some(digest) = inputs.digest_since(start, recipe) {
            // Whatever fails here only means that the next run builds again.
            let _ = fs::remove_dir_all(&folder);
            let _ = fs::create_dir_all(&folder);
            let _ = fs::write(list, serde_json::to_vec(&inputs).unwrap_or_default());
            let _ = fs::hard_link(&program, kept(digest));
        }
        Ok((program, inputs))
    }
}
