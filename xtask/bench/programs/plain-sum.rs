//! The sum of a grid, read by plain `input!`.

fn main() {
    proconio::input! { height: usize, width: usize, rows: [[i64; width]; height] }
    println!("{}", rows.iter().flatten().sum::<i64>());
}
