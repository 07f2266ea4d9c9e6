//! Each binary against a naive reference that shares no code with it.
//!
//! For a long run: `STRESS_ROUNDS=50000 cargo test --release stress`.

mod rotated_blocks;
mod sudoku_ops;
mod table_recovery;

use fastrand::Rng;

use crate::common::{for_each_seed, run};

/// An input and the reference's answer, or `None` if it must be refused.
struct Case {
    input: String,
    answer: Option<String>,
}

impl Case {
    fn is_passed_by(&self, binary: &str) -> bool {
        let run = run(binary, &self.input);
        match &self.answer {
            Some(answer) => run.code == Some(0) && run.stdout == *answer,
            None => run.code == Some(2) && run.stdout.is_empty(),
        }
    }
}

/// A failure shows the shortest failing input, as it would stand in a sample file.
fn check(binary: &str, generate: impl Fn(&mut Rng) -> Case) {
    let mut failures = Vec::new();
    for_each_seed(|rng| {
        let case = generate(rng);
        if !case.is_passed_by(binary) {
            failures.push(case);
        }
    });
    if let Some(case) = failures.into_iter().min_by_key(|case| case.input.len()) {
        panic!("{binary} fails on\n{}expected:\n{:?}", case.input, case.answer);
    }
}

#[test]
fn sudoku_ops_matches_a_literal_simulation() {
    check("sudoku-ops", |rng| {
        let steps = rng.usize(0..60);
        sudoku_ops::script(rng, steps)
    });
}

/// Its steps go past what sixteen bits can number.
#[test]
fn sudoku_ops_on_a_long_script() {
    assert!(sudoku_ops::script(&mut Rng::with_seed(1), 70_000).is_passed_by("sudoku-ops"));
}

#[test]
fn rotated_blocks_matches_enumeration() {
    check("rotated-blocks", rotated_blocks::case);
}

#[test]
fn table_recovery_matches_brute_force() {
    check("table-recovery", table_recovery::small_case);
}

#[test]
fn table_recovery_finds_a_planted_table() {
    check("table-recovery", table_recovery::planted_case);
}

#[test]
fn table_recovery_at_the_judges_size() {
    for case in table_recovery::large_cases(&mut Rng::with_seed(1), 1000) {
        assert!(case.is_passed_by("table-recovery"));
    }
}
