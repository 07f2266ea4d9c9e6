//! The speed and memory that the solutions are held to.

use anstream::println;

use super::measure::Figures;

enum Goal {
    /// The second entry takes at least this many times as long as the first.
    FasterThan(&'static str, f64),
    /// The first entry takes at most this many times as long as the second.
    Within(&'static str, f64),
    Megabytes(f64),
}

use Goal::{FasterThan, Megabytes, Within};

/// Ten times the work may take eleven times as long.
const LINEAR: f64 = 11.0;

/// A run, what it must reach, and what to keep tuning toward.
const TARGETS: [(&str, Goal, &str); 17] = [
    ("table N=1000", FasterThan("baseline", 12.0), "16x"),
    (
        "table N=1000 CRLF",
        FasterThan("baseline CRLF", 12.0),
        "16x",
    ),
    ("table N=1000", Within("dd", 3.5), "2x"),
    ("table N=1000 CRLF", Within("dd CRLF", 3.5), "2x"),
    ("table N=1000", Megabytes(5.0), ""),
    ("table N=1000 CRLF", Megabytes(5.0), ""),
    ("table N=3163", Within("table N=1000", LINEAR), "9x"),
    ("rotated hardest", Within("empty program", 1.3), "1.1x"),
    ("sudoku T=100", Within("empty program", 1.3), "1.1x"),
    ("sudoku T=1e6", Within("sudoku T=1e5", LINEAR), ""),
    (
        "sudoku T=1e6 Print",
        Within("sudoku T=1e5 Print", LINEAR),
        "",
    ),
    ("sudoku T=1e6", Megabytes(128.0), ""),
    ("sudoku T=1e6 Print", Megabytes(128.0), ""),
    ("table N=1000", Within("table N=1000, cargo", 1.1), ""),
    ("rotated hardest", Within("rotated hardest, cargo", 1.1), ""),
    ("sudoku T=100", Within("sudoku T=100, cargo", 1.1), ""),
    ("sudoku T=1e6", Within("sudoku T=1e6, cargo", 1.1), ""),
];

pub fn print(figures: &[Figures]) {
    let find = |label: &str| figures.iter().find(|figures| figures.label == label);
    let megabytes = |figures: &Figures| Some(figures.peak_memory?.in_mb());
    println!("{:<24}{:>12}{:>12}", "Run", "Median", "Peak");
    for figures in figures {
        let peak = megabytes(figures).map_or("-".into(), |peak| format!("{peak:.1} MB"));
        let time = figures.median.as_secs_f64() * 1e3;
        println!("{:<24}{time:>9.2} ms{peak:>12}", figures.label);
    }

    println!(
        "\n{:<46}{:>14}  {:<16}Aim",
        "Work", "Measured", "Must reach"
    );
    for (label, goal, aim) in &TARGETS {
        let ratio = |a, b| Some(find(a)?.median.div_duration_f64(find(b)?.median));
        let (work, figure, unit, bound, target) = match *goal {
            FasterThan(other, target) => (
                format!("{other} / {label}"),
                ratio(other, label),
                "x",
                "at least",
                target,
            ),
            Within(other, target) => (
                format!("{label} / {other}"),
                ratio(label, other),
                "x",
                "at most",
                target,
            ),
            Megabytes(target) => {
                let peak = find(label).and_then(megabytes);
                (
                    format!("{label}, peak memory"),
                    peak,
                    " MB",
                    "at most",
                    target,
                )
            }
        };
        let is_met = |figure| match goal {
            FasterThan(..) => figure >= target,
            _ => figure <= target,
        };
        let (figure, mark) = match figure {
            Some(figure) => (
                format!("{figure:.2}{unit}"),
                if is_met(figure) { "" } else { "  MISSED" },
            ),
            None => ("not measured".into(), ""),
        };
        let target = format!("{bound} {target}{unit}");
        let row = format!("{work:<46}{figure:>14}  {target:<16}{aim}{mark}");
        println!("{}", row.trim_end());
    }
}
