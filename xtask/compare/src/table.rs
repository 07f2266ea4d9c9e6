//! An answer and a wrong output side by side, within one screen.

use std::iter::{self, zip};

use crate::{Comparison, Pair, lines, pairs, tokens};

/// The maximum number of output lines that are shown.
const MAX_ROWS: usize = 12;
/// The maximum number of bytes that are shown of a line, and how many of them come before the
/// difference.
const CELL: usize = 28;
const LEAD: usize = 12;
/// How many bytes are shown of the start of a token, if the difference is far from it.
const HEAD: usize = 8;

struct Row<'a> {
    /// The line's number in the output.
    number: usize,
    pair: Pair<'a>,
    /// Where the first difference is, as a byte of each side.
    mistake: Option<[usize; 2]>,
}

type Numbered<'a> = Box<dyn Iterator<Item = (usize, Pair<'a>)> + 'a>;

/// The first wrong rows, each with the rows next to it, and how many are wrong in all.
struct SelectedRows<'a> {
    rows: Vec<Row<'a>>,
    wrong: usize,
}

pub fn of(comparison: Comparison, answer: &[u8], output: &[u8]) -> String {
    let mut selection = select(comparison, line_by_line(comparison, answer, output));
    if matches!(comparison, Comparison::Tokens { .. }) {
        let regrouped = select(comparison, token_by_token(answer, output));
        if regrouped.wrong < selection.wrong {
            selection = regrouped;
        }
    }
    let SelectedRows { mut rows, wrong } = selection;
    // The wrong lines matter more than those around them.
    if rows.len() > MAX_ROWS {
        rows.retain(|row| row.mistake.is_some());
        rows.truncate(MAX_ROWS);
    }
    let hidden = wrong - rows.iter().filter(|row| row.mistake.is_some()).count();
    let more = (hidden > 0).then(|| format!("\n… different lines not shown: {hidden}"));
    print(&rows) + &more.unwrap_or_default()
}

/// Where tokens are compared, empty lines do not count.
fn line_by_line<'a>(comparison: Comparison, answer: &'a [u8], output: &'a [u8]) -> Numbered<'a> {
    let counts =
        move |line: &[u8]| matches!(comparison, Comparison::Lines) || !line.trim_ascii().is_empty();
    let mut expected = lines(answer).filter(move |line| counts(line));
    let found = lines(output).map(Some).chain(iter::repeat(None));
    let found = zip(1.., found).filter(move |(_, line)| line.is_none_or(counts));
    let rows = found.map(move |(number, line)| (number, (expected.next(), line)));
    Box::new(rows.take_while(|(_, pair)| *pair != (None, None)))
}

/// For an output that breaks its lines elsewhere: each line gets as many tokens as it has itself.
/// After the end of the output, the rest of the answer keeps its own lines.
fn token_by_token<'a>(answer: &'a [u8], output: &'a [u8]) -> Numbered<'a> {
    let mut rest = answer.trim_ascii();
    let found = lines(output).map(Some).chain(iter::repeat(None));
    let rows = zip(1.., found).map_while(move |(number, line)| {
        let count = tokens(line.or_else(|| lines(rest).next())?).count();
        let end = tokens(rest).take(count).last().map_or(0, |last| offset(rest, last) + last.len());
        let taken = &rest[..end];
        rest = rest[end..].trim_ascii_start();
        Some((number, ((!taken.is_empty()).then_some(taken), line.filter(|_| count > 0))))
    });
    Box::new(rows.filter(|(_, pair)| *pair != (None, None)))
}

fn select(comparison: Comparison, all: Numbered) -> SelectedRows {
    let mut selection = SelectedRows { rows: Vec::new(), wrong: 0 };
    let (mut before, mut follows_wrong) = (None, false);
    for (number, pair) in all {
        let row = Row { number, pair, mistake: mistake(comparison, pair) };
        let is_wrong = row.mistake.is_some();
        selection.wrong += usize::from(is_wrong);
        if selection.wrong <= MAX_ROWS && (is_wrong || follows_wrong) {
            selection.rows.extend(before.take().into_iter().chain([row]));
        } else {
            before = Some(row);
        }
        follows_wrong = is_wrong;
    }
    selection
}

fn mistake(comparison: Comparison, pair: Pair) -> Option<[usize; 2]> {
    let (Some(expected), Some(found)) = pair else { return Some([0, 0]) };
    let common = |a: &[u8], b: &[u8]| zip(a, b).take_while(|(a, b)| a == b).count();
    if matches!(comparison, Comparison::Lines) {
        return (expected != found).then(|| [common(expected, found); 2]);
    }
    let (a, b) = pairs(tokens(expected), tokens(found)).find(|&pair| !comparison.accepts(pair))?;
    let inside = common(a.unwrap_or_default(), b.unwrap_or_default());
    let at =
        |line: &[u8], token: Option<&[u8]>| token.map_or(line.len(), |token| offset(line, token));
    Some([at(expected, a) + inside, at(found, b) + inside])
}

fn offset(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

fn print(rows: &[Row]) -> String {
    let cells: Vec<_> = rows.iter().map(Row::cells).collect();
    let widths = cells.iter().map(|[expected, _]| expected.chars().count());
    let width = widths.fold("expected".len(), usize::max);
    let digits = rows.last().map_or(0, |row| row.number.to_string().len()).max(2);
    let mut text = format!("{}line  {:width$}  found", " ".repeat(digits - 2), "expected");
    for (row, [expected, found]) in zip(rows, cells) {
        let mark = if row.mistake.is_some() { '>' } else { ' ' };
        text += &format!("\n{mark} {:digits$}  {expected:width$}  {found}", row.number);
    }
    text
}

impl Row<'_> {
    fn cells(&self) -> [String; 2] {
        let (expected, found) = self.pair;
        let [at_expected, at_found] = self.mistake.unwrap_or_default();
        let differs_in_spaces = self.mistake.is_some()
            && expected.zip(found).is_some_and(|(a, b)| tokens(a).eq(tokens(b)));
        let show = |line: Option<&[u8]>, at: usize| match line {
            None => "(end of output)".into(),
            Some([]) => "(empty line)".into(),
            Some(line) if differs_in_spaces => cell(line, at).replace(' ', "·"),
            Some(line) => cell(line, at),
        };
        let mut cells = [show(expected, at_expected), show(found, at_found)];
        if let Some(line) = found.filter(|line| line.len() > CELL && at_found > LEAD) {
            let column = String::from_utf8_lossy(&line[..at_found]).chars().count() + 1;
            cells[1] += &format!(" (column {column})");
        }
        cells
    }
}

/// The part of `line` around byte `at`. If that part begins inside a token, the start of the token
/// is shown too.
pub fn cell(line: &[u8], at: usize) -> String {
    let start = if line.len() <= CELL { 0 } else { char_start(line, at.saturating_sub(LEAD)) };
    let end = char_start(line, line.len().min(start + CELL));
    let token =
        line[..start].iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
    let head_end = char_start(line, start.min(token + HEAD)).max(token);
    let gap = |from: usize, to: usize| if from < to { "…" } else { "" };
    let [head, rest] = [token..head_end, start..end].map(|part| escaped(&line[part]));
    [gap(0, token), &head, gap(head_end, start), &rest, gap(end, line.len())].concat()
}

/// Makes invisible characters visible.
fn escaped(bytes: &[u8]) -> String {
    let visible = |c: char| match c {
        '\n' => " ".into(),
        '"' | '\'' | '\\' => c.into(),
        _ => c.escape_debug().to_string(),
    };
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.extend(chunk.valid().chars().map(visible));
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// Moves `at` back to the start of its UTF-8 character.
fn char_start(line: &[u8], at: usize) -> usize {
    let is_start = |&i: &usize| line.get(i).is_none_or(|byte| byte & 0xC0 != 0x80);
    (at.saturating_sub(3)..=at).rfind(is_start).unwrap_or(at)
}
