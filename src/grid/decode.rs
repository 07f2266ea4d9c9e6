//! Bytes as they were saved, to a bounded stream of UTF-8.

use std::io::{self, BufRead, BufReader, Read};

const CHUNK: usize = 64 << 10;
pub const MAX_INPUT_MIB: usize = 256;

/// The text of `source`. No UTF-8 starts with FE or FF, so one byte tells a UTF-16 BOM.
pub fn utf8(source: impl Read + 'static) -> io::Result<Box<dyn BufRead>> {
    let left = Some(MAX_INPUT_MIB << 20);
    let mut source = BufReader::with_capacity(CHUNK, Capped { source, left });
    let unit = match source.fill_buf()?.first() {
        Some(0xFF) => u16::from_le_bytes,
        Some(0xFE) => u16::from_be_bytes,
        _ => return Ok(Box::new(source)),
    };
    Ok(Box::new(BufReader::new(Utf16 { source, unit })))
}

/// Fails past the size limit, and never reads past the end: a terminal would wait again.
struct Capped<R> {
    source: R,
    left: Option<usize>,
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Some(left) = self.left else { return Ok(0) };
        let room = out.len().min(left.max(1));
        let count = self.source.read(&mut out[..room])?;
        if count > left {
            return Err(io::Error::other(format!("it is over {MAX_INPUT_MIB} MiB")));
        }
        self.left = (count > 0).then_some(left - count);
        Ok(count)
    }
}

/// UTF-16 as UTF-8. Surrogates, which no data holds, and a last odd byte become U+FFFD.
struct Utf16<R> {
    source: BufReader<R>,
    unit: fn([u8; 2]) -> u16,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut count = 0;
        // Wait for the first character only.
        while count + 3 <= out.len() && (count == 0 || self.source.buffer().len() >= 2) {
            let mut bytes = self.source.by_ref().bytes();
            let Some(first) = bytes.next().transpose()? else {
                break;
            };
            let unit = bytes.next().transpose()?.map(|b| (self.unit)([first, b]));
            let char = unit.and_then(|unit| char::from_u32(unit.into()));
            let char = char.unwrap_or(char::REPLACEMENT_CHARACTER);
            count += char.encode_utf8(&mut out[count..]).len();
        }
        Ok(count)
    }
}
