use super::*;

/// The cases among `files`, each as `name: input answers`.
fn paired(files: &str) -> Vec<String> {
    let folder = Path::new("data");
    let files = files.split(' ').map(|file| folder.join(file)).collect();
    let describe = |case: Case| {
        let files = [&case.input].into_iter().chain(&case.answers);
        format!("{}: {}", case.name, files.map(|file| with_slashes(file, folder)).join(" "))
    };
    pair(&files, folder).into_iter().map(describe).collect()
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
