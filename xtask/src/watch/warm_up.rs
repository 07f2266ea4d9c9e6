//! Installs and builds what a first save needs, while the user reads the problem.

use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::Result;
use fs_err as fs;
use verdict::runner::Runner;
use verdict::{Compiler, Profile, Project, Site, progress};

use super::ok_or_print;
use crate::install::{Mode, install};

/// The background threads that prepare each judge.
pub struct WarmUp {
    /// The judges that have been added so far.
    sites: Vec<Site>,
    to_build: Sender<Site>,
    to_install: Sender<Site>,
}

impl WarmUp {
    pub fn start(project: &Project) -> Self {
        let (to_build, builds) = mpsc::channel();
        let (to_install, installs) = mpsc::channel();
        let copy = project.clone();
        thread::spawn(move || {
            progress::hide_this_thread();
            for site in builds {
                // The first save will meet the same error, and show it.
                let _ = prepare(&copy, site);
            }
        });
        let (project, build_again) = (project.clone(), to_build.clone());
        thread::spawn(move || {
            for site in installs {
                if ok_or_print(install(&project, site, Mode::Background)) == Some(true) {
                    let _ = build_again.send(site);
                }
            }
        });
        Self { sites: Vec::new(), to_build, to_install }
    }

    /// Starts to prepare `site`, unless that was done before.
    pub fn add(&mut self, site: Site) {
        if self.sites.contains(&site) {
            return;
        }
        let _ = self.to_install.send(site);
        let _ = self.to_build.send(site);
        self.sites.push(site);
    }
}

fn prepare(project: &Project, site: Site) -> Result<()> {
    let runner = Runner::start(&project.build_dir())?;
    let compiler = Compiler::new(project, site, Profile::Release, runner.scratch())?;
    compiler.crates()?;
    compiler.with_overflow_checks().crates()?;
    let empty = runner.scratch().join("empty.rs");
    fs::write(&empty, "fn main() {}")?;
    bundler::may_be_too_new(&empty, &compiler);
    bundler::prepare(&compiler)
}
