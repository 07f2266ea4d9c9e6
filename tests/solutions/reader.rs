//! Properties of the grid module.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use grid_solvers::grid::{Grid, Reader, write_rows};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// Hands out its bytes in reads of the given sizes, over and over.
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
        format!("{:?}", reader().and_then(|mut r| Grid::numbers(&mut r, side, 0..=9999))),
        format!("{:?}", reader().and_then(|mut r| Grid::symbols(&mut r, side))),
        format!("{:?}", reader().and_then(|mut r| Grid::boxed(&mut r, side))),
        format!("{:?}", reader().and_then(|mut r| Grid::chars(&mut r, 2, side, "12x,"))),
        format!("{:?}", reader().and_then(|mut r| r.text("a line"))),
    ]
}

/// Near misses of real input in any encoding, or noise.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let pieces = vec![
        "1",
        "23",
        "1 2\n",
        "1 2\r\n",
        " ",
        "\n",
        "\r",
        "\r\n",
        ",",
        "\t",
        "x",
        "７",
        "\u{A0}",
        "\x1A",
        "😀",
        "+-+\n",
        "|1|\n",
        "+-+-+\r",
        "|1|2|\r\n",
    ];
    let text = (vec(select(pieces), 0..24), 0..3, 0..2usize).prop_map(|(pieces, encoding, cut)| {
        let text = format!("\u{FEFF}{}", pieces.concat());
        let mut bytes = match encoding {
            0 => pieces.concat().into_bytes(),
            1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        };
        bytes.truncate(bytes.len().saturating_sub(cut));
        bytes
    });
    prop_oneof![4 => text, 1 => vec(any::<u8>(), 0..200)]
}

/// A row of short numbers or of any, now and then with a token that is none.
fn row() -> impl Strategy<Value = String> {
    select(vec!["[0-9]{1,4}", "-?[0-9]{1,9}", "[0-9]{7,18}"]).prop_flat_map(|usual| {
        let odd = "[-+]0?|0?0?[0-9]{5}|-?[0-9]{19,21}|[0-9]{1,9}[/:+.a-][0-9]?";
        let gap = prop_oneof![20 => Just(1), 1 => 2..70usize];
        vec((prop_oneof![50 => usual, 1 => odd], gap), 1..60).prop_map(|tokens| {
            let spaced = |(token, gap)| token + " ".repeat(gap).as_str();
            let row: String = tokens.into_iter().map(spaced).collect();
            row.trim_end().to_owned()
        })
    })
}

fn agrees_with_str_parse<T>(row: &str, range: RangeInclusive<T>, read: usize) -> bool
where
    T: TryFrom<i64> + FromStr + PartialOrd + Display + Copy,
{
    let parse = |token: &str| token.parse().ok().filter(|number| range.contains(number));
    let plain: Option<Vec<T>> = row.split_whitespace().map(parse).collect();
    let text = Cursor::new(format!("{row}\n{row}").into());
    let mut reader = Reader::new(Split(text, vec![read])).unwrap();
    let grid = Grid::values(&mut reader, 2, row.split_whitespace().count(), range).ok();
    grid.map(|grid| grid.cells().to_vec()) == plain.map(|row| row.repeat(2))
}

proptest! {
    #![proptest_config(crate::common::seeded())]

    #[test]
    fn any_bytes_give_a_grid_or_a_numbered_error(bytes in bytes(), side in 1..4usize) {
        for outcome in outcomes(&bytes, &[usize::MAX], side) {
            prop_assert!(outcome.starts_with("Ok") || outcome.contains("\"line "), "{}", outcome);
        }
    }

    #[test]
    fn the_split_into_reads_does_not_matter(
        bytes in bytes(),
        reads in vec(1..9usize, 1..5),
        side in 1..4usize,
    ) {
        prop_assert_eq!(outcomes(&bytes, &reads, side), outcomes(&bytes, &[usize::MAX], side));
    }

    #[test]
    fn values_agree_with_str_parse(row in row(), read in 1..300usize) {
        prop_assert!(agrees_with_str_parse(&row, 1..=9900u16, read));
        prop_assert!(agrees_with_str_parse(&row, 0..=u16::MAX, read));
        prop_assert!(agrees_with_str_parse(&row, i8::MIN..=i8::MAX, read));
        prop_assert!(agrees_with_str_parse(&row, i64::MIN..=i64::MAX, read));
        prop_assert!(agrees_with_str_parse(&row, 0..=u64::MAX, read));
        prop_assert!(agrees_with_str_parse(&row, i128::MIN..=i128::MAX, read));
    }

    #[test]
    fn rows_are_written_as_join_would(rows in vec(vec(prop_oneof![0..20u16, any::<u16>()], 0..40), 0..4)) {
        let mut text = Vec::new();
        write_rows(&mut text, rows.clone()).unwrap();
        let joined: String = rows.iter().map(|row| row.iter().join(" ") + "\n").collect();
        prop_assert_eq!(String::from_utf8(text).unwrap(), joined);
    }
}
