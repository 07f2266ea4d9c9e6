//! An amount of memory or of data.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub fn in_mib(self) -> f64 {
        self.0 as f64 / f64::from(1 << 20)
    }

    pub fn in_mb(self) -> f64 {
        self.0 as f64 / 1e6
    }
}
