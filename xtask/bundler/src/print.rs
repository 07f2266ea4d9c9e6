//! Stage 4: prints the solution as it was written, then the licence notices, then the kept items.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::debug_prints;
use super::inline::Program;
use super::layout::{Layout, Writer};
use super::load::Origin;
use super::notice;
use super::source::Source;
use super::tokens::{ends_with_colons, split_words};
use super::tree::{Id, Ids, Kind, LIB_MODULE, Node, Tree};

/// Sizes in bytes. The lists start with the largest part.
pub struct Sizes {
    pub total: usize,
    /// The solution, and each module.
    pub parts: Vec<Part>,
    /// Each published dependency, including its own dependencies.
    pub dependencies: Vec<Part>,
}

pub struct Part {
    pub name: String,
    pub bytes: usize,
}

/// A file that is still to be checked.
pub struct Draft {
    pub source: Source,
    pub kept: Ids,
    pub layout: Layout,
    /// The byte range of each item, without its children.
    places: Vec<(Range<usize>, Id)>,
}

struct Printer<'a> {
    tree: &'a Tree,
    kept: &'a Ids,
    out: Writer,
    places: Vec<(Range<usize>, Id)>,
}

/// `lints` are allowed in the libraries, besides those that only warn.
pub fn print(program: &Program, kept: Ids, lints: &BTreeSet<String>, layout: Layout) -> Draft {
    let tree = &program.tree;
    let out = Writer::new(layout, quoting_macros(tree, &kept));
    let mut printer = Printer { tree, kept: &kept, out, places: Vec::new() };
    printer.out.text = format!("{}\n", solution(program, &kept).trim_end());
    let libraries = printer.kept_children(tree.lib_module);
    if !libraries.is_empty() {
        let notice = |&id: &Id| match &program.libraries[&tree[id].name].origin {
            Origin::Foreign { notice, .. } => Some(notice),
            _ => None,
        };
        let notices = libraries.iter().filter_map(notice).collect_vec();
        printer.out.text += &format!(
            "\n// The parts of {} that the solution uses{}.\n{}\
             #[allow(unused_imports)]\nuse self::{LIB_MODULE}::*;\n#[allow(warnings, {})]",
            libraries.iter().map(|&id| &tree[id].name).join(", "),
            if layout == Layout::Minified { ", minified" } else { "" },
            notice::comment(&notices),
            lints.iter().join(", ")
        );
        if layout == Layout::Minified {
            printer.out.new_line(0);
        }
        printer.item(tree.lib_module, 0);
        printer.out.new_line(0);
    }
    let Printer { out, places, .. } = printer;
    Draft { source: Source::new(out.text), kept, layout, places }
}

fn solution(program: &Program, kept: &Ids) -> String {
    let macros = debug_prints::macros(&program.tree, kept);
    if macros.is_empty() {
        return program.solution.clone();
    }
    let (head, rest) = program.solution.split_at(program.head_length);
    let gap = if head.is_empty() { "" } else { "\n\n" };
    format!(
        "{head}{gap}// These macros replace the debug prints, and print nothing.\n{macros}{rest}"
    )
}

fn largest_first(sizes: impl Iterator<Item = (String, usize)>) -> Vec<Part> {
    let sums = sizes.into_grouping_map().sum().into_iter();
    let sums = sums.sorted_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
    sums.map(|(name, bytes)| Part { name, bytes }).collect()
}

/// `stringify`, and the kept macros that lead to it.
fn quoting_macros(tree: &Tree, kept: &Ids) -> BTreeSet<String> {
    let mut quoting = BTreeSet::from(["stringify".to_owned()]);
    let body = |&id: &Id| Some((tree.macro_name(id)?, tree[id].tokens.to_string()));
    let macros = kept.iter().filter_map(body).collect_vec();
    while let Some((name, _)) = macros.iter().find(|(name, body)| {
        !quoting.contains(*name) && split_words(body).any(|word| quoting.contains(word))
    }) {
        quoting.insert(name.to_string());
    }
    quoting
}

impl Printer<'_> {
    fn kept_children(&self, id: Id) -> Vec<Id> {
        let children = self.tree[id].children.iter().copied();
        children.filter(|child| self.kept.contains(child)).collect()
    }

    fn item(&mut self, id: Id, indent: usize) {
        let node = &self.tree[id];
        self.write(id, node.tokens.clone(), indent);
        if let Kind::Module(_) | Kind::Trait | Kind::Impl { .. } = node.kind {
            self.out.open_body(indent);
            if let Kind::Module(attributes) = &node.kind
                && !attributes.is_empty()
            {
                self.out.item(attributes.clone(), indent + 1);
            }
            self.children(id, indent + 1);
            self.out.close_body(indent);
        }
    }

    /// Two items are separated by a blank line, unless both are imports.
    fn children(&mut self, parent: Id, indent: usize) {
        let tree = self.tree;
        let head = |id: Id| split_import(&tree[id]).map(|(head, _)| head.to_string());
        let children = self.kept_children(parent);
        let is_import = |id: Id| matches!(tree[id].kind, Kind::Import(_));
        let mut previous = None;
        for run in children.chunk_by(|&a, &b| head(a).is_some_and(|a| Some(a) == head(b))) {
            if previous.replace(run[0]).is_some_and(|id| !is_import(id) || !is_import(run[0])) {
                self.out.line("", 0);
            }
            match run {
                &[id] => self.item(id, indent),
                imports => self.imports(imports, indent),
            }
        }
    }

    /// Writes several imports from one module as one `use`.
    fn imports(&mut self, run: &[Id], indent: usize) {
        let (heads, names): (Vec<_>, Vec<_>) =
            run.iter().filter_map(|&id| split_import(&self.tree[id])).unzip();
        let head = &heads[0];
        self.write(run[0], quote!(#head { #(#names),* };), indent);
    }

    fn write(&mut self, id: Id, tokens: TokenStream, indent: usize) {
        let start = self.out.text.len();
        self.out.item(tokens, indent);
        self.places.push((start..self.out.text.len(), id));
    }
}

/// `pub use a::b::` and `c as d`, out of `pub use a::b::c as d;`.
fn split_import(node: &Node) -> Option<(TokenStream, TokenStream)> {
    let Kind::Import(_) = node.kind else { return None };
    let tokens = node.tokens.clone().into_iter().collect_vec();
    let cut = (0..tokens.len()).rfind(|&at| ends_with_colons(&tokens[..at]))?;
    let name = match &tokens[cut..tokens.len() - 1] {
        [TokenTree::Group(braces)] => braces.stream(),
        name => name.iter().cloned().collect(),
    };
    Some((tokens[..cut].iter().cloned().collect(), name))
}

impl Draft {
    pub fn sizes(&self, program: &Program) -> Sizes {
        let tree = &program.tree;
        let items = self.places.iter().map(|(range, id)| (*id, range.len()));
        let modules = items.clone().map(|(id, size)| (tree.path_of(tree.module_of(id)), size));
        let foreign = |(id, size)| Some((program.dependency_of(id)?.to_owned(), size));
        Sizes {
            total: self.source.text().len(),
            parts: largest_first(modules.chain([("the solution".into(), program.solution.len())])),
            dependencies: largest_first(items.filter_map(foreign)),
        }
    }

    /// The library's item that contains this byte.
    pub fn item_at(&self, at: usize) -> Option<Id> {
        let place = self.places.iter().find(|(range, _)| range.contains(&at));
        place.map(|&(_, id)| id)
    }

    /// The function or member whose name starts at this byte.
    pub fn function_at(&self, tree: &Tree, at: usize) -> Option<Id> {
        let (id, word) = (self.item_at(at)?, split_words(self.source.text().get(at..)?).next()?);
        (matches!(tree[id].kind, Kind::Function | Kind::Member) && word == tree[id].name)
            .then_some(id)
    }
}

#[test]
fn the_solution_stays_as_written_and_the_libraries_follow() {
    let solution = "// Mine.\nfn main() {\n    kit::one();\n}\n";
    let kit = "pub use std::io::{\n    Read,\n    Write,\n};\n\
        impl A {\n    pub fn one() -> u8 {\n        1\n    }\n}";
    let program = crate::inline::tests::program(solution, &[("kit", kit)]);
    let libraries = |layout| {
        let draft = print(&program, program.tree.ids().collect(), &BTreeSet::new(), layout);
        let (head, libraries) = draft.source.text().split_once("\nmod __lib").unwrap();
        assert!(head.starts_with(&format!("{solution}\n// The parts of kit that")));
        libraries.to_owned()
    };
    assert_eq!(
        libraries(Layout::Minified),
        "{pub mod kit{pub use std::io::{Read,Write};impl A{pub(crate)fn one()->u8{1}}}}\n"
    );
    assert_eq!(
        libraries(Layout::Readable).replace('\t', "  "),
        " {
  pub mod kit {
    pub use std::io::{Read, Write};

    impl A {
      pub(crate) fn one() -> u8 {
        1
      }
    }
  }
}
"
    );
}

#[test]
fn a_module_below_an_attribute_is_not_indented() {
    let kit = "#[macro_use]\nmod macros {\n    fn f() {}\n}";
    let program = crate::inline::tests::program("fn main() {}", &[("kit", kit)]);
    let draft = print(&program, program.tree.ids().collect(), &BTreeSet::new(), Layout::Readable);
    let text = draft.source.text();
    assert!(text.contains("\n\t\t#[macro_use]\n\t\tmod macros {\n\t\t\tfn f() {}\n"), "{text}");
}
