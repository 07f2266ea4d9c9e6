//! What `watch` does about a save, a click, a typed line and the end of a run.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use verdict::{Level, Message, ProblemToml, Project, Settings, Solution, display_path};

use super::editor::Editor;
use super::files::FileWatcher;
use super::saves::{self, Choice, Saves};
use super::status::Status;
use super::warm_up::WarmUp;
use super::worker::{self, Worker, WorkerId};
use super::{Event, ok_or_print, paths};
use crate::new::{self, Import, Problem};
use crate::{choose, output, pipeline, submission};

/// The pause between two scans of the files. A large workspace gets a longer pause.
const PAUSE: Duration = Duration::from_millis(20);
const PAUSE_PER_COST: u32 = 20;

const COMMANDS: &str = "you can type one of these, and then press Enter:
  (nothing)  run again
  NAME       judge that solution
  copy       copy the current file, even if it is held back
  any        turn the comparison of the output off, or on again
  help       show this list";

pub struct Session {
    project: Project,
    xtask: PathBuf,
    copies: bool,
    events: Sender<Event>,
    warm_up: WarmUp,
    files: FileWatcher,
    saves: Saves,
    status: Status,
    /// The worker, and when it started.
    running: Option<(Worker, SystemTime)>,
}

impl Session {
    pub fn new(project: Project, xtask: PathBuf, copies: bool, events: Sender<Event>) -> Self {
        let mut files = FileWatcher::default();
        files.add(paths::roots(project.root()), None);
        let warm_up = WarmUp::start(&project);
        let (saves, status, running) = Default::default();
        let mut session =
            Self { project, xtask, copies, events, warm_up, files, saves, status, running };
        let solutions = session.project.solutions().into_iter();
        for solution in solutions.sorted_by_cached_key(choose::saved_at).rev() {
            session.warm_up_for(&solution.name);
        }
        session
    }

    pub fn pause(&self) -> Duration {
        (self.files.cost * PAUSE_PER_COST).clamp(PAUSE, Duration::from_secs(1))
    }

    pub fn poll_files(&mut self) {
        let changes = self.files.changes();
        self.handle(&changes);
    }

    fn handle(&mut self, changes: &BTreeSet<PathBuf>) {
        if changes.iter().any(|path| path.ends_with("Cargo.toml")) {
            self.files.add(paths::roots(self.project.root()), None);
            // The run that follows a broken manifest says what is wrong with it.
            if let Ok(project) = Project::locate() {
                self.project = project;
            }
        }
        let Some(Choice { name, others }) = self.saves.choose(changes, &self.project) else {
            return;
        };
        ok_or_print(submission::remove(&self.project, |name| {
            others.iter().any(|other| other == name)
        }));
        match name {
            Some(name) => self.judge(&name, false, &others),
            None => {
                self.cancel();
                output::clear();
                self.status.idle(&describe(&others, &self.project));
            }
        }
    }

    pub fn import(&mut self, problem: &Problem, editor: Option<&Editor>) {
        let title = problem.title.as_deref().unwrap_or_default();
        let import = new::import(&self.project, problem);
        let import = import.map_err(|error| error.context(format!("{title:?} was not imported")));
        let Some(Import { name, duplicate, notes }) = ok_or_print(import) else { return };
        let name = name.to_string();
        let source = Solution::find(self.project.root(), &name).map(|solution| solution.source);
        match (duplicate, &source) {
            (Some(cause), Some(_)) => output::note(cause),
            (Some(error), None) => output::error(error),
            (None, _) => {
                self.ignore_changes_of(&name);
                // The last status may be for the judge or the contest of an earlier click.
                if self.saves.finish(&self.project).as_ref() == Some(&name) {
                    self.judge(&name, false, &[]);
                }
            }
        }
        notes.iter().for_each(output::note);
        self.warm_up_for(&name);
        if let Some((editor, source)) = editor.zip(source) {
            ok_or_print(editor.open(&source));
        }
    }

    /// Ignores the files that `watch` itself has just written for this solution.
    fn ignore_changes_of(&mut self, name: &str) {
        let own = Some(paths::Owner::Solution(name.into()));
        let mut changes = self.files.changes();
        changes.retain(|path| paths::owner(path, self.project.root()) != own);
        self.handle(&changes);
    }

    pub fn run_command(&mut self, line: &str) -> Result<()> {
        let name = match (line, self.saves.finish(&self.project)) {
            ("help", _) => return output::help(COMMANDS),
            ("" | "copy" | "any", Some(current)) => current,
            ("" | "copy" | "any", None) => self.find(None)?,
            (name, _) => self
                .find(Some(name))
                .map_err(|error| anyhow!("{error:#}\n{}", Message::new(Level::Help, COMMANDS)))?,
        };
        ensure!(saves::exists(&name, &self.project), "{name} was archived or removed");
        let mut note = None;
        if line == "any" {
            let is_on = ProblemToml::toggle_comparison(&self.at(&name).folder)?;
            note = Some(if is_on {
                "the output is compared again"
            } else {
                "type `any` again to compare the output"
            });
            self.ignore_changes_of(&name);
        }
        self.saves.set_current(&name);
        self.judge(&name, line == "copy", &[]);
        note.into_iter().for_each(output::note);
        Ok(())
    }

    fn find(&mut self, name: Option<&str>) -> Result<String> {
        self.project = Project::locate()?;
        Ok(choose::find(&self.project, name)?.name)
    }

    /// Starts a run. `others` are the solutions that changed at the same time.
    fn judge(&mut self, name: &str, force: bool, others: &[String]) {
        self.cancel();
        let settings = Settings::load(&self.at(name).folder, None);
        ok_or_print(output::heading(name, settings.as_ref().ok()));
        self.warm_up_for(name);
        if !others.is_empty() {
            output::note(format!("these also changed, but were not judged: {}", others.join(", ")));
        }
        ok_or_print(submission::remove(&self.project, |other| other == name));
        let task = worker::Arguments { name: name.into(), copy: self.copies || force, force };
        let start = SystemTime::now();
        match ok_or_print(Worker::start(&self.xtask, task, self.events.clone())) {
            Some(worker) => self.running = Some((worker, start)),
            None => self.status.failed(&self.at(name), "could not be judged"),
        }
    }

    fn warm_up_for(&mut self, name: &str) {
        if let Ok(settings) = Settings::load(&self.at(name).folder, None) {
            self.warm_up.add(settings.site);
        }
    }

    fn cancel(&mut self) {
        self.running.take().map(|(worker, _)| worker.finish(&self.project));
    }

    pub fn finish_run(&mut self, id: WorkerId) {
        let Some((worker, start)) = self.running.take_if(|(worker, _)| worker.id == id) else {
            return;
        };
        let worker::Arguments { name, copy, .. } = worker.task.clone();
        self.saves.finish(&self.project);
        let judged = &self.at(&name);
        let Some(outcome) = worker.finish(&self.project) else {
            return self.status.failed(judged, "could not be judged");
        };
        self.files.add(outcome.sources.clone(), Some(start));
        self.saves.add_sources(&outcome.sources);
        let path = submission::path(&self.project, &name);
        if let Some(fault) = &outcome.held_by {
            self.status.held(judged, fault);
        } else if !copy {
            self.status.written(judged, &outcome, &display_path(&path));
        } else if let Err(error) = pipeline::copy(&self.project, &name) {
            self.status.failed(judged, &format!("is in {}, but {error:#}", display_path(&path)));
        } else {
            self.status.copied(judged, &outcome);
        }
    }

    /// The solution, which need not exist.
    fn at(&self, name: &str) -> Solution {
        let root = self.project.root();
        Solution::find(root, name).unwrap_or_else(|| Solution::at(root, name))
    }
}

/// Why none of these solutions is judged.
fn describe(names: &[String], project: &Project) -> String {
    let is_gone = |name: &String| Solution::find(project.root(), name).is_none();
    match names {
        [] => "src/bin/ has no solution".into(),
        [name] => {
            format!("{} was removed", display_path(&Solution::at(project.root(), name).source))
        }
        _ if names.iter().all(is_gone) => format!("{} were removed", names.join(", ")),
        _ => format!("{} changed at the same time, so none was judged", names.join(", ")),
    }
}
