//! Tokens as text, with no more white space than it takes to read the same tokens back.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use super::tokens::is;

/// Lines break at the first chance past this, so that editors and rustc's messages can show them.
const WIDTH: usize = 120;

/// Pairs of marks that would read as one operator, a comment, or a reserved prefix.
const GLUED: &str = "&& || << :: .. .= == != <= >= += -= *= /= %= ^= &= |= -> => <- // /* ##";

/// Attributes that change nothing in the compiled program.
const REMARKS: [&str; 6] = ["doc", "must_use", "deprecated", "warn", "deny", "forbid"];

#[derive(Default)]
pub struct Minifier {
    pub text: String,
    line_start: usize,
    last: Option<TokenTree>,
}

impl Minifier {
    pub fn push(&mut self, stream: TokenStream) {
        for token in stream {
            if let TokenTree::Group(group) = &token {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => (" ", " "),
                };
                self.bracket(open);
                self.push(group.stream());
                self.bracket(close);
                continue;
            }
            let text = token.to_string();
            if self.text.len() - self.line_start > WIDTH
                && self.text.ends_with([';', ',', '{', '}'])
            {
                self.new_line();
            } else if (self.last.as_ref()).is_some_and(|last| needs_space(last, &token, &text)) {
                self.text.push(' ');
            }
            self.text += &text;
            self.last = Some(token);
        }
    }

    pub fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    pub fn bracket(&mut self, bracket: &str) {
        self.text += bracket;
        self.last = None;
    }
}

fn needs_space(last: &TokenTree, next: &TokenTree, text: &str) -> bool {
    match (last, next) {
        (TokenTree::Punct(mark), TokenTree::Punct(_)) => {
            let pair = format!("{mark}{text}");
            mark.spacing() == Spacing::Alone && GLUED.split(' ').any(|glued| glued == pair)
        }
        (TokenTree::Punct(mark), _) => mark.as_char() == '#' && text.starts_with('"'),
        // A word right before a quote or `#` is a reserved prefix, and `1.` before `.` is a range.
        (_, TokenTree::Punct(_)) => {
            text == "#" || text == "'" || text == "." && last.to_string().ends_with('.')
        }
        _ => true,
    }
}

/// Drops doc comments and other attributes that are only there for people and for Clippy.
pub fn without_remarks(stream: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in stream {
        let TokenTree::Group(group) = token else {
            kept.push(token);
            continue;
        };
        let marks = if is(kept.last(), "!") { 2 } else { 1 };
        match kept.len().checked_sub(marks) {
            Some(start) if is(kept.get(start), "#") && is_remark(&group) => kept.truncate(start),
            _ => kept.push(Group::new(group.delimiter(), without_remarks(group.stream())).into()),
        }
    }
    kept.into_iter().collect()
}

fn is_remark(attribute: &Group) -> bool {
    let tokens: Vec<TokenTree> = attribute.stream().into_iter().collect();
    let is_for_clippy = match &tokens[..] {
        [_, TokenTree::Group(lints)] => {
            let lints = lints.stream().to_string();
            lints
                .split(',')
                .all(|lint| lint.trim().starts_with("clippy"))
        }
        _ => false,
    };
    // With a `$` it belongs to a macro's pattern, or to what the macro writes.
    let is_literal = !tokens.iter().any(|token| is(Some(token), "$"));
    is_literal && (is_for_clippy || REMARKS.iter().any(|name| is(tokens.first(), name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minified(source: &str) -> String {
        let mut minifier = Minifier::default();
        minifier.push(without_remarks(source.parse().unwrap()));
        minifier.text
    }

    #[test]
    fn spaces_stay_only_where_tokens_would_join() {
        let cases = [
            (
                "let x : ::std::Vec<u8> = a - -b ;",
                "let x: ::std::Vec<u8> =a--b;",
            ),
            ("a & &b && c < -d / *e", "a& &b&&c< -d/ *e"),
            (r#"return "s" as b "t""#, r#"return "s" as b "t""#),
            ("break 'outer ; $ x #[inline]", "break 'outer;$x #[inline]"),
            ("1. ..2. ; 0 .. n", "1. ..2.;0..n"),
        ];
        for (source, expected) in cases {
            assert_eq!(minified(source), expected);
        }
    }

    #[test]
    fn only_remarks_are_dropped() {
        let source = "//! a\n/// b\n#[allow(clippy::c)] #[allow(static_mut_refs)] #[doc = $d] x";
        assert_eq!(minified(source), "#[allow(static_mut_refs)]#[doc=$d]x");
    }
}
