//! Builds what a first save needs, while the user reads the problem.

use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::Result;
use fs_err as fs;
use itertools::Itertools;
use verdict::runner::Runner;
use verdict::{Compiler, Profile, Project, Site};

/// Each judge that is sent is prepared once, in the background.
pub fn start(project: Project) -> Sender<Site> {
    let (sender, sites) = mpsc::channel();
    thread::spawn(move || {
        for site in sites.iter().unique_by(|site: &Site| site.keyword()) {
            // The first save meets any error again, and shows it.
            let _ = prepare(&project, site);
        }
    });
    sender
}

fn prepare(project: &Project, site: Site) -> Result<()> {
    let runner = Runner::start(&project.build_dir())?;
    let compiler = Compiler::new(project, site, Profile::Release, runner.scratch())?;
    compiler.crates()?;
    compiler.checked().crates()?;
    let empty = runner.scratch().join("empty.rs");
    fs::write(&empty, "fn main() {}")?;
    bundler::may_be_too_new(&empty, &compiler);
    bundler::prepare(&compiler)
}
