//! Source text as it is passed from stage to stage. This is the only place that parses a whole
//! text.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

/// One crate's text. Its tokens and its syntax are parsed at most once, and point into the text.
#[derive(Clone, Default)]
pub struct Source {
    text: String,
    tokens: OnceCell<TokenStream>,
    syntax: OnceCell<syn::File>,
}

/// Changes to a source by byte range, which leave its comments and layout alone.
pub struct Edits<'a> {
    source: &'a Source,
    edits: Vec<(Range<usize>, String)>,
}

impl Source {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// A file's text as rustc reads it: without a BOM, with LF line ends, and with an empty line in
    /// place of a shebang such as `#!/usr/bin/env rust-script`.
    pub fn of_file(text: &str) -> syn::Result<Self> {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        // `#! [..]` looks like a shebang but is an attribute, so syn makes the final decision.
        let may_have_shebang = text.starts_with("#!") && !text.starts_with("#![");
        let shebang = if may_have_shebang { syn::parse_file(&text)?.shebang } else { None };
        Ok(Self::new(&text[shebang.map_or(0, |line| line.len())..]))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> syn::Result<TokenStream> {
        if let Some(tokens) = self.tokens.get() {
            return Ok(tokens.clone());
        }
        let tokens = self.text.parse()?;
        Ok(self.tokens.get_or_init(|| tokens).clone())
    }

    pub fn syntax(&self) -> syn::Result<&syn::File> {
        if let Some(syntax) = self.syntax.get() {
            return Ok(syntax);
        }
        let syntax = syn::parse2(self.tokens()?)?;
        Ok(self.syntax.get_or_init(|| syntax))
    }

    pub fn into_syntax(self) -> syn::Result<syn::File> {
        syn::parse2(self.tokens()?)
    }

    pub fn edit(&self) -> Edits<'_> {
        Edits { source: self, edits: Vec::new() }
    }
}

impl Edits<'_> {
    pub fn replace(&mut self, range: Range<usize>, with: impl Into<String>) {
        self.edits.push((range, with.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn append(&mut self, text: impl Into<String>) {
        self.insert(self.source.text.len(), text);
    }

    /// Removes `range`, and its lines too if they contain nothing else.
    pub fn remove(&mut self, range: Range<usize>) {
        let text = self.source.text();
        let before = text[..range.start].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');
        if starts_line && text[range.end..].starts_with('\n') {
            self.replace(before.len()..range.end + 1, "");
        } else {
            self.replace(range, "");
        }
    }

    /// An edit inside another one is dropped.
    pub fn apply(mut self) -> Source {
        if self.edits.is_empty() {
            return Source {
                tokens: self.source.tokens.clone(),
                ..Source::new(self.source.text())
            };
        }
        self.edits.sort_by_key(|(range, _)| (range.start, !range.is_empty(), Reverse(range.end)));
        let text = self.source.text();
        let (mut result, mut done) = (String::new(), 0);
        for (range, with) in self.edits {
            if range.start >= done {
                result += &text[done..range.start];
                result += &with;
                done = range.end;
            }
        }
        Source::new(result + &text[done..])
    }
}

pub fn range(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// The text that `node` was parsed from.
pub fn text_of(node: &impl Spanned) -> String {
    node.span().source_text().unwrap_or_default()
}

#[test]
fn a_shebang_becomes_an_empty_line_but_an_attribute_stays() {
    let read = |text: &str| Source::of_file(text).unwrap().text;
    assert_eq!(read("\u{FEFF}#!/usr/bin/env rust-script\r\n#![a]\r\n"), "\n#![a]\n");
    assert_eq!(read("#!/bin/sh"), "");
    for attribute in ["#![a]", "#! [a]", "#!\n[a]", "#! /* why */ [a]", "#!// why\n[a]"] {
        assert_eq!(read(attribute), attribute);
    }
}
