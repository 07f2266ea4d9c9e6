use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().expect("the input ended too early");
    let n: usize = next().parse().unwrap();
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{n}")?;
    output.flush()
}
