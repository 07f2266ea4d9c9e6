//! Turns tokens into text, either in their author's layout or minified.
//!
//! Each token knows its line and column in its source. The readable layout copies the line breaks
//! and the spaces from there, so it works inside macros too. It indents with tabs to save bytes.

use std::collections::BTreeSet;
use std::mem;

use proc_macro2::{Delimiter, Group, LineColumn, Spacing, Span, TokenStream, TokenTree};

use super::tokens::is;

/// A minified line breaks after this many bytes, so that editors and rustc's messages can show it.
const WIDTH: usize = 120;

/// Pairs of marks that would read as one operator, a comment, or a reserved prefix.
const JOINING_PAIRS: &str =
    "&& || << :: .. .= == != <= >= += -= *= /= %= ^= &= |= -> => <- // /* ##";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Layout {
    #[default]
    Readable,
    Minified,
}

#[derive(Default)]
pub struct Writer {
    pub text: String,
    pub layout: Layout,
    /// The macros that may turn their arguments into text. Calls of them keep their exact spacing.
    pub quoting: BTreeSet<String>,
    line_start: usize,
    /// The number of tabs that the current line starts with.
    indent: usize,
    /// The previous token, unless that was a bracket.
    last: Option<TokenTree>,
    /// Where the previous token ends in its source. `None` for a generated token.
    last_end: Option<LineColumn>,
}

/// The indentation of an item, or of the lines inside a pair of brackets.
struct Block {
    indent: usize,
    /// The source column of its first line. A line that starts further right is a continuation.
    column: Option<usize>,
}

impl Writer {
    pub fn new(layout: Layout, quoting: BTreeSet<String>) -> Self {
        Self { layout, quoting, ..Self::default() }
    }

    /// Writes an item, or the part of it before its braces.
    pub fn item(&mut self, tokens: TokenStream, indent: usize) {
        self.line("", indent);
        let first = tokens.clone().into_iter().next();
        let column = first.and_then(|first| start_of(first.span())).map(|start| start.column);
        self.tokens(tokens, Block { indent, column });
    }

    /// Writes `text`. In the readable layout, it starts a new line.
    pub fn line(&mut self, text: &str, indent: usize) {
        if self.layout == Layout::Readable {
            self.new_line(indent);
        }
        if !text.is_empty() {
            self.write_without_spaces(text, Span::call_site());
        }
    }

    /// Writes the `{` of a module, a trait or an impl.
    pub fn open_body(&mut self, indent: usize) {
        match self.layout {
            Layout::Readable if self.indent > indent => self.line("{", indent),
            Layout::Readable => self.write_without_spaces(" {", Span::call_site()),
            Layout::Minified => self.write_without_spaces("{", Span::call_site()),
        }
    }

    pub fn close_body(&mut self, indent: usize) {
        if self.text.ends_with('{') {
            self.write_without_spaces("}", Span::call_site());
        } else {
            self.line("}", indent);
        }
    }

    pub fn new_line(&mut self, indent: usize) {
        self.text.truncate(self.text.trim_end_matches('\t').len());
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text += &"\t".repeat(indent);
        (self.indent, self.last, self.last_end) = (indent, None, None);
    }

    fn tokens(&mut self, tokens: TokenStream, mut block: Block) {
        let mut is_quoted = false;
        for token in tokens {
            let starts_quoting = is(Some(&token), "!")
                && self.last.as_ref().is_some_and(|name| self.quoting.contains(&name.to_string()));
            let is_quoted = mem::replace(&mut is_quoted, starts_quoting);
            self.separate(&token, &mut block);
            match &token {
                TokenTree::Group(group) => match is_quoted.then(|| group.span().source_text()) {
                    Some(Some(text)) => self.write_without_spaces(&text, group.span()),
                    _ => self.group(group),
                },
                _ => self.word(token),
            }
        }
    }

    fn group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::None => (" ", " "),
        };
        let indent = self.indent;
        self.write_without_spaces(open, group.span_open());
        self.tokens(group.stream(), Block { indent: indent + 1, column: None });
        match self.last_end.zip(start_of(group.span_close())) {
            Some((end, start)) if end.line < start.line => self.new_line(indent),
            Some((end, start)) if end < start => self.text.push(' '),
            _ => {}
        }
        self.write_without_spaces(close, group.span_close());
    }

    /// Writes the white space that the layout wants before `token`.
    fn separate(&mut self, token: &TokenTree, block: &mut Block) {
        if self.layout == Layout::Minified {
            let is_full = self.text.len() - self.line_start > WIDTH;
            let may_break = self.text.ends_with([';', ',', '{', '}']);
            if is_full && may_break && !matches!(token, TokenTree::Group(_)) {
                self.new_line(0);
            }
            return;
        }
        let wants_space = match self.last_end.zip(start_of(token.span())) {
            Some((end, start)) if end.line < start.line => {
                let is_continuation = start.column > *block.column.get_or_insert(start.column);
                return self.new_line(block.indent + usize::from(is_continuation));
            }
            // Two tokens that touch in the source need no space here either.
            Some((end, start)) if end == start => {
                self.last = None;
                false
            }
            Some((end, start)) => end < start,
            None if matches!(token, TokenTree::Ident(_)) => self.text.ends_with([',', ')', ']']),
            None => is(self.last.as_ref(), "use"),
        };
        if wants_space {
            self.text.push(' ');
            self.last = None;
        }
    }

    /// Writes a token that is not a group.
    fn word(&mut self, token: TokenTree) {
        let text = token.to_string();
        if self.last.as_ref().is_some_and(|last| needs_space(last, &token, &text)) {
            self.text.push(' ');
        }
        self.write_without_spaces(&text, token.span());
        self.last = Some(token);
    }

    /// Writes text that never needs a space before or after it.
    fn write_without_spaces(&mut self, text: &str, span: Span) {
        self.text += text;
        self.last = None;
        self.last_end = match self.layout {
            Layout::Readable => Some(span.end()).filter(|&end| end != Span::call_site().end()),
            Layout::Minified => None,
        };
    }
}

/// Where a token starts in its source. `None` for a generated token.
fn start_of(span: Span) -> Option<LineColumn> {
    Some(span.start()).filter(|&start| start != span.end())
}

/// Whether the two tokens would read as something else without a space between them.
fn needs_space(last: &TokenTree, next: &TokenTree, text: &str) -> bool {
    match (last, next) {
        (TokenTree::Punct(mark), TokenTree::Punct(_)) => {
            let pair = format!("{mark}{text}");
            mark.spacing() == Spacing::Alone
                && JOINING_PAIRS.split(' ').any(|joining| joining == pair)
        }
        (TokenTree::Punct(mark), _) => mark.as_char() == '#' && text.starts_with('"'),
        // A word right before a quote or `#` is a reserved prefix, and `1.` before `.` is a range.
        (_, TokenTree::Punct(_)) => {
            text == "#" || text == "'" || text == "." && last.to_string().ends_with('.')
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(source: &str, layout: Layout) -> String {
        let mut writer = Writer::new(layout, BTreeSet::new());
        writer.item(source.parse().unwrap(), 0);
        writer.text
    }

    #[test]
    fn the_readable_layout_is_the_authors_with_tabs_and_without_comments() {
        let source = "macro_rules! m {\n  ($a:expr) => { // why\n    let s = \"a\n  b\";\n\n    \
                      $a.f(s, -1)\n      .g::<u8>()\n  };\n}";
        let expected = "\nmacro_rules! m {\n\t($a:expr) => {\n\t\tlet s = \"a\n  b\";\n\t\t\
                        $a.f(s, -1)\n\t\t\t.g::<u8>()\n\t};\n}";
        assert_eq!(written(source, Layout::Readable), expected);
    }

    #[test]
    fn spaces_stay_only_where_tokens_would_join() {
        let cases = [
            ("let x : ::std::Vec<u8> = a - -b ;", "let x: ::std::Vec<u8> =a--b;"),
            ("a & &b && c < -d / *e", "a& &b&&c< -d/ *e"),
            (r#"return "s" as b "t""#, r#"return "s" as b "t""#),
            ("break 'outer ; $ x #[inline]", "break 'outer;$x #[inline]"),
            ("1. ..2. ; 0 .. n", "1. ..2.;0..n"),
        ];
        for (source, expected) in cases {
            assert_eq!(written(source, Layout::Minified), expected);
        }
    }
}
