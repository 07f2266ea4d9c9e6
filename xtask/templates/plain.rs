use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let n: usize = line.trim().parse().unwrap();
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{n}")?;
    // In an interactive problem, also flush before you read each reply.
    output.flush()
}
