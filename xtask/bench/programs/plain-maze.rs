//! The walls of a maze, read by plain `input!`.

fn main() {
    proconio::input! { height: usize, _width: usize, rows: [proconio::marker::Chars; height] }
    println!("{}", rows.iter().flatten().filter(|&&cell| cell == '#').count());
}
