//! Takes problems from Competitive Companion, in the background.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;
use fs_err as fs;
use verdict::{Project, Solution, hash};
use walkdir::WalkDir;

use super::editor::Editor;
use super::report;
use crate::new::{self, Listener, Problem};
use crate::output;

#[derive(Clone)]
pub struct Imports {
    project: Arc<Project>,
    /// What each problem's files held when they were written. Writing them is no save.
    digests: Arc<Mutex<BTreeMap<String, u64>>>,
}

impl Imports {
    pub fn start(project: &Project, port: Option<u16>, editor: Option<Editor>) -> Self {
        let imports = Self { project: project.clone().into(), digests: Arc::default() };
        match Listener::start(port, "--port") {
            Ok(listener) => {
                let imports = imports.clone();
                thread::spawn(move || imports.serve(&listener, editor.as_ref()));
            }
            Err(error) => {
                output::remark(format!("warning: no problems will be imported: {error:#}"))
            }
        }
        imports
    }

    /// Whether this problem was imported, and nothing has changed in it since.
    pub fn is_untouched(&self, name: &str) -> bool {
        let mut digests = self.digests();
        digests.retain(|imported, digest| imported != name || *digest == self.digest(name));
        digests.contains_key(name)
    }

    fn serve(&self, listener: &Listener, editor: Option<&Editor>) {
        loop {
            let payloads = report(listener.first()).unwrap_or_default();
            new::take_all(payloads, Some(listener), |problem| self.take(&problem, editor));
        }
    }

    fn take(&self, problem: &Problem, editor: Option<&Editor>) -> Result<()> {
        // Locked first, so that nobody judges the files while they are written.
        let mut digests = self.digests();
        let name = new::import(&self.project, problem)?.name.to_string();
        digests.insert(name.clone(), self.digest(&name));
        if let Some(editor) = editor {
            report(editor.open(&Solution::at(self.project.root(), &name).source));
        }
        Ok(())
    }

    fn digest(&self, name: &str) -> u64 {
        let Solution { source, folder, .. } = Solution::at(self.project.root(), name);
        let samples = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let files = samples.map(|file| file.into_path()).chain([source]);
        hash(Vec::from_iter(files.map(|file| (fs::read(&file).ok(), file))))
    }

    fn digests(&self) -> MutexGuard<'_, BTreeMap<String, u64>> {
        self.digests.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
