//! A generated input, and how it becomes a case.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

pub struct Round {
    pub seed: u64,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

impl Round {
    /// Saves it as `stress-SEED`, with a further number if another case has that name.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let fits = |path: PathBuf, content: Option<&Vec<u8>>| {
            !path.exists() || fs::read(path).ok().as_ref() == content
        };
        let mut input = folder.join(format!("stress-{}.in", self.seed));
        for number in 2.. {
            if fits(input.clone(), Some(&self.input))
                && fits(input.with_extension("out"), self.answer.as_ref())
            {
                break;
            }
            input.set_file_name(format!("stress-{}-{number}.in", self.seed));
        }
        if let Some(answer) = &self.answer {
            fs::write(input.with_extension("out"), answer)?;
        }
        fs::write(&input, &self.input)?;
        Ok(input)
    }
}
