//! The copyright lines and licence notices that must be included with third-party code.

use std::fs;
use std::path::Path;

use cargo_metadata::Package;
use itertools::Itertools;

/// A licence up to this long, such as MIT or BSD, is quoted whole. Longer ones are only named.
const SHORT_LICENCE: usize = 2000;

#[derive(Clone)]
pub struct Notice {
    /// The facts in the manifest, then the copyright lines.
    lines: Vec<String>,
    terms: Option<Vec<String>>,
}

impl Notice {
    /// `root` is the crate's first source file, whose head may hold the only copyright line.
    pub fn of(package: &Package, root: &Path) -> Self {
        let facts = [
            Some(format!("{} {}", package.name, package.version)),
            (!package.authors.is_empty()).then(|| format!("by {}", package.authors.join(", "))),
            package.license.clone(),
            package.repository.clone(),
        ];
        let is_licence = |entry: &fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().to_uppercase();
            ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start))
        };
        let entries =
            fs::read_dir(package.manifest_path.with_file_name("")).into_iter().flatten().flatten();
        let files = entries.filter(is_licence).map(|entry| entry.path()).sorted();
        let licences = files.flat_map(fs::read_to_string).collect_vec();
        let source = fs::read_to_string(root).unwrap_or_default();
        let head =
            source.lines().take(30).map(|line| line.trim_start_matches(['/', '*', '!', ' ']));

        let copyright = head.chain(licences.iter().flat_map(|text| text.lines())).map(str::trim);
        let copyright = copyright.filter(|line| is_copyright(line)).unique().map(String::from);
        let short =
            licences.iter().find(|text| text.len() <= SHORT_LICENCE && text.contains("AS IS"));
        let terms = |text: &String| {
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            lines.filter(|line| !is_copyright(line)).map(String::from).collect()
        };
        Self {
            lines: [facts.iter().flatten().join(", ")].into_iter().chain(copyright).collect(),
            terms: short.map(terms),
        }
    }
}

/// Ignores the blank template in a licence's appendix, and sentences about copyright.
fn is_copyright(line: &str) -> bool {
    let line = line.to_lowercase();
    line.starts_with('©')
        || line.starts_with("copyright")
            && !line.contains("yyyy")
            && (line.contains("(c)") || line.contains(|c: char| c.is_ascii_digit() || c == '©'))
}

/// The notices as a comment, with each distinct licence text once.
pub fn comment(notices: &[&Notice]) -> String {
    let terms = notices.iter().filter_map(|notice| notice.terms.as_ref());
    let terms = terms.unique_by(|lines| lines.join(" ")).flatten();
    let lines = notices.iter().flat_map(|notice| &notice.lines).chain(terms);
    lines.map(|line| format!("// {line}\n")).collect()
}
