//! The licence notices that travel with third-party code.

use cargo_metadata::Package;
use itertools::Itertools;

#[derive(Clone, Hash)]
pub struct Notice {
    /// Name, version, authors, licence and repository, from the manifest.
    summary: String,
    /// The package's `LICENSE-MIT`. proconio ships none.
    text: Option<String>,
}

impl Notice {
    pub fn of(package: &Package) -> Self {
        let facts = [
            Some(format!("{} {}", package.name, package.version)),
            (!package.authors.is_empty()).then(|| format!("by {}", package.authors.join(", "))),
            package.license.clone(),
            package.repository.clone(),
        ];
        let file = package.manifest_path.with_file_name("LICENSE-MIT");
        Self {
            summary: facts.iter().flatten().join(", "),
            text: std::fs::read_to_string(file).ok(),
        }
    }
}

/// The notices as a comment, with each distinct licence text once.
pub fn comment(notices: &[&Notice]) -> String {
    let summaries = notices.iter().map(|notice| notice.summary.as_str());
    let texts = notices.iter().filter_map(|notice| notice.text.as_deref());
    let lines = summaries.chain(texts.unique().flat_map(str::lines));
    let lines = lines.filter(|line| !line.is_empty());
    lines.map(|line| format!("// {line}\n")).collect()
}
