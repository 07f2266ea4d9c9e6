use itertools::Itertools;

use super::*;

/// The cases among `files`, each as `name: input answers`.
fn paired(files: &str) -> Vec<String> {
    let folder = Path::new("data");
    let files = files.split(' ').map(|file| folder.join(file)).collect();
    let describe = |case: Case| {
        let files = [&case.input].into_iter().chain(&case.answers);
        format!("{}: {}", case.name, files.map(|file| with_slashes(file, folder)).join(" "))
    };
    pair(&files, folder).cases.into_iter().map(describe).collect()
}

#[test]
fn each_layout_pairs_an_input_with_its_answer() {
    let layouts = [
        ("1", "1.in 1.out"),
        ("1", "1.in 1.ans 1.out"),
        ("I.7", "I.7 O.7"),
        ("secret/g1/1", "secret/g1/1.in secret/g1/1.ans"),
        ("tests/01", "tests/01 tests/01.a"),
        ("in/x", "in/x.txt out/x.txt"),
        ("in/y", "in/y.in out/y.out"),
        ("1", "1.in.txt 1.out.txt"),
        ("2", "2.IN 2.out.txt"),
        ("alone", "alone.in"),
        ("tests/01", "tests/01"),
        ("in/z", "in/z.in out/z.txt"),
        ("in/z", "in/z.in in/z.out"),
        ("in/z", "in/z.in out/z.in"),
        ("in/no_answer", "in/no_answer.txt out/no_answer.txt"),
        ("in_1", "in_1.txt out_1.txt"),
        ("in1", "in1.txt ans1.txt"),
        ("1", "1.in 1.expected"),
        ("a_input0", "a_input0.txt a_output0.txt"),
        ("input/input00", "input/input00.txt output/output00.txt"),
        ("test_in/a", "test_in/a.txt test_out/a.txt"),
        ("样例Input.1", "样例Input.1 样例ANSWER.1"),
    ];
    for (name, files) in layouts {
        assert_eq!(paired(files), [format!("{name}: {files}")]);
    }
}

#[test]
fn cases_come_in_natural_order_and_keep_distinct_names() {
    assert_eq!(paired("10.in 2.in 2 3.out 4 4.cpp notes.txt"), ["2: 2.in", "10: 10.in"]);
    assert_eq!(
        paired("1.in 1.out 1.in.txt 1.out.txt"),
        ["1.in: 1.in 1.out", "1.in.txt: 1.in.txt 1.out.txt"]
    );
}

#[test]
fn a_word_in_the_name_of_a_case_is_only_a_name() {
    assert_eq!(
        paired("I.in I.out O.in O.out dot_in.in dot_in.out dot_out.in dot_out.out"),
        [
            "I: I.in I.out",
            "O: O.in O.out",
            "dot_in: dot_in.in dot_in.out",
            "dot_out: dot_out.in dot_out.out"
        ]
    );
    assert!(paired("input.tex output.tex gen_input.py main.txt input.viva").is_empty());
}
