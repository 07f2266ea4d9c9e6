//! Frees the disk space that the builds of archived solutions take.

use std::collections::HashSet;
use std::env;

use anyhow::Result;
use itertools::{chain, iproduct};
use verdict::{Project, Solution, progress};

use crate::{output, submission};

/// Cargo cannot clean one binary, so this cleans all the solutions. It keeps the dependencies and
/// the tools. Call it while cargo still knows the solutions that will be archived.
pub fn clean_cargo_builds(project: &Project) -> Result<()> {
    let _activity = progress::start("deleting old builds with `cargo clean`");
    // `cargo clean` ignores a target platform that is set in the configuration or the environment.
    let platform = env::var("CARGO_BUILD_TARGET").unwrap_or(project.rustc.host.clone());
    let for_platform =
        project.target().join(&platform).exists().then_some(vec!["--target", &platform]);
    for (platform, profile) in iproduct!(chain([Vec::new()], for_platform), ["dev", "release"]) {
        let mut cargo = verdict::cargo();
        cargo
            .args(["clean", "--profile", profile, "--package", &project.package.name])
            .args(platform);
        let result = cargo.current_dir(project.root()).output()?;
        if !result.status.success() {
            let cause = String::from_utf8_lossy(&result.stderr);
            output::warning(format!("could not delete the old builds\n{cause}"));
        }
    }
    Ok(())
}

/// Deletes the submitted files of these solutions, and the programs that xtask has built for them.
pub fn delete_own_builds(project: &Project, names: &HashSet<String>) -> Result<()> {
    verdict::delete_cached_builds(project, |file| {
        Solution::owner_of(project.root(), file).is_some_and(|name| names.contains(name))
    });
    submission::remove(project, |name| names.contains(name))
}
