use super::Comparison::{self, Lines, Tokens};
use super::Severity::{Minor, Serious};

const REALS: Comparison = Tokens { tolerance: Some(1e-6), ignore_case: false };
const ANY_CASE: Comparison = Tokens { tolerance: None, ignore_case: true };
const BOTH: Comparison = Tokens { tolerance: Some(1e-6), ignore_case: true };

fn difference(comparison: Comparison, answer: &str, output: impl AsRef<[u8]>) -> Option<String> {
    comparison.difference(answer.as_bytes(), output.as_ref())
}

#[test]
fn lines_may_differ_only_at_their_ends() {
    assert_eq!(difference(Lines, "1 2\r\n3", "1 2 \r\n3  \n\n\n"), None);
    let long = "7".repeat(500);
    let cases = [
        ("1 2\n", "1\n2", ">  1  1 2              1\n>  2  (end of output)  2"),
        ("1\n2\n", "1\n\n2", ">  2  2                (empty line)"),
        ("1\n2\n", "1", "   1  1         1\n>  2  2         (end of output)"),
        ("7", " 7", ">  1  7         ·7"),
        (&format!("{long}9{long}"), &format!("{long}8{long}"), "78777777777777777… (column 501)"),
    ];
    for (answer, output, part) in cases {
        let found = difference(Lines, answer, output).unwrap();
        assert!(found.contains(part) && found.len() < 200, "{found}");
    }
    assert!(difference(Lines, "ok", b"ok\xFF\x1B").unwrap().ends_with(r"ok\xff\u{1b}"));
}

#[test]
fn a_long_number_is_shown_with_its_start() {
    let (answer, output) = (format!("0.{}7", "6".repeat(29)), format!("0.{}", "6".repeat(16)));
    let table = difference(Lines, &answer, &output).unwrap();
    assert!(table.ends_with(&format!(">  1  {answer}  {output}")), "{table}");

    let line = |last| format!("1 2 3.25{}{last}", "0".repeat(50));
    let table = difference(ANY_CASE, &line(1), line(2)).unwrap();
    assert!(
        table.ends_with("…3.250000…0000000000001  …3.250000…0000000000002 (column 59)"),
        "{table}"
    );
}

/// The numbers of the lines that are shown, with a `>` before each wrong one.
fn marks(table: &str) -> String {
    let rows = table.lines().skip(1).filter(|row| !row.starts_with('…'));
    rows.map(|row| row[..4].replace(' ', "")).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_wrong_line_is_marked_within_one_screen() {
    let text = |count, wrong: &dyn Fn(usize) -> bool| -> String {
        (1..=count).map(|n| format!("{n} {}\n", u8::from(wrong(n)))).collect()
    };
    for comparison in [Lines, ANY_CASE] {
        let table = |count, wrong: &dyn Fn(usize) -> bool| {
            difference(comparison, &text(count, &|_| false), text(count, wrong)).unwrap()
        };
        let few = table(40, &|n| [3, 5, 20, 40].contains(&n));
        assert_eq!(marks(&few), "2 >3 4 >5 6 19 >20 21 39 >40");
        assert_eq!(marks(&table(40, &|n| n % 8 == 0)), ">8 >16 >24 >32 >40");
        let many = table(200_000, &|_| true);
        assert!(many.lines().count() == 14 && many.ends_with("not shown: 199988"), "{many}");
    }
}

#[test]
fn among_tokens_only_a_line_with_a_wrong_one_is_marked() {
    for (answer, output, expected) in [
        ("1 2 3 4 5", "1\n2\n3\n9\n5", "3 >4 5"),
        ("1\n2\n3\n4", "1\n2 7\n3\n4", "1 >2 3"),
        ("YES\n0.5\n1", "yes\n\n0.5000001\n2", "3 >4"),
        ("1 2 3", "1\n2", "2 >3"),
        ("1", "", ">1"),
    ] {
        assert_eq!(marks(&difference(BOTH, answer, output).unwrap()), expected, "{output}");
    }
}

/// The column `expected` of the rows that are marked as wrong.
fn expected_in_wrong_rows(table: &str) -> Vec<&str> {
    let column = table.find("expected").unwrap()..table.find("found").unwrap();
    let wrong = table.lines().filter(|row| row.starts_with('>'));
    wrong.map(|row| row[column.clone()].trim_end()).collect()
}

#[test]
fn after_an_output_that_stops_early_the_answer_keeps_its_own_lines() {
    for (answer, output, expected, rows) in [
        ("10\n15\n113\n", "10\n", &["15", "113"][..], "1 >2 >3"),
        ("3 1 2 1\n6 5\n0\n", "5\n", &["3 1 2 1", "6 5", "0"], ">1 >2 >3"),
        ("YES\n1 2\nNO\n", "", &["YES", "1 2", "NO"], ">1 >2 >3"),
        // These outputs also break their lines elsewhere.
        ("1 2\n3 4\n5 6\n", "1\n2\n3\n", &["4", "5 6"], "3 >4 >5"),
        ("1\n2\n3 4\n5\n", "1 2\n", &["3 4", "5"], "1 >2 >3"),
        ("1 2\r\n\r\n 3 4 \r\n\t\r\n5\r\n\t", "1\n\n2\n\n", &["3 4", "5"], "3 >4 >5"),
    ] {
        for comparison in [Comparison::EXACT_TOKENS, REALS, ANY_CASE] {
            let table = difference(comparison, answer, output).unwrap();
            assert_eq!(expected_in_wrong_rows(&table), expected, "{table}");
            assert_eq!(marks(&table), rows, "{table}");
        }
    }
}

#[test]
fn every_missing_line_of_a_long_answer_is_counted() {
    for output in ["1 2", "1\n2"] {
        let table = difference(ANY_CASE, &"1 2\n".repeat(200_000), output).unwrap();
        assert_eq!(expected_in_wrong_rows(&table), ["1 2"; 12]);
        assert!(table.ends_with("not shown: 199987"), "{table}");
    }
}

#[test]
fn tokens_pass_within_a_tolerance_and_in_any_case() {
    // The answer, the output, and whether REALS, ANY_CASE and BOTH accept it.
    let cases = [
        ("0.333333 1000000", "0.3333334\n1000000.9", [true, false, true]),
        ("0 0", "1e-7 -0.000000", [true, false, true]),
        ("YES", "yes", [false, true, true]),
        ("NO 1", "No 1.0000001", [false, false, true]),
        ("0.333333", "0.33334", [false; 3]),
        ("0.5", "NaN", [false; 3]),
        ("1e308", "inf", [false; 3]),
        ("1 2", "1", [false; 3]),
    ];
    for (answer, output, accepted) in cases {
        let passes = |comparison| difference(comparison, answer, output).is_none();
        assert_eq!([REALS, ANY_CASE, BOTH].map(passes), accepted, "{output}");
    }
}

#[test]
fn a_hint_names_the_keys_that_would_accept_the_output() {
    let cases = [
        ("0.333333", "0.3333334", Some("`tolerance = 1e-6`")),
        ("0.333333", "0.33334", Some("`tolerance = 1e-5`")),
        ("0.5", "0.50000005", Some("`tolerance = 1e-7`")),
        ("YES", "yes", Some("`ignore_case = true`")),
        ("NO 1", "No 1.0000001", Some("`tolerance = 1e-7` and `ignore_case = true`")),
        ("1000000000", "1000000001", None),
        ("1 2", "1\n2", Some("`tokens = true`")),
        ("0.5", "NaN", None),
        ("1 2", "1", None),
    ];
    for (answer, output, keys) in cases {
        let hint = Lines.hint(answer.as_bytes(), output.as_bytes());
        assert_eq!(hint.as_ref().and_then(|hint| hint.split(" in ").next()), keys, "{output}");
    }
}

#[test]
fn a_tolerance_that_is_too_small_gets_the_same_hint_as_none() {
    for comparison in [Lines, REALS] {
        let hint = comparison.hint(b"-0.41421", b"-0.414213570").unwrap();
        assert!(hint.contains("`tolerance = 1e-5`"), "{hint}");
    }
}

#[test]
fn a_tolerance_of_zero_is_exact() {
    let exact = Tokens { tolerance: Some(0.0), ignore_case: false };
    assert_eq!(difference(exact, "1.50 100 0 -7", "15e-1 1E2 -0.0 -07."), None);
    for output in ["1000000000000000900", "1.0000000000000009e18", "-1000000000000000001"] {
        assert!(difference(exact, "1000000000000000001", output).is_some(), "{output}");
    }
}

#[test]
fn a_pass_that_needs_too_wide_a_tolerance_gets_a_warning() {
    let cases = [
        (
            1e-6,
            "1000000007",
            "1000000001",
            Some("1000000001 was accepted for the answer 1000000007: the tolerance is relative"),
        ),
        (1e-6, "NaN", "NaN", Some("not a finite number")),
        (1e6, "700.25", "5.5", Some("did you mean 1e-6?")),
        (1e6, "5.5", "5.50", None),
        (1e-6, "0.3333333 7 0 Nancy", "0.33333334 7.0000001 -0 Nancy", None),
    ];
    for (tolerance, answer, output, words) in cases {
        let comparison = Tokens { tolerance: Some(tolerance), ignore_case: false };
        assert_eq!(difference(comparison, answer, output), None);
        let warning =
            comparison.warning(answer.as_bytes(), output.as_bytes()).map(|warning| warning.text);
        assert_eq!(warning.is_some(), words.is_some(), "{warning:?}");
        assert!(warning.unwrap_or_default().contains(words.unwrap_or("")), "{output}");
    }
}

#[test]
fn a_serious_warning_wins_over_an_earlier_minor_one() {
    let severity =
        |output: &str| REALS.warning(b"inf 1000000007", output.as_bytes()).unwrap().severity;
    assert_eq!(["inf 1000000007", "inf 1000000001"].map(severity), [Minor, Serious]);
}
