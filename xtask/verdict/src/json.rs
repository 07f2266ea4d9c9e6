//! The fields that the tools read from the JSON of cargo and rustc, under their names there.
//! The crate cargo_metadata has them all, and takes seconds to build.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct PackageId(pub String);

#[derive(Clone, Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub resolve: Resolve,
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    pub id: PackageId,
    pub name: String,
    pub version: String,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    /// Its registry or git repository; `None` for the user's own code.
    pub source: Option<String>,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
}

#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

#[derive(Clone, Deserialize)]
pub struct Resolve {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Deserialize)]
pub struct Node {
    pub id: PackageId,
    pub deps: Vec<NodeDep>,
}

#[derive(Clone, Deserialize)]
pub struct NodeDep {
    pub name: String,
    pub pkg: PackageId,
    pub dep_kinds: Vec<DepKind>,
}

#[derive(Clone, Deserialize)]
pub struct DepKind {
    /// `dev` or `build`; `None` for a normal dependency.
    pub kind: Option<String>,
}

/// One line of `--message-format=json`. Each sort of message has only some of these fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub package_id: Option<PackageId>,
    pub target: Option<Target>,
    pub features: Vec<String>,
    pub filenames: Vec<PathBuf>,
    /// Whether cargo found it built already.
    pub fresh: bool,
    /// What a build script has set.
    pub cfgs: Vec<String>,
    pub message: Option<Diagnostic>,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub message: String,
    code: Option<Code>,
    pub level: String,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
    pub rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Debug, Deserialize)]
pub struct Span {
    pub file_name: String,
    pub byte_start: usize,
    pub byte_end: usize,
    pub line_start: usize,
    pub is_primary: bool,
    pub text: Vec<SpanLine>,
    pub suggested_replacement: Option<String>,
    pub suggestion_applicability: Option<String>,
    pub expansion: Option<Box<Expansion>>,
}

#[derive(Debug, Deserialize)]
pub struct SpanLine {
    pub text: String,
    pub highlight_start: usize,
    pub highlight_end: usize,
}

#[derive(Debug, Deserialize)]
pub struct Expansion {
    /// The macro's call.
    pub span: Span,
}

/// The lines of `output` that hold a `T`. Cargo and rustc may print others between them.
pub(crate) fn lines<T: DeserializeOwned>(output: &[u8]) -> Vec<T> {
    output.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice).collect()
}

impl Package {
    /// Whether it is the user's code: this workspace, or a crate by path.
    pub fn is_own(&self) -> bool {
        self.source.is_none()
    }
}

impl Target {
    /// Whether it is a `bin`, a `lib`, a `proc-macro` and so on.
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }
}

impl Message {
    pub fn file(&self, extension: &str) -> Option<&PathBuf> {
        self.filenames.iter().find(|file| file.extension() == Some(extension.as_ref()))
    }
}

impl Diagnostic {
    /// The number of an error, or the name of a lint.
    pub fn code(&self) -> Option<&str> {
        self.code.as_ref().map(|code| code.code.as_str())
    }

    pub fn primary_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_primary)
    }
}
