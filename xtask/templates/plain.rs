use std::io::{self, BufReader, BufWriter, Bytes, Read, StdinLock, Write};
use std::str::FromStr;

fn main() -> io::Result<()> {
    let mut input = Input { bytes: BufReader::new(io::stdin().lock()).bytes(), token: Vec::new() };
    let n: usize = input.read();
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{n}")?;
    // In an interactive problem, also flush before you read each reply.
    output.flush()
}

struct Input {
    bytes: Bytes<BufReader<StdinLock<'static>>>,
    token: Vec<u8>,
}

impl Input {
    /// Parses the next token.
    fn read<T: FromStr>(&mut self) -> T {
        self.token.clear();
        for byte in self.bytes.by_ref().map(Result::unwrap) {
            if !byte.is_ascii_whitespace() {
                self.token.push(byte);
            } else if !self.token.is_empty() {
                break;
            }
        }
        assert!(!self.token.is_empty(), "the input ended too early");
        let token = str::from_utf8(&self.token).unwrap();
        token.parse().unwrap_or_else(|_| panic!("cannot parse {token:?}"))
    }
}
