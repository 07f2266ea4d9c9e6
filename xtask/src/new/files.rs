//! Creates a problem's solution file and sample folder. It creates both or neither, and never
//! overwrites the user's work.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fs_err as fs;
use verdict::{
    Case, ProblemToml, Project, Settings, Solution, display_path, is_luogu_contest,
    write_atomically,
};

use super::address::ProblemId;
use super::companion::{Problem, Sample};
use super::name::ProblemName;
use crate::archive::{self, Entry, Listings};
use crate::templates;

const USUAL_KEYS: &str = "
# Uncomment a line if the statement asks for it.
# tolerance = 1e-6
# ignore_case = true

# If several answers are correct, either check the output by eye or write a checker.
# compare = false
# checker = \"checker.rs\"
";

const NEEDS_INTERACTOR: &str = "
# Uncomment the next line, and `judge` creates that file from a template. Save its input as 1.in.
# interactor = \"interactor.rs\"
";

pub struct Destination<'a> {
    project: &'a Project,
    pub name: ProblemName,
    source: PathBuf,
    pub folder: PathBuf,
}

impl<'a> Destination<'a> {
    pub fn new(project: &'a Project, name: ProblemName) -> Self {
        let Solution { source, folder, .. } = Solution::at(project.root(), &name.to_string());
        Self { project, name, source, folder }
    }

    /// Chooses a name from the URL, or else from the title, and adds a number if another problem
    /// has that name. The same problem may exist already.
    pub fn choose(project: &'a Project, problem: &Problem) -> Result<Self> {
        let code = problem.id().map(|id| id.code.concat());
        let page =
            problem.url.as_deref().and_then(|url| url.trim_end_matches('/').rsplit('/').next());
        let sources = [code.as_deref(), problem.title.as_deref(), page];
        let name = ProblemName::derive(sources.into_iter().flatten());
        let mut destination = Self::new(project, name.clone());
        for number in 2.. {
            let archived = Entry::find(project.root(), &destination.name.to_string())?;
            let present = destination.existing_path()?;
            // The name may be there in another letter case.
            let stem = present.as_ref().and_then(|path| path.file_stem()?.to_str());
            let Some(taken) = stem.or(archived.as_ref().map(|entry| &*entry.name)) else { break };
            let existing = Self::new(project, ProblemName::parse(taken)?);
            let folder = match &archived {
                Some(entry) if present.is_none() => Solution::at(&entry.contest, taken).folder,
                _ => existing.folder.clone(),
            };
            // The user may have run `new NAME` for this problem, but not with a number added.
            let may_be_empty = number == 2 && present.is_some();
            if has_same_problem(&folder, problem, may_be_empty)? {
                return Ok(existing);
            }
            destination = Self::new(project, name.numbered(number));
        }
        Ok(destination)
    }

    pub fn ensure_free(&self) -> Result<()> {
        match self.existing_path()? {
            Some(path) => {
                bail!("{} already exists: choose another name, or move it", display_path(&path))
            }
            None => archive::ensure_not_archived(self.project, &self.name.to_string()),
        }
    }

    /// If two commands run at the same time, the one that writes `problem.toml` first gets the
    /// name. After a failure, this removes only the files that it wrote itself.
    pub fn create(&self, problem: &Problem) -> Result<()> {
        self.ensure_free()?;
        let files = self.files(problem)?;
        let is_new_folder = !self.folder.exists();
        let mut written = Vec::new();
        let outcome = files.iter().try_for_each(|(path, text)| {
            fs::create_dir_all(path.with_file_name(""))?;
            let mut file = fs::File::create_new(path)?;
            written.push(path);
            file.write_all(text.as_bytes())
        });
        if outcome.is_err() && !written.is_empty() {
            written.into_iter().for_each(|path| drop(fs::remove_file(path)));
            if is_new_folder {
                let _ = fs::remove_dir(&self.folder);
            }
        }
        Ok(outcome?)
    }

    /// Adds the samples to a solution that has none, and returns whether it did.
    pub fn complete(&self, problem: &Problem) -> Result<bool> {
        if !cases_in(&self.folder).is_ok_and(|cases| cases.is_empty()) {
            return Ok(false);
        }
        let mut files = self.files(problem)?;
        files.retain(|(path, _)| *path != self.source && !path.exists());
        files.iter().try_for_each(|(path, text)| write_atomically(path, text))?;
        Ok(!files.is_empty())
    }

    /// The numbers of the page's samples that are not among the cases. A dialogue is never a case.
    pub fn missing_samples(&self, problem: &Problem) -> Result<Vec<usize>> {
        let cases = cases_in(&self.folder)?;
        let samples = (1..).zip(&problem.samples).filter(|_| !problem.is_interactive);
        Ok(samples.filter(|(_, it)| !has_sample(&cases, it)).map(|(number, _)| number).collect())
    }

    /// Each file with its text: the settings first, and the solution last.
    fn files(&self, problem: &Problem) -> Result<Vec<(PathBuf, String)>> {
        let mut settings = toml::to_string(&problem.keys())? + USUAL_KEYS;
        if problem.is_interactive {
            settings += NEEDS_INTERACTOR;
        }
        let mut files = vec![(ProblemToml::path(&self.folder), settings)];
        let mut add = |name: String, text: String| files.push((self.folder.join(name), text));
        if problem.is_interactive && problem.samples.is_empty() {
            add("dialogue-1.md".into(), "The problem is interactive, and has no sample.\n".into());
        }
        for (number, Sample { input, output }) in (1..).zip(&problem.samples) {
            if problem.is_interactive {
                let text = format!("Input:\n```\n{input}```\nOutput:\n```\n{output}```\n");
                add(format!("dialogue-{number}.md"), text);
            } else {
                add(format!("{number}.in"), input.clone());
                add(format!("{number}.out"), output.clone());
            }
        }
        let template = templates::read(self.project, template_for(problem))?;
        files.push((self.source.clone(), header(&self.name, problem) + &template));
        Ok(files)
    }

    /// A file or folder that already has this name. Case is ignored, as it is on Windows and macOS.
    fn existing_path(&self) -> Result<Option<PathBuf>> {
        let is_empty = fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none());
        let mut listings = Listings::default();
        for path in Solution::paths(self.project.root(), &self.name.to_string()).iter().rev() {
            let found = listings.find_ignoring_case(path)?;
            if found.as_ref().is_some_and(|path| !(is_empty && *path == self.folder)) {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

fn template_for(problem: &Problem) -> &'static str {
    if problem.url.as_deref().is_some_and(is_luogu_contest) {
        "plain"
    } else if problem.is_interactive {
        "interactive"
    } else {
        "solution"
    }
}

/// Whether `folder` has the clicked problem. If that is unclear, the answer is no, because a new
/// problem loses nothing. `may_be_empty` lets a folder without samples count as the same problem.
fn has_same_problem(folder: &Path, problem: &Problem, may_be_empty: bool) -> Result<bool> {
    let ProblemToml { title, url, .. } = ProblemToml::load(folder)?;
    let name = folder.file_name().unwrap_or_default();
    Ok(match (problem.id().filter(|id| !id.code.is_empty()), url) {
        // On the three judges, the problem's code decides.
        (Some(id), Some(url)) => ProblemId::of(&url) == Some(id),
        (Some(id), None) => name.eq_ignore_ascii_case(id.code.concat()),
        // On other sites, many problems have the same name.
        (None, _) if title.is_some() && title != problem.title => false,
        (None, Some(url)) => problem.url == Some(url),
        (None, None) => {
            let cases = cases_in(folder)?;
            let has_first_sample = problem.samples.first().is_some_and(|it| has_sample(&cases, it));
            has_first_sample || may_be_empty && cases.is_empty()
        }
    })
}

/// White space makes no difference, because the user may have pasted the sample.
fn has_sample(cases: &[Case], Sample { input, output }: &Sample) -> bool {
    let matches = |path: &PathBuf, text: &str| {
        let file = fs::read(path).map(verdict::decode);
        file.is_ok_and(|it| {
            String::from_utf8_lossy(&it).split_whitespace().eq(text.split_whitespace())
        })
    };
    let has_output = |case: &Case| case.answers.iter().any(|answer| matches(answer, output));
    cases.iter().any(|case| matches(&case.input, input) && has_output(case))
}

fn cases_in(folder: &Path) -> Result<Vec<Case>> {
    let settings = Settings::load(folder, None)?;
    Ok(if folder.exists() { verdict::cases(folder, &settings)?.cases } else { Vec::new() })
}

/// The title and the URL as line comments. Line breaks would end a comment, and rustc rejects
/// bidirectional overrides, so both are removed.
fn header(name: &ProblemName, problem: &Problem) -> String {
    let is_gap = |c: char| {
        c.is_control()
            || c.is_whitespace()
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let line = |text: &str| {
        let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        format!("//! {}\n", words.join(" "))
    };
    let mut header = line(problem.title.as_deref().unwrap_or(&name.to_string()));
    if let Some(url) = &problem.url {
        header += &format!("//!\n{}", line(url));
    }
    header + "\n"
}
