use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let lines = io::stdin().lines().map(|line| line.unwrap().leak());
    let mut tokens = lines.flat_map(|line| line.split_ascii_whitespace());
    let mut next = || tokens.next().expect("the input ended too early");
    let n: usize = next().parse().unwrap();
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{n}")?;
    // In an interactive problem, also flush before you read each reply.
    output.flush()
}
