//! Stage 4: the solution as it was written, then the kept items, minified.

use std::ops::Range;

use itertools::Itertools;

use super::inline::Program;
use super::minify::Minifier;
use super::notice;
use super::tree::{HOME, Id, Ids, Kind, Tree};

pub struct Bundle {
    pub text: String,
    /// The bytes that the solution and each module take, largest first.
    pub contributors: Vec<(String, usize)>,
    /// Where each item stands, not counting its children.
    places: Vec<(Range<usize>, Id)>,
}

struct Printer<'a> {
    tree: &'a Tree,
    kept: &'a Ids,
    out: Minifier,
    places: Vec<(Range<usize>, Id)>,
}

pub fn print(program: &Program, kept: &Ids) -> Bundle {
    let tree = &program.tree;
    let mut printer = Printer {
        tree,
        kept,
        out: Minifier::default(),
        places: Vec::new(),
    };
    printer.out.text = format!("{}\n", program.solution.trim_end());
    let libraries = printer.kept_children(tree.home);
    if !libraries.is_empty() {
        let notice = |&id: &Id| program.notices.get(&tree[id].name);
        let notices = libraries.iter().filter_map(notice).collect_vec();
        printer.out.text += &format!(
            "\n// What the solution needs of {}, minified.\n{}\
             #[allow(unused_imports)]\nuse self::{HOME}::*;\n#[allow(warnings)]",
            libraries.iter().map(|&id| &tree[id].name).join(", "),
            notice::comment(&notices)
        );
        printer.out.new_line();
        printer.item(tree.home);
        printer.out.new_line();
    }

    let module_name = |id| {
        let path = tree
            .ancestors(tree.module_of(id))
            .take_while(|&id| id != tree.home);
        path.map(|id| &tree[id].name)
            .collect_vec()
            .iter()
            .rev()
            .join("::")
    };
    let sizes = printer
        .places
        .iter()
        .map(|(range, id)| (module_name(*id), range.len()));
    let contributors = (sizes.into_grouping_map().sum().into_iter())
        .chain([("the solution".into(), program.solution.len())])
        .sorted_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
    Bundle {
        text: printer.out.text,
        contributors: contributors.collect(),
        places: printer.places,
    }
}

impl Printer<'_> {
    fn kept_children(&self, id: Id) -> Vec<Id> {
        let children = self.tree[id].children.iter().copied();
        children.filter(|child| self.kept.contains(child)).collect()
    }

    fn item(&mut self, id: Id) {
        let node = &self.tree[id];
        let start = self.out.text.len();
        self.out.push(node.tokens.clone());
        self.places.push((start..self.out.text.len(), id));
        if let Kind::Module(_) | Kind::Trait | Kind::Impl { .. } = node.kind {
            self.out.bracket("{");
            if let Kind::Module(attributes) = &node.kind {
                self.out.push(attributes.clone());
            }
            for child in self.kept_children(id) {
                self.item(child);
            }
            self.out.bracket("}");
        }
    }
}

impl Bundle {
    /// The function or member whose own name stands at this byte.
    pub fn function_at(&self, tree: &Tree, at: usize) -> Option<Id> {
        let &(_, id) = self.places.iter().find(|(range, _)| range.contains(&at))?;
        let mut words = self
            .text
            .get(at..)?
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_function = matches!(tree[id].kind, Kind::Function | Kind::Member);
        (is_function && words.next()? == tree[id].name).then_some(id)
    }
}
