//! All that the tools know about particular crates. Any other crate works by the general rules.

use crate::json::Package;

/// Crates that AtCoder has: the package, its name in code, and the version there.
const ON_ATCODER: [(&str, &str, &str); 7] = [
    ("ac-library-rs", "ac_library", "0.2.0"),
    ("itertools", "itertools", "0.14.0"),
    ("maplit", "maplit", "1.0.2"),
    ("num", "num", "0.4.3"),
    ("proconio", "proconio", "0.5.0"),
    ("rustc-hash", "rustc_hash", "2.1.1"),
    ("superslice", "superslice", "1.0.0"),
];

/// The one procedural macro that the bundler writes out itself. It is proconio's.
pub const FASTOUT: &str = "fastout";

/// What to give `cargo add` for the crate that code calls `name`.
pub fn package_of(name: &str) -> &str {
    let known = ON_ATCODER.iter().find(|known| known.1 == name);
    known.map_or(name, |known| known.0)
}

/// Whether AtCoder is known to have this version of a crate, or a compatible one.
pub fn is_on_atcoder(package: &Package) -> bool {
    ON_ATCODER.iter().any(|&(name, _, version)| {
        let series = |version: &str| version.split('.').take(2).collect::<String>();
        package.name == name && series(version) == series(&package.version)
    })
}
