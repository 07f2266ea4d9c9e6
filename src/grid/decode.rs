//! Bytes as they were saved, to a bounded stream of UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

const CHUNK: usize = 64 << 10;
pub const MAX_INPUT_MIB: usize = 256;

/// UTF-16 is held in memory whole, so its limit is lower.
const MAX_UTF16_MIB: usize = 200;

/// The text of `source`. No UTF-8 starts with FE or FF, so one byte tells a UTF-16 BOM.
pub fn utf8(source: impl Read + 'static) -> io::Result<Box<dyn BufRead>> {
    let capped = Capped { source: Some(source), count: 0, max_mib: MAX_INPUT_MIB };
    let mut source = BufReader::with_capacity(CHUNK, capped);
    let unit = match source.fill_buf()?.first() {
        Some(0xFF) => u16::from_le_bytes,
        Some(0xFE) => u16::from_be_bytes,
        _ => return Ok(Box::new(source)),
    };
    source.get_mut().max_mib = MAX_UTF16_MIB;
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    // Half a unit at the end becomes U+FFFD, as half a surrogate pair does.
    let units = Vec::from_iter(bytes.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit)));
    drop(bytes);
    Ok(Box::new(BufReader::new(Cursor::new(String::from_utf16_lossy(&units)))))
}

/// Fails past the size limit, and never reads past the end: a terminal would wait again.
struct Capped<R> {
    source: Option<R>,
    count: usize,
    max_mib: usize,
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Some(source) = &mut self.source else { return Ok(0) };
        let room = out.len().min(CHUNK);
        let count = source.read(&mut out[..room])?;
        self.count += count;
        if self.count > self.max_mib << 20 {
            return Err(io::Error::other(format!("it is over {} MiB", self.max_mib)));
        }
        self.source.take_if(|_| count == 0);
        Ok(count)
    }
}

#[test]
fn input_may_reach_its_limit_and_no_more() {
    /// It leaves the reader's zeroed buffer as it is, which is quick in a debug build.
    struct Zeros;
    impl Read for Zeros {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            Ok(out.len())
        }
    }
    let length = |bytes: u64| {
        let mut text = utf8(Zeros.take(bytes)).unwrap();
        text.skip_until(b'\n').map_err(|error| error.to_string())
    };
    assert_eq!(length(256 << 20), Ok(256 << 20));
    assert_eq!(length((256 << 20) + 1), Err("it is over 256 MiB".into()));
}
