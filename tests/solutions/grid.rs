//! The grid module as a fourth solution uses it.

use std::fmt::{self, Debug, Display};
use std::io::{self, Cursor, Read};
use std::str::FromStr;

use grid_solvers::grid::{Cell, Grid, Reader, Result, write_rows};
use itertools::Itertools;
use proconio::input;
use proconio::marker::Chars;
use proconio::source::Source;

use crate::common::with_stderr;

fn reader(text: impl AsRef<[u8]>) -> Reader {
    Reader::new(Cursor::new(text.as_ref().to_vec()))
}

fn error(result: Result<impl Debug>) -> String {
    result.unwrap_err().to_string()
}

fn maze(text: &str) -> Result<Grid<char>> {
    let mut reader = reader(text);
    let [height, width] = reader.numbers(["H", "W"], 0..=usize::MAX)?;
    Grid::chars(&mut reader, height, width, "#.SG")
}

#[test]
fn a_rectangle_can_be_searched_and_changed() {
    let mut grid = maze("2 3\r\nS # G\r\n\r\n．..").unwrap();
    let rows = ["S#G", "..."].map(|row| row.chars().collect());
    assert_eq!(grid, Grid::from_rows(rows.into()).unwrap());
    assert_eq!((grid.height(), grid.width()), (2, 3));
    assert_eq!((grid.find(&'G'), grid.find(&'x')), (Some((0, 2)), None));
    assert_eq!(grid.neighbours((0, 2)).collect_vec(), [(0, 1), (1, 2)]);
    for cell in grid.neighbours((1, 1)) {
        grid[cell] = 'x';
    }
    assert_eq!(grid.cells().iter().collect::<String>(), "SxGx.x");
    assert_eq!(Grid::filled(3, 3, 0).neighbours((1, 1)).count(), 4);
    assert_eq!(Grid::filled(1, 2, 7).cells(), [7, 7]);
}

#[test]
fn mistakes_name_their_line() {
    let mazes = [
        ("2 2\nS#\n.x", r##"line 3: expected one of "#.SG", found "x""##),
        ("2 2\nS\n..", "line 2: expected a row of length 2, found 1"),
        ("2 2\nS#\n...", "line 3: expected a row of length 2, found a longer one"),
        ("2 2\nS#\n", "line 3: expected row 2 of 2, found the end of the input"),
        ("\n99999 99999\n", "line 2: a grid of 99999 x 99999 is too large"),
        ("4294967296 4294967296\n", "line 1: a grid of 4294967296 x 4294967296 is too large"),
    ];
    for (text, message) in mazes {
        assert_eq!(error(maze(text)), message);
    }
    for token in ["101", "-101", "300", "99999999999999999999", "-", "+", "1-", "--1"] {
        let mut reader = reader(format!("1 2\n3 {token}"));
        assert_eq!(
            error(Grid::values(&mut reader, 2, 2, -100..=100i8)),
            format!("line 2: expected a value from -100 to 100, found {token:?}")
        );
    }
    assert_eq!(
        error(reader("3").numbers(["H", "W"], 1..=9)),
        "line 1: expected W from 1 to 9, found the end of the line"
    );
    assert_eq!(
        error(Grid::from_rows(vec![vec![1, 2], vec![3]])),
        "expected a row of length 2, found 1 (row 2)"
    );
    assert!(Grid::from_rows(vec![vec![1], vec![2, 3]]).is_err());
    assert!(error(reader("").numbers(["H", "W"], 1..=9)).contains("expected H and W, found"));
    assert!(error(Grid::symbols(&mut reader("01\n1é"), 2)).ends_with("a letter, found \"é\""));
    assert!(Grid::values(&mut reader("-0"), 1, 1, 0..=9u8).is_err());
    let late_mistake = format!("{}x", "1 ".repeat(999));
    assert!(Grid::values(&mut reader(late_mistake + "1"), 1, 1000, 0..=9999).is_err());
}

#[test]
fn text_and_characters_are_never_titles_and_stay_as_typed() {
    let mut lines = reader("\u{FEFF}\n RD, ａ;b \r\n,\n2");
    assert_eq!(lines.text("the moves").unwrap(), "RD, ａ;b");
    assert_eq!(lines.text("a comma").unwrap(), ",");
    assert_eq!(lines.number("n", 1..=9).unwrap(), 2);
    assert!(error(reader(b"caf\xE9").text("a word")).contains("not in UTF-8"));

    let tall = Grid::chars(&mut reader("#.\n".repeat(20)), 20, 2, "#.").unwrap();
    assert_eq!(tall.cells(), ['#', '.'].repeat(20));
    let spaced = Grid::chars(&mut reader(" ,#\n   \n"), 2, 3, " ,#").unwrap();
    assert_eq!(spaced.cells().iter().collect::<String>(), " ,#   ");
    assert_eq!(Grid::chars(&mut reader("＃ ＃"), 1, 2, "＃").unwrap().cells(), ['＃'; 2]);
    // The bytes of `é` are the numbers of `Ã` and `©`.
    assert!(Grid::chars(&mut reader("é"), 1, 2, "Ã©").is_err());
}

#[test]
fn the_first_read_of_numbers_skips_titles() {
    let body = || {
        for title in ["1. Sample", "2025 January Silver", "=====", "-----", "```", "3 样a1"] {
            let titled = |data| reader(format!("{title}\n{data}"));
            assert_eq!(titled("5").number("n", 1..=9).unwrap(), 5);
            assert_eq!(Grid::values(&mut titled("-5 1"), 1, 2, -9..=9).unwrap().cells(), [-5, 1]);
            let border = titled("+-+").line_below_titles("a border", |line| Ok(line.joined()));
            assert_eq!(border.unwrap(), "+-+");
        }
        for mistake in ["-1", ".5", "1e5", "1O", "3 x", "+", "|"] {
            let result = reader(format!("{mistake}\n5")).number("n", 1..=9);
            assert!(error(result).starts_with("line 1: "), "{mistake}");
        }
    };
    with_stderr("grid::the_first_read_of_numbers_skips_titles", body, |notes| {
        assert_eq!(notes.lines().count(), 18);
        assert!(notes.ends_with("note: line 1: \"3 样a1\": skipped as a title\n"));
    });
}

#[test]
fn line_takes_a_word_and_no_title_comes_after_data() {
    let mut lines = reader("ff 1 \n20 2 3");
    let fields = lines.line("a word and a count", |line| {
        input! { from &mut *line, word: String }
        assert!(!line.is_empty());
        input! { from &mut *line, count: u8 }
        assert!(line.is_empty());
        Ok((word, count))
    });
    assert_eq!(fields.unwrap(), ("ff".into(), 1));
    let rest = lines.line("three fields", |line| {
        line.next_token();
        Ok(line.joined())
    });
    assert_eq!(rest.unwrap(), "23");

    let mut lines = reader("3\nabc\n5");
    assert_eq!(lines.tokens().next_token(), Some("3"));
    assert!(error(lines.number("n", 1..=9)).starts_with("line 2: "));
}

#[test]
fn an_error_quotes_only_the_start_of_a_long_token() {
    let message = error(reader("9".repeat(99)).number("n", 1..=9));
    assert!(message.ends_with(&format!("found \"{}\"...", "9".repeat(24))), "{message}");
    let ragged = || Ok::<_, io::Error>(Grid::from_rows(vec![vec![1], vec![]])?);
    assert_eq!(ragged().unwrap_err().to_string(), "expected a row of length 1, found 0 (row 2)");
}

#[test]
fn blank_space_has_a_limit_for_each_read() {
    let blanks = |bytes: usize| format!("{}\n5", " ".repeat(bytes - 1));
    assert_eq!(reader(blanks(2 << 20)).number("n", 1..=9).unwrap(), 5);
    assert_eq!(
        error(reader(blanks((2 << 20) + 1)).number("n", 1..=9)),
        "line 1: cannot read the input: over 2 MiB of consecutive white space"
    );
}

#[test]
fn the_largest_grid_has_two_to_the_28_cells() {
    let size = |height, width| error(Grid::values(&mut reader(""), height, width, 0..=1u8));
    assert!(size(1 << 14, 1 << 14).ends_with("the end of the input"));
    assert!(size(1, (1 << 28) + 1).ends_with("is too large"));
    assert!(size(0, usize::MAX).ends_with("is too large"));
}

#[test]
fn a_row_is_read_only_to_its_first_cell_too_many() {
    let longer = "line 1: expected a row of length 2, found a longer one";
    assert_eq!(error(Grid::values(&mut reader("1,2,3,x"), 2, 2, 0..=9)), longer);
    assert_eq!(error(Grid::chars(&mut reader("###x"), 2, 2, "#")), longer);
    assert_eq!(error(Grid::symbols(&mut reader("012?"), 2)), longer);
    let spaced = format!("1{}2", " ".repeat(999));
    assert_eq!(Grid::values(&mut reader(spaced), 1, 2, 0..=9).unwrap().cells(), [1, 2]);
}

#[test]
fn a_grid_is_made_walked_and_mapped() {
    let grid = Grid::from_fn(2, 3, |(row, column)| 10 * row + column);
    assert_eq!(grid.positions().map(|cell| grid[cell]).collect_vec(), [0, 1, 2, 10, 11, 12]);
    assert_eq!(grid.map(|value| value + 1).to_string(), "1 2 3\n11 12 13");
    let steps = [(1, 1), (0, -1), (-1, 0), (0, 2), (2, 0), (0, isize::MIN)];
    let ends = steps.map(|by| grid.step((0, 1), by));
    assert_eq!(ends, [Some((1, 2)), Some((0, 0)), None, None, None, None]);
    assert_eq!(format!("{grid:?}"), "Grid of 2 x 3:\n[0, 1, 2]\n[10, 11, 12]");
    assert_eq!(Grid::filled(1, 3, 0).get((0, 2)), Some(&0));
    let middle = Grid::filled(3, 3, 0).positions().filter(|&cell| cell != (1, 1));
    assert!(Grid::filled(3, 3, 0).neighbours8((1, 1)).eq(middle));
}

#[test]
#[should_panic = "cell (0, 2) is outside a grid of 2 x 2"]
fn a_column_past_the_edge_is_not_the_next_row() {
    Grid::filled(2, 2, 0)[(0, 2)] = 1;
}

#[test]
#[should_panic = "row 2 is outside a grid of 2 x 0"]
fn a_row_past_the_edge_panics() {
    Grid::filled(2, 0, 0).row(2);
}

#[test]
fn a_long_line_is_read_whatever_came_before() {
    let row = "9999999999 ".repeat(200_000);
    let mut reader = reader(format!("1\n{row}\n{row}\n{row}"));
    Grid::values(&mut reader, 1, 1, 1..=1).unwrap();
    let count = reader
        .line("numbers", |line| Ok(std::iter::from_fn(|| line.next_token().map(drop)).count()));
    assert_eq!(count.unwrap(), 200_000);
    assert_eq!(reader.text("a line").unwrap(), row.trim_end());
    let grid = Grid::values(&mut reader, 1, 200_000, 0..=i64::MAX);
    assert_eq!(grid.unwrap().cells(), vec![9_999_999_999; 200_000]);
}

#[test]
fn a_line_that_the_first_read_can_take_is_no_title() {
    let body = || {
        assert_eq!(Grid::symbols(&mut reader("AB\n01\n10"), 2).unwrap().to_string(), "AB\n01");
        assert_eq!(Grid::symbols(&mut reader("ABC\n01\n10"), 2).unwrap().to_string(), "01\n10");
        for (text, value) in [(".5\n7", 0.5), ("−5\n7", -5.0), ("inf\n7", f64::INFINITY)] {
            assert_eq!(reader(text).number("x", -9.0..=f64::INFINITY).unwrap(), value);
        }
    };
    with_stderr("grid::a_line_that_the_first_read_can_take_is_no_title", body, |notes| {
        assert_eq!(notes, "note: line 1: \"ABC\": skipped as a title\n");
    });
}

#[test]
fn utf16_may_hold_any_character() {
    let row = "🟥🟦".repeat(3000);
    let bytes = format!("\u{FEFF}{row}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    assert_eq!(Grid::chars(&mut reader(bytes), 1, 6000, "🟥🟦").unwrap().to_string(), row);
}

#[test]
fn tokens_cross_lines_and_mix_with_the_other_reads() {
    let mut reader = reader("\u{FEFF}a,b\u{A0}2\r\n\r\n-1\r\n5 \r\n  \r\n #\r\n题é 7 8\nx\x1A");
    input! { from reader.tokens(), word: String, n: usize, a: [i64; n] }
    assert_eq!((&*word, a), ("a,b", vec![-1, 5]));
    assert_eq!(Grid::chars(&mut reader, 2, 2, "# ").unwrap().to_string(), "  \n #");
    input! { from reader.tokens(), letters: Chars }
    assert_eq!(letters, ['题', 'é']);
    assert_eq!(reader.numbers(["a", "b"], 1..=9).unwrap(), [7, 8]);
    assert_eq!(reader.tokens().next_token(), Some("x"));
    assert!(reader.tokens().is_empty());
    assert!(error(reader.text("more")).starts_with("line 8: "));
}

#[test]
fn the_spaces_after_a_token_are_no_row() {
    let mut reader = Reader::new(Cursor::new("5 ").chain(Cursor::new("  \n##")));
    assert_eq!(reader.tokens().next_token(), Some("5"));
    assert_eq!(Grid::chars(&mut reader, 1, 2, "# ").unwrap().cells(), ['#'; 2]);
}

#[test]
#[should_panic = "capacity overflow"]
fn a_size_that_overflows_panics() {
    Grid::filled(2, usize::MAX / 2 + 1, 1u8);
}

#[test]
fn a_grid_is_shown_searched_and_turned() {
    let grid = Grid::from_rows(vec![vec![1, 20, 3], vec![3, 5, 3]]).unwrap();
    assert_eq!(format!("{grid}|{grid:2}"), "1 20 3\n3 5 3| 1 20  3\n 3  5  3");
    assert_eq!(grid.transposed().to_string(), "1 3\n20 5\n3 3");
    assert_eq!(grid.turned_left().to_string(), "3 3\n20 5\n1 3");
    assert_eq!([grid.get((1, 1)), grid.get((0, 3)), grid.get((2, 0))], [Some(&5), None, None]);
    assert_eq!(grid.find(&3), Some((0, 2)));
    assert_eq!(Grid::filled(1, 3, 0).find(&0), Some((0, 0)));
    let around: Vec<Cell> = grid.neighbours8((0, 1)).collect();
    assert_eq!(around, [(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]);
    assert_eq!(Grid::filled(3, 3, 0).neighbours8((1, 1)).unique().count(), 8);
}

#[test]
fn a_long_row_may_follow_one_that_is_not_yet_written() {
    let rows = [vec![10_000; 40_000], vec![u16::MAX; 60_000]];
    let mut text = Vec::new();
    write_rows(&mut text, rows.clone()).unwrap();
    assert!(text == rows.map(|row| row.iter().join(" ") + "\n").concat().into_bytes());
}

/// An integer that only the scanner can make, since `str::parse` refuses every token.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Scanned(i64);

impl From<i64> for Scanned {
    fn from(number: i64) -> Self {
        Self(number)
    }
}

impl FromStr for Scanned {
    type Err = ();

    fn from_str(_: &str) -> std::result::Result<Self, ()> {
        Err(())
    }
}

impl Display for Scanned {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

#[test]
fn plain_rows_take_the_fast_path() {
    let mut reader = reader("1 2000\r\n-123456789 1000000000000000000 \n");
    let grid = Grid::values(&mut reader, 2, 2, Scanned(i64::MIN)..=Scanned(i64::MAX));
    let numbers = [1, 2000, -123_456_789, 10i64.pow(18)];
    assert_eq!(grid.unwrap().cells(), numbers.map(Scanned));
}
