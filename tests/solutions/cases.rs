//! Edge cases, through the named binary and the default one.
//!
//! `NAME/X.in` must give exactly `X.out`. `NAME/refused/X.in` must be refused, at line N if X ends
//! in `.line-N`. `GRID_CASES` names another folder of this shape to use instead of `tests/cases`.

use std::env;
use std::path::{Path, PathBuf};

use fs_err as fs;

use crate::common::{DEFAULT, PROBLEMS, run};

fn inputs(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let root = env::var_os("GRID_CASES").unwrap_or("tests/cases".into());
    let entries = fs::read_dir(Path::new(&root).join(folder)).unwrap();
    let inputs: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .collect();
    assert!(!inputs.is_empty());
    inputs
}

#[test]
fn answers_are_exact() {
    for problem in PROBLEMS {
        for path in inputs(problem) {
            let answer = fs::read_to_string(path.with_extension("out")).unwrap();
            for binary in [problem, DEFAULT] {
                let run = run(binary, fs::read(&path).unwrap());
                assert_eq!(run.answer(), answer, "{binary} < {path:?}");
            }
        }
    }
}

#[test]
fn refusals_name_their_line() {
    for problem in PROBLEMS {
        for path in inputs(format!("{problem}/refused")) {
            let input = fs::read(&path).unwrap();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let line = stem.split_once(".line-").map(|(_, n)| format!("line {n}: "));
            let named = run(problem, &input);
            let has_line = named.refusal().starts_with(&line.unwrap_or_default());
            assert!(has_line, "{path:?}: {named:?}");
            run(DEFAULT, &input).refusal();
        }
    }
}
