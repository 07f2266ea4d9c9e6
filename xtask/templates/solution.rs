use std::io::{self, BufWriter, Write};

use proconio::input;

fn main() -> io::Result<()> {
    input! { n: usize }
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{n}")?;
    output.flush()
}
