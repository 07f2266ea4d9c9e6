//! A problem's solution file and sample folder: both or neither, and never over anything.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use fs_err as fs;
use verdict::{Keys, Project, shown};

use super::address::Address;
use super::companion::Problem;
use super::name::Name;
use crate::templates;

const NEEDS_INTERACTOR: &str = "
# Write an interactor by testlib's protocol, name it here, and give it cases such as 1.in.
# interactor = \"interactor.rs\"
";

/// The solution waits in the folder under this name. If it is still there, `new` was killed.
const DRAFT: &str = ".unfinished";

pub struct Destination<'a> {
    project: &'a Project,
    pub name: Name,
    source: PathBuf,
    folder: PathBuf,
}

impl<'a> Destination<'a> {
    pub fn new(project: &'a Project, name: Name) -> Self {
        Self {
            source: project.root().join(format!("src/bin/{name}.rs")),
            folder: project.root().join(format!("samples/{name}")),
            name,
            project,
        }
    }

    /// Named after the URL or else the title, with a number if another problem has that name.
    pub fn choose(project: &'a Project, problem: &Problem) -> Result<Self> {
        let code = problem.address().map(|address| address.code.concat());
        let page =
            problem.url.as_deref().and_then(|url| url.trim_end_matches('/').rsplit('/').next());
        let sources = [code.as_deref(), problem.title.as_deref(), page];
        let name = Name::derive(sources.into_iter().flatten());
        let mut destination = Self::new(project, name.clone());
        for number in 2.. {
            match destination.obstacle() {
                Some(path) if destination.may_hold(problem) => {
                    bail!("{} already exists", shown(&path))
                }
                Some(_) => destination = Self::new(project, name.numbered(number)),
                None => break,
            }
        }
        Ok(destination)
    }

    pub fn ensure_free(&self) -> Result<()> {
        let obstacle = self.obstacle().map(|path| shown(&path));
        ensure!(
            obstacle.is_none(),
            "{} already exists: choose another name",
            obstacle.unwrap_or_default()
        );
        Ok(())
    }

    /// The folder is filled under a hidden name and moved into place, and the solution last of all.
    pub fn create(&self, problem: &Problem) -> Result<()> {
        self.ensure_free()?;
        let staging = self.folder.with_file_name(format!(".{}.new", self.name));
        for leftover in [&staging, &self.folder] {
            let _ = fs::remove_dir_all(leftover);
        }
        fs::create_dir_all(self.source.with_file_name(""))?;
        let filled =
            self.fill(&staging, problem).and_then(|()| Ok(fs::rename(&staging, &self.folder)?));
        filled.inspect_err(|_| drop(fs::remove_dir_all(&staging)))?;
        // Unlike a rename, a link replaces nothing.
        let draft = self.folder.join(DRAFT);
        fs::hard_link(&draft, &self.source)
            .inspect_err(|_| drop(fs::remove_dir_all(&self.folder)))?;
        Ok(fs::remove_file(draft)?)
    }

    fn fill(&self, folder: &Path, problem: &Problem) -> Result<()> {
        fs::create_dir_all(folder)?;
        let (mut settings, mut template) = (toml::to_string(&problem.keys())?, "solution");
        if problem.is_interactive {
            (settings, template) = (settings + NEEDS_INTERACTOR, "interactive");
        }
        fs::write(folder.join(Keys::FILE), settings)?;
        for (number, sample) in (1..).zip(&problem.samples) {
            if problem.is_interactive {
                let text = format!(
                    "Input:\n```\n{}```\nOutput:\n```\n{}```\n",
                    sample.input, sample.output
                );
                fs::write(folder.join(format!("dialogue-{number}.md")), text)?;
            } else {
                fs::write(folder.join(format!("{number}.in")), &sample.input)?;
                fs::write(folder.join(format!("{number}.out")), &sample.output)?;
            }
        }
        let template = templates::read(self.project, template)?;
        Ok(fs::write(folder.join(DRAFT), header(&self.name, problem) + &template)?)
    }

    fn obstacle(&self) -> Option<PathBuf> {
        let is_empty = fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none());
        let is_leftover = is_empty || self.folder.join(DRAFT).exists();
        let paths = [self.source.clone(), self.source.with_extension("")].into_iter();
        let mut paths = paths.chain((!is_leftover).then(|| self.folder.clone()));
        paths.find(|path| path.symlink_metadata().is_ok())
    }

    /// Whether what is here is this problem, or one that the user started by hand under its name.
    fn may_hold(&self, problem: &Problem) -> bool {
        let Keys { title, url, .. } = Keys::load(&self.folder).unwrap_or_default();
        let address =
            url.as_deref().and_then(Address::of).filter(|address| !address.code.is_empty());
        let first_input = fs::read_to_string(self.folder.join("1.in")).ok();
        let is_same_sample =
            problem.samples.first().zip(first_input).is_none_or(|(a, b)| a.input == b);
        match (&title, &url) {
            (None, None) => true,
            _ if address.is_some() => address == problem.address(),
            _ => title == problem.title && url == problem.url && (url.is_some() || is_same_sample),
        }
    }
}

/// Line comments, which only a line break could end; rustc also refuses bidirectional overrides.
fn header(name: &Name, problem: &Problem) -> String {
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
