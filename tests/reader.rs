//! Properties of the grid module.

mod common;

use std::io::{self, Cursor, Read};

use grid_solvers::grid::{Grid, Reader};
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

/// What each of the three layouts makes of `bytes`: a grid or an error.
fn outcomes(bytes: &[u8], reads: &[usize], side: usize) -> [String; 3] {
    let reader = || Reader::new(Split(Cursor::new(bytes.to_vec()), reads.to_vec()));
    [
        format!(
            "{:?}",
            reader().and_then(|mut r| Grid::numbers(&mut r, side, 0..=9999))
        ),
        format!(
            "{:?}",
            reader().and_then(|mut r| Grid::symbols(&mut r, side))
        ),
        format!("{:?}", reader().and_then(|mut r| Grid::boxed(&mut r, side))),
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

/// A row of numbers, now and then with a token that the fast path must not take.
fn row() -> impl Strategy<Value = String> {
    let token =
        prop_oneof![100 => "[0-9]{1,4}", 2 => "0?0?[0-9]{5}", 1 => "[0-9]{1,2}[/:+.a-][0-9]?"];
    let gap = prop_oneof![20 => Just(1), 1 => 2..70usize];
    vec((token, gap), 2..60).prop_map(|tokens| {
        let spaced = |(token, gap)| token + " ".repeat(gap).as_str();
        let row: String = tokens.into_iter().map(spaced).collect();
        row.trim_end().to_owned()
    })
}

proptest! {
    #![proptest_config(common::seeded())]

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
    fn the_fast_path_agrees_with_str_parse(
        row in row(),
        high in select(vec![9000, 9999, u16::MAX]),
        read in 1..300usize,
    ) {
        let parse = |token: &str| token.parse().ok().filter(|number| (1..=high).contains(number));
        let plain: Option<Vec<u16>> = row.split_whitespace().map(parse).collect();
        // The reader has already normalised its first line, so that row is a harmless one.
        let side = row.split_whitespace().count();
        let text = "1 ".repeat(side) + &format!("\n{row}").repeat(side - 1);
        let mut reader = Reader::new(Split(Cursor::new(text.into()), vec![read])).unwrap();
        let grid = Grid::numbers(&mut reader, side, 1..=high).ok();
        let rows = grid.map(|grid| (1..side).map(|r| grid.row(r).to_vec()).collect_vec());
        prop_assert_eq!(rows, plain.map(|row| vec![row; side - 1]));
    }
}
