//! The tuned part: loops with few branches, shaped so that the compiler vectorises them.

use std::ops::RangeInclusive;

/// Bytes looked at together: one for each bit of a mask.
const BLOCK: usize = 64;
/// The most digits of a number here: what one `u32` holds.
const WORD: usize = 4;
/// Numbers taken from a block at a time: all of them, if they have three digits or more.
const BATCH: usize = 15;

/// The number of bytes before the first CR or LF.
pub fn line_length(bytes: &[u8]) -> usize {
    let has_no_control = |block: &[u8]| block.iter().copied().fold(u8::MAX, u8::min) > b'\r';
    let blocks = bytes.as_chunks::<BLOCK>().0.iter();
    let skipped = BLOCK * blocks.take_while(|&block| has_no_control(block)).count();
    let rest = bytes[skipped..].iter();
    skipped + rest.take_while(|&&b| b != b'\n' && b != b'\r').count()
}

/// The numbers of a line of spaces and runs of up to four digits, all in `range`; else `None`.
pub fn numbers(line: &[u8], range: &RangeInclusive<u16>) -> Option<Vec<u16>> {
    if !all(line, |byte| byte.is_ascii_digit() | (byte == b' ')) {
        return None;
    }
    // First collect the word that each number ends. Blocks overlap by a word, so none is cut.
    let padded = [&[b' '; WORD], line, &[b' '; WORD + BLOCK]].concat();
    let mut words = Vec::with_capacity(padded.len() / 2);
    let (mut rest, mut too_long) = (&padded[..], 0);
    while let Some(block) = rest.first_chunk::<{ BLOCK + WORD }>() {
        let digits = digit_mask(&block[..BLOCK]);
        let pairs = digits & digits >> 1;
        too_long |= pairs & pairs >> 2 & digits >> WORD;
        let mut starts = (digits << 1 & !digits) >> WORD;
        // A whole batch, with the excess cut off, is cheaper than a branch for each number.
        let count = words.len() + starts.count_ones() as usize;
        while starts != 0 {
            words.extend((0..BATCH).map(|_| {
                let at = starts.trailing_zeros() as usize;
                starts &= starts.wrapping_sub(1);
                u32::from_le_bytes([block[at], block[at + 1], block[at + 2], block[at + 3]])
            }));
        }
        words.truncate(count);
        rest = &rest[BLOCK - WORD..];
    }
    let numbers: Vec<u16> = words.iter().map(|&word| value(word)).collect();
    let (low, high) = (*range.start(), *range.end());
    (too_long == 0 && all(&numbers, |n| (low <= n) & (n <= high))).then_some(numbers)
}

/// [`Iterator::all`] without the early exit.
fn all<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> bool {
    items.iter().fold(true, |all, &item| all & test(item))
}

/// One bit for each byte, set for a digit. Digits have bit 4 set, and spaces do not.
fn digit_mask(block: &[u8]) -> u64 {
    let eights = block.as_chunks::<8>().0.iter();
    eights.fold(0, |mask, &eight| {
        let bits = u64::from_le_bytes(eight) & 0x1010_1010_1010_1010;
        // The product gathers those eight bits in its top byte.
        mask >> 8 | bits.wrapping_mul(0x0010_2040_8102_0408) & 0xFF << 56
    })
}

/// The number that ends a little-endian word, such as 42 for `7 42`.
fn value(word: u32) -> u16 {
    // The product adds ten times the first digit to the second. A space counts as 0.
    let pair = |bytes: u16| (bytes & 0x0F0F).wrapping_mul(10 << 8 | 1) >> 8;
    let (front, back) = (word as u16, (word >> 16) as u16);
    let has_hundreds = front >> 8 & back & 0x10 != 0;
    pair(back) + if has_hundreds { 100 * pair(front) } else { 0 }
}
