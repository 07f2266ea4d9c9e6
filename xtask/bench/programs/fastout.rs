//! A million lines through `#[fastout]`.

#[proconio::fastout]
fn main() {
    for line in 0..1_000_000 {
        println!("{line}");
    }
}
