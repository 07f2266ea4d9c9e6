//! Fast reading: loops with few branches, written so that the compiler can vectorise them.

use std::ops::RangeInclusive;

/// The number of bytes that are processed together: one for each bit of a mask.
const BLOCK: usize = 64;
/// The maximum number of digits in a short number, which is how many bytes fit in a `u32`.
const WORD: usize = 4;
/// Numbers taken from a block at a time: all of them, if they have three digits or more.
const BATCH: usize = 15;

/// The number of bytes before the first CR or LF.
#[inline]
pub fn line_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    for &eight in bytes.as_chunks::<8>().0 {
        // The top bit of each byte up to CR. Only the first such bit is sure.
        let word = u64::from_le_bytes(eight);
        let low = word.wrapping_sub(0x0E0E_0E0E_0E0E_0E0E) & !word & 0x8080_8080_8080_8080;
        if low != 0 {
            length += low.trailing_zeros() as usize / 8;
            break;
        }
        length += 8;
    }
    length + bytes[length..].iter().take_while(|&&byte| byte != b'\n' && byte != b'\r').count()
}

/// Adds the integers of a line to `cells`, if it contains only spaces and plain integers in
/// `range`. Otherwise it adds nothing and returns `false`.
pub fn integers<T>(line: &[u8], range: &RangeInclusive<T>, cells: &mut Vec<T>) -> bool
where
    T: TryFrom<i64> + PartialOrd + Copy,
{
    let start = cells.len();
    let (low, high) = (*range.start(), *range.end());
    let is_in_range = |cell: T| (low <= cell) & (cell <= high);
    let mut fits = true;
    let is_plain = if let Some(words) = short_numbers(line) {
        cells.extend(words.iter().map(|&word| {
            let cell = T::try_from(value(word).into()).ok();
            fits &= cell.is_some();
            cell.unwrap_or(low)
        }));
        all(&cells[start..], is_in_range)
    } else {
        long_numbers(line, |number| match T::try_from(number) {
            Ok(cell) if is_in_range(cell) => cells.push(cell),
            _ => fits = false,
        })
    };
    let is_good = is_plain && fits;
    if !is_good {
        cells.truncate(start);
    }
    is_good
}

/// Yields each number, and returns whether `line` contains only spaces and numbers that fit an
/// `i64`.
fn long_numbers(mut line: &[u8], mut found: impl FnMut(i64)) -> bool {
    while let [first, ..] = *line {
        let is_negative = first == b'-';
        line = &line[usize::from(is_negative)..];
        let (before, mut size) = (line.len(), 0u64);
        if let Some(number) = line.first_chunk().and_then(eight_digits) {
            (size, line) = (number, &line[8..]);
        }
        while let [digit @ b'0'..=b'9', ref rest @ ..] = *line {
            (size, line) = (size.wrapping_mul(10).wrapping_add((digit - b'0').into()), rest);
        }
        // A lone sign is a mistake, and so is `-0` for some types.
        match (before - line.len(), i64::try_from(size), line.first()) {
            (1..=19, Ok(size), Some(b' ') | None) if size >= is_negative.into() => {
                found(size * (1 - 2 * i64::from(is_negative)));
            }
            _ if first == b' ' => {}
            _ => return false,
        }
        line = line.get(1..).unwrap_or_default();
    }
    true
}

/// The value of eight bytes, if all are digits: they join into pairs, then fours, then one number.
fn eight_digits(bytes: &[u8; 8]) -> Option<u64> {
    let digits = u64::from_le_bytes(*bytes) ^ 0x3030_3030_3030_3030;
    let over_nine = (digits.wrapping_add(0x0606_0606_0606_0606) | digits) & 0xF0F0_F0F0_F0F0_F0F0;
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    (over_nine == 0).then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The last four bytes of each number, if `line` contains only spaces and runs of up to four
/// digits.
fn short_numbers(line: &[u8]) -> Option<Vec<u32>> {
    // This is zero for a digit or a space. A line with other bytes is usually rejected in its first
    // chunk.
    let foreign = |byte: &u8| (byte ^ b'0').saturating_sub(9).min(byte ^ b' ');
    let has_foreign = |chunk: &[u8]| chunk.iter().fold(0, |bits, byte| bits | foreign(byte)) != 0;
    if line.chunks(16 * BLOCK).any(has_foreign) {
        return None;
    }
    let padded = [&[b' '; WORD], line, &[b' '; WORD + BLOCK]].concat();
    let (mut line, mut words) = (&padded[..], Vec::with_capacity(padded.len() / 2));
    // Blocks overlap by a word, so no number is cut.
    while let Some(block) = line.first_chunk::<{ BLOCK + WORD }>() {
        let digits = digit_mask(&block[..BLOCK]);
        let pairs = digits & digits >> 1;
        if pairs & pairs >> 2 & digits >> WORD != 0 {
            return None;
        }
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
        line = &line[BLOCK - WORD..];
    }
    Some(words)
}

/// [`Iterator::all`] without the early exit.
pub fn all<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> bool {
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

#[test]
fn only_plain_numbers_of_up_to_four_digits_are_short() {
    let short = |line: &str| {
        Some(short_numbers(line.as_bytes())?.into_iter().map(value).collect::<Vec<_>>())
    };
    assert_eq!(short(&"7 42  905 1000 ".repeat(99)), Some([7, 42, 905, 1000].repeat(99)));
    assert_eq!((short("1 10000"), short("1 -1")), (None, None));
}
