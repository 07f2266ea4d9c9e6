//! Changes to source text by byte range, which leave its comments and layout alone.

use std::cmp::Reverse;
use std::ops::Range;

use syn::spanned::Spanned;

pub struct Edits<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        let edits = Vec::new();
        Self { text, edits }
    }

    pub fn replace(&mut self, range: Range<usize>, with: impl Into<String>) {
        self.edits.push((range, with.into()));
    }

    /// Removes `node`, and its lines if nothing else stands on them.
    pub fn remove(&mut self, node: &impl Spanned) {
        let range = range(node);
        let before = self.text[..range.start].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');
        if starts_line && self.text[range.end..].starts_with('\n') {
            self.replace(before.len()..range.end + 1, "");
        } else {
            self.replace(range, "");
        }
    }

    /// An edit inside another one is dropped.
    pub fn apply(mut self) -> String {
        (self.edits).sort_by_key(|(range, _)| (range.start, !range.is_empty(), Reverse(range.end)));
        let (mut result, mut done) = (String::new(), 0);
        for (range, with) in self.edits {
            if range.start >= done {
                result += &self.text[done..range.start];
                result += &with;
                done = range.end;
            }
        }
        result + &self.text[done..]
    }
}

pub fn range(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}
