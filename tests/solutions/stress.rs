//! Each binary against a naive reference that shares no code with it.
//!
//! For a long run: `PROPTEST_CASES=50000 cargo test --release stress`.

mod rotated_blocks;
mod sudoku_ops;
mod table_recovery;

use std::fmt::{self, Debug};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::common;

/// An input and the reference's answer, or `None` if it must be refused.
struct Case {
    input: String,
    answer: Option<String>,
}

/// A shrunk failure prints as it would stand in a sample file.
impl Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{}", self.input)
    }
}

fn check(binary: &str, case: Case) -> Result<(), TestCaseError> {
    let run = common::run(binary, &case.input);
    let code = if case.answer.is_some() { 0 } else { 2 };
    prop_assert_eq!((run.code, run.stdout), (Some(code), case.answer.unwrap_or_default()));
    Ok(())
}

fn shuffled(values: impl Iterator<Item = usize>) -> impl Strategy<Value = Vec<usize>> {
    Just(values.collect::<Vec<_>>()).prop_shuffle()
}

proptest! {
    #![proptest_config(common::seeded())]

    #[test]
    fn sudoku_ops_matches_a_literal_simulation(case in sudoku_ops::script(0..60)) {
        check("sudoku-ops", case)?;
    }

    #[test]
    fn rotated_blocks_matches_enumeration(case in rotated_blocks::case()) {
        check("rotated-blocks", case)?;
    }

    #[test]
    fn table_recovery_matches_brute_force(case in table_recovery::small_case()) {
        check("table-recovery", case)?;
    }

    #[test]
    fn table_recovery_finds_a_planted_table(case in table_recovery::planted_case()) {
        check("table-recovery", case)?;
    }
}

#[test]
fn table_recovery_at_the_judges_size() {
    let (valid, damaged) = sample(table_recovery::large_cases(1000));
    for case in [valid, damaged] {
        assert!(check("table-recovery", case).is_ok());
    }
}

/// Its steps go past what sixteen bits can number.
#[test]
fn sudoku_ops_on_a_long_script() {
    assert!(check("sudoku-ops", sample(sudoku_ops::script(70_000..70_001))).is_ok());
}

fn sample<S: Strategy>(strategy: S) -> S::Value {
    let mut runner = TestRunner::new(common::seeded());
    strategy.new_tree(&mut runner).unwrap().current()
}
