//! `problem.toml`, beside a problem's samples.

use std::io::ErrorKind;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use fs_err as fs;
use serde::{Deserialize, Serialize};

/// Every key is optional, and so is the file.
#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: NonZeroU32,
    pub memory_limit_mib: NonZeroU32,
    /// False where several answers are right: the cases are then only run.
    pub compare: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: None,
            url: None,
            time_limit_ms: const { NonZeroU32::new(2000).unwrap() },
            memory_limit_mib: const { NonZeroU32::new(256).unwrap() },
            compare: true,
        }
    }
}

impl Settings {
    pub const FILE: &str = "problem.toml";

    pub fn time_limit(&self) -> Duration {
        Duration::from_millis(self.time_limit_ms.get().into())
    }

    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            text => toml::from_str(&text?).with_context(|| format!("in {}", path.display())),
        }
    }
}
