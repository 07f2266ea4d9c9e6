//! Properties of the grid module.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::iter;
use std::ops::RangeInclusive;
use std::str::FromStr;

use fastrand::Rng;
use grid_solvers::grid::{Grid, Reader, write_rows};
use itertools::Itertools;
use proconio::source::Source;

use crate::common::{for_each_seed, with_stderr};

/// Yields its bytes in reads of the given sizes, over and over.
struct Split(Cursor<Vec<u8>>, Vec<usize>);

impl Read for Split {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.1.rotate_left(1);
        let size = self.1[0].min(out.len());
        self.0.read(&mut out[..size])
    }
}

/// What each of the layouts makes of `bytes`: a grid or an error.
fn outcomes(bytes: &[u8], reads: &[usize], side: usize) -> [String; 5] {
    let reader = || Reader::new(Split(Cursor::new(bytes.to_vec()), reads.to_vec()));
    [
        format!("{:?}", Grid::values(&mut reader(), side, side, 0..=9999)),
        format!("{:?}", Grid::symbols(&mut reader(), side)),
        format!("{:?}", Grid::chars(&mut reader(), 2, side, "12x,")),
        format!("{:?}", reader().text("a line")),
        format!("{:?}", reader().line("a line", |line| Ok(line.joined()))),
    ]
}

fn only_notes(stderr: &str) {
    assert!(stderr.lines().all(|line| line.starts_with("note: line ")), "{stderr}");
}

/// Near misses of real input in any encoding, or noise.
fn bytes(rng: &mut Rng) -> Vec<u8> {
    let pieces =
        "1/23/1 2\n/1 2\r\n/ /\n/\r/\r\n/,/\t/x/７/\u{A0}/\x1A/😀/+-+\n/|1|\n/+-+-+\r/|1|2|\r\n";
    let pieces = pieces.split('/').collect_vec();
    let text = (0..rng.usize(0..24)).map(|_| rng.choice(&pieces).unwrap()).join("");
    let units = format!("\u{FEFF}{text}").encode_utf16().collect_vec().into_iter();
    let mut bytes = match rng.u8(0..5) {
        0 => units.flat_map(u16::to_le_bytes).collect(),
        1 => units.flat_map(u16::to_be_bytes).collect(),
        2 => (0..rng.usize(0..200)).map(|_| rng.u8(..)).collect(),
        _ => text.into_bytes(),
    };
    bytes.truncate(bytes.len().saturating_sub(rng.usize(0..2)));
    bytes
}

fn digits(rng: &mut Rng, lengths: RangeInclusive<usize>) -> String {
    (0..rng.usize(lengths)).map(|_| rng.digit(10)).collect()
}

/// A token that is no number, or one at the edge of a fast path.
fn odd_token(rng: &mut Rng) -> String {
    let sign = rng.choice(["", "-"]).unwrap();
    match rng.u8(0..4) {
        0 => rng.choice(["-", "+", "-0", "+0"]).unwrap().into(),
        1 => "0".repeat(rng.usize(0..3)) + &digits(rng, 5..=5),
        2 => format!("{sign}{}", digits(rng, 19..=21)),
        _ => {
            digits(rng, 1..=9)
                + rng.choice(["/", ":", "+", ".", "a", "-"]).unwrap()
                + &digits(rng, 0..=1)
        }
    }
}

/// A row of short numbers or of any, now and then with an odd token.
fn row(rng: &mut Rng) -> String {
    let (signs, lengths) =
        rng.choice([(["", ""], 1..=4), (["", "-"], 1..=9), (["", ""], 7..=18)]).unwrap();
    let mut row = String::new();
    for _ in 0..rng.usize(1..60) {
        row += &match rng.u8(0..50) {
            0 => odd_token(rng),
            _ => format!("{}{}", rng.choice(signs).unwrap(), digits(rng, lengths.clone())),
        };
        row += &" ".repeat(if rng.u8(0..20) == 0 { rng.usize(2..70) } else { 1 });
    }
    row.trim_end().into()
}

fn agrees_with_str_parse<T>(row: &str, range: RangeInclusive<T>, read: usize) -> bool
where
    T: TryFrom<i64> + FromStr + PartialOrd + Display + Copy,
{
    let parse = |token: &str| token.parse().ok().filter(|number| range.contains(number));
    let plain: Option<Vec<T>> = row.split_whitespace().map(parse).collect();
    let text = Cursor::new(format!("{row}\n{row}").into());
    let mut reader = Reader::new(Split(text, vec![read]));
    let grid = Grid::values(&mut reader, 2, row.split_whitespace().count(), range).ok();
    grid.map(|grid| grid.cells().to_vec()) == plain.map(|row| row.repeat(2))
}

#[test]
fn any_bytes_give_a_grid_or_a_numbered_error() {
    let body = || {
        for_each_seed(|rng| {
            for outcome in outcomes(&bytes(rng), &[usize::MAX], rng.usize(1..4)) {
                assert!(outcome.starts_with("Ok") || outcome.contains("\"line "), "{outcome}");
            }
        });
    };
    with_stderr("reader::any_bytes_give_a_grid_or_a_numbered_error", body, only_notes);
}

#[test]
fn the_split_into_reads_does_not_matter() {
    let body = || {
        for_each_seed(|rng| {
            let (bytes, side) = (bytes(rng), rng.usize(1..4));
            let reads = (0..rng.usize(1..5)).map(|_| rng.usize(1..9)).collect_vec();
            let whole = outcomes(&bytes, &[usize::MAX], side);
            assert_eq!(outcomes(&bytes, &reads, side), whole, "{}", bytes.escape_ascii());
        });
    };
    with_stderr("reader::the_split_into_reads_does_not_matter", body, only_notes);
}

#[test]
fn values_agree_with_str_parse() {
    for_each_seed(|rng| {
        let (row, read) = (row(rng), rng.usize(1..300));
        assert!(agrees_with_str_parse(&row, 1..=9900u16, read), "{row}");
        assert!(agrees_with_str_parse(&row, 0..=u16::MAX, read), "{row}");
        assert!(agrees_with_str_parse(&row, i8::MIN..=i8::MAX, read), "{row}");
        assert!(agrees_with_str_parse(&row, i64::MIN..=i64::MAX, read), "{row}");
        assert!(agrees_with_str_parse(&row, 0..=u64::MAX, read), "{row}");
        assert!(agrees_with_str_parse(&row, i128::MIN..=i128::MAX, read), "{row}");
    });
}

#[test]
fn tokens_agree_with_split_whitespace() {
    for_each_seed(|rng| {
        let pieces =
            ["a", "1,", "é", "题", "😀", " ", "\t", "\n", "\r\n", "\r", "\u{A0}", "\u{3000}"];
        let text = (0..rng.usize(0..40)).map(|_| rng.choice(pieces).unwrap()).join("");
        let reader = |read| Reader::new(Split(Cursor::new(text.clone().into()), vec![read]));
        let expected = text.split_whitespace().collect_vec();
        for read in 1..9 {
            let (mut plain, mut asking) = (reader(read), reader(read));
            let tokens = iter::from_fn(|| plain.tokens().next_token().map(String::from));
            assert_eq!(tokens.collect_vec(), expected);
            for token in &expected {
                assert!(!asking.tokens().is_empty() && !asking.tokens().is_empty());
                assert_eq!(asking.tokens().next_token(), Some(*token));
            }
            assert!(asking.tokens().is_empty(), "{text:?} in reads of {read}");
        }
    });
}

#[test]
fn each_scanner_takes_only_digits_for_digits() {
    // Short numbers, a run of eight digits, and the digits after such a run.
    for row in ["12 3456 7", "12345678 9", "-1234567890 1"] {
        for (at, byte) in (0..row.len()).cartesian_product(0..=u8::MAX) {
            let mut bytes = row.as_bytes().to_vec();
            bytes[at] = byte;
            let text = String::from_utf8_lossy(&bytes).replace([',', ';', '\x1A'], " ");
            let fields = text.split_whitespace().collect_vec();
            let expected: Option<Vec<i64>> = fields.iter().map(|it| it.parse().ok()).collect();
            // The first line keeps the row from being skipped as a title.
            let mut reader = Reader::new(Cursor::new([b"1\n", &bytes[..]].concat()));
            reader.number("n", 1..=1).unwrap();
            let grid = Grid::values(&mut reader, 1, fields.len(), i64::MIN..=i64::MAX);
            let is_two_lines = text.trim().contains(['\r', '\n']);
            let found = grid.ok().map(|grid| grid.cells().to_vec());
            assert_eq!(found, expected.filter(|_| !is_two_lines), "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn rows_are_written_as_join_would() {
    for_each_seed(|rng| {
        let mut row = || {
            let most = u16::MAX >> rng.u32(0..16);
            (0..rng.usize(0..40)).map(|_| rng.u16(0..=most)).collect_vec()
        };
        let rows = [row(), row(), row()];
        // A long first row makes the others use the table.
        let first = vec![12345; rng.choice([0, 1, 30_000]).unwrap()];
        let rows = [&[first][..], &rows].concat();
        let mut text = Vec::new();
        write_rows(&mut text, rows.clone()).unwrap();
        let joined: String = rows.iter().map(|row| row.iter().join(" ") + "\n").collect();
        assert_eq!(String::from_utf8(text).unwrap(), joined);
    });
}
