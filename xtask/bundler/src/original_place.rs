//! Finds the line in the user's own files that a line of the bundle came from.
//!
//! The readable layout keeps each line whole, so the line is found by its text. If several lines
//! have that text, the lines above them decide.

use std::iter::zip;
use std::path::Path;

use fs_err as fs;
use itertools::Itertools;
use verdict::{Compiler, Solution, display_path};
use walkdir::WalkDir;

use crate::Bundle;
use crate::debug_prints::SILENT_PREFIX;

struct Line {
    number: usize,
    /// The number of spaces and tabs at its start.
    indent: usize,
    /// Its text without white space and without a comment.
    code: String,
}

impl Bundle {
    /// Turns a `place` in [the build with checks](Self::build_with_checks), such as `main.rs:90:5`,
    /// into one such as `src/dsu.rs:7:9`. `None` if the line is not the user's, or was rewritten.
    pub fn original_place(
        &self,
        place: &str,
        solution: &Path,
        compiler: &Compiler,
    ) -> Option<String> {
        let (_, position) = place.rsplit_once("main.rs:")?;
        let (number, column) = position.split(':').flat_map(str::parse::<usize>).collect_tuple()?;
        let mut context = lines(&self.readable);
        context.retain(|line| line.number <= number);

        let own = WalkDir::new(Solution::home(solution)).into_iter().flatten();
        let library = compiler.local().crates().ok()?.own_files.clone();
        let matches = own.map(|file| file.into_path()).chain(library).filter_map(|file| {
            let (length, line) = best_match(&context, lines(&fs::read_to_string(&file).ok()?))?;
            Some((length, file, line))
        });
        let (_, file, line) = matches.max_set_by_key(|(length, ..)| *length).into_iter().next()?;
        let column = (column + line.indent).saturating_sub(context.last()?.indent);
        Some(format!("{}:{}:{column}", display_path(&file), line.number))
    }
}

/// The line of `file` at which the longest part of `context` ends, and the length of that part.
fn best_match(context: &[Line], mut file: Vec<Line>) -> Option<(usize, Line)> {
    let length_at = |index: usize| {
        let pairs = zip(context.iter().rev(), file[..=index].iter().rev());
        pairs.take_while(|(a, b)| a.code == b.code).count()
    };
    let (length, index) = (0..file.len()).map(|index| (length_at(index), index)).max()?;
    (length > 0).then(|| (length, file.swap_remove(index)))
}

/// The lines that have code.
fn lines(text: &str) -> Vec<Line> {
    let lines = zip(1.., text.lines()).map(|(number, line)| {
        let code = line.split("//").next().unwrap_or_default().replace(SILENT_PREFIX, "");
        let indent = line.len() - line.trim_start().len();
        Line { number, indent, code: code.split_whitespace().collect() }
    });
    lines.filter(|line| !line.code.is_empty()).collect()
}

#[test]
fn the_lines_above_tell_equal_lines_apart() {
    let file = "let a = f();\n  sum += a;\nlet a = g();\n// why\n\n  sum += a; // again\nh();";
    let find = |context| best_match(&lines(context), lines(file)).map(|(_, line)| line.number);
    assert_eq!(find("let a = f();\n\tsum += a;"), Some(2));
    assert_eq!(find("let a = g();\n\tsum += a;"), Some(6));
    assert_eq!(find("sum -= a;"), None);
}
