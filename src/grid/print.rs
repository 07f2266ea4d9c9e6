//! Fast printing. In a long output, each number is rendered once and then copied from a table.

use std::io::{self, Write};
use std::mem;

/// A write that ends inside a memory page is slower, so the output is written in large blocks.
const OUTPUT_BUFFER: usize = 256 << 10;

/// An output of fewer bytes than this is written without the table, which takes time to fill.
const SHORT_OUTPUT: usize = 64 << 10;

/// A number's digits and a space in the low bytes, and their length in the top three bits.
type Numeral = u64;
const LENGTH_SHIFT: u32 = Numeral::BITS - 3;

/// A table of this length needs no bounds check for a `u16` index. Unused pages cost no memory.
const ANY_U16: usize = 1 << u16::BITS;

/// How many numbers are copied for each bounds check of the text.
const BATCH: usize = 16;

/// Writes each row as a line of numbers with single spaces between them.
///
/// ```
/// let mut text = Vec::new();
/// grid_solvers::grid::write_rows(&mut text, [[1, 20], [300, 4]])?;
/// assert_eq!(text, b"1 20\n300 4\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_rows(
    output: &mut impl Write,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = u16>>,
) -> io::Result<()> {
    let mut rows = rows.into_iter();
    let mut text = Vec::with_capacity(64);
    while let Some(row) = rows.next() {
        for numeral in row.into_iter().map(render) {
            let end = text.len() + length(numeral);
            text.extend(numeral.to_le_bytes());
            text.truncate(end);
        }
        text.pop_if(|last| *last == b' ');
        text.push(b'\n');
        if text.len() >= SHORT_OUTPUT {
            return write_with_table(output, rows, text);
        }
    }
    output.write_all(&text)
}

/// Writes `text`, and then the rows.
fn write_with_table(
    output: &mut impl Write,
    rows: impl Iterator<Item = impl IntoIterator<Item = u16>>,
    mut text: Vec<u8>,
) -> io::Result<()> {
    let mut numerals = vec![0; ANY_U16];
    let mut rendered = 0;
    let mut numbers = Vec::new();
    let mut end = text.len();
    text.reserve(2 * OUTPUT_BUFFER);
    for row in rows {
        numbers.clear();
        numbers.extend(row);
        // The bitwise OR is an upper bound, and is faster to compute than the maximum.
        let bound = numbers.iter().fold(0, |bits, number| bits | number);
        while rendered <= bound.into() {
            numerals[rendered] = render(rendered as u16);
            rendered += 1;
        }
        let room = end + (numbers.len() + BATCH) * size_of::<Numeral>();
        text.resize(text.len().max(room), 0);
        let (batches, rest) = numbers.as_chunks::<BATCH>();
        for batch in batches {
            end += copy(batch, &numerals, &mut text[end..]);
        }
        end += copy(rest, &numerals, &mut text[end..]) + usize::from(numbers.is_empty());
        text[end - 1] = b'\n';
        if end >= OUTPUT_BUFFER {
            output.write_all(&text[..mem::take(&mut end)])?;
        }
    }
    output.write_all(&text[..end])
}

/// Copies up to a batch of numbers to the start of `text`, and returns their length.
fn copy(numbers: &[u16], numerals: &[Numeral], text: &mut [u8]) -> usize {
    let numerals = &numerals[..ANY_U16];
    let text = &mut text[..BATCH * size_of::<Numeral>()];
    numbers.iter().fold(0, |end, &number| {
        let numeral = numerals[usize::from(number)];
        text[end..][..size_of::<Numeral>()].copy_from_slice(&numeral.to_le_bytes());
        end + length(numeral)
    })
}

fn render(mut number: u16) -> Numeral {
    let (mut bytes, mut length) = (Numeral::from(b' '), 1);
    loop {
        bytes = bytes << 8 | Numeral::from(b'0' + (number % 10) as u8);
        length += 1;
        number /= 10;
        if number == 0 {
            return bytes | length << LENGTH_SHIFT;
        }
    }
}

fn length(numeral: Numeral) -> usize {
    (numeral >> LENGTH_SHIFT) as usize
}
