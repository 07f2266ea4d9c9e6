//! The online judges that a file can be made for.

use clap::ValueEnum;
use rustc_version::Version;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Site {
    Luogu,
    Codeforces,
    Atcoder,
}

pub struct Rules {
    pub name: &'static str,
    pub rustc: Version,
    pub opt_level: u8,
    /// Where a judge says KB, this takes the stricter 1,000 bytes.
    pub max_source_bytes: usize,
    /// Whether the judge provides proconio and itertools.
    pub has_crates: bool,
}

impl Site {
    pub fn rules(self) -> Rules {
        match self {
            Self::Luogu => Rules {
                name: "Luogu",
                rustc: Version::new(1, 88, 0),
                opt_level: 2,
                max_source_bytes: 50_000,
                has_crates: false,
            },
            Self::Codeforces => Rules {
                name: "Codeforces",
                rustc: Version::new(1, 89, 0),
                opt_level: 3,
                max_source_bytes: 64_000,
                has_crates: false,
            },
            Self::Atcoder => Rules {
                name: "AtCoder",
                rustc: Version::new(1, 89, 0),
                opt_level: 3,
                max_source_bytes: 512 << 10,
                has_crates: true,
            },
        }
    }
}
