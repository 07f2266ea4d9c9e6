//! Tokens as text, with no more white space than it takes to read the same tokens back.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::tokens::is;

/// Lines break at the first chance past this, so that editors and rustc's messages can show them.
const WIDTH: usize = 120;

/// Pairs of marks that would read as one operator, a comment, or a reserved prefix.
const GLUED: &str = "&& || << :: .. .= == != <= >= += -= *= /= %= ^= &= |= -> => <- // /* ##";

#[derive(Default)]
pub struct Minifier {
    pub text: String,
    /// The macros that may turn their arguments into text. Calls of them keep their spacing.
    pub quoting: BTreeSet<String>,
    line_start: usize,
    last: Option<TokenTree>,
}

impl Minifier {
    pub fn push(&mut self, stream: TokenStream) {
        let mut is_quoted = false;
        for token in stream {
            let is_call = is(Some(&token), "!")
                && self.last.as_ref().is_some_and(|name| self.quoting.contains(&name.to_string()));
            if std::mem::replace(&mut is_quoted, is_call)
                && let TokenTree::Group(arguments) = &token
                && let Some(text) = arguments.span().source_text()
            {
                self.bracket(&text);
                continue;
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn minified(source: &str) -> String {
        let mut minifier = Minifier::default();
        minifier.push(source.parse().unwrap());
        minifier.text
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
            assert_eq!(minified(source), expected);
        }
    }
}
