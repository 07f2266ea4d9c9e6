//! Input as people save it, and input that must be refused.

use itertools::Itertools;

use crate::common::{DEFAULT, PROBLEMS, run, sample};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let text = format!("\u{FEFF}{text}");
    text.encode_utf16().flat_map(unit).collect()
}

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let ends = ["\r\n", "\n", "\r"].iter().cycle();
    let full_width = |c: char| match c {
        '0'..='9' => char::from_u32(c as u32 + 0xFEE0).unwrap(),
        _ => c,
    };
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.lines().zip(ends).flat_map(|(a, b)| [a, b]).collect(),
        text.trim_end().into(),
        format!("{text}\x1A"),
        format!("{}\x1A", text.trim_end()),
        text.replace('\n', "\n\n \t\n"),
        text.replace('\n', "  \n\t  ").replace(' ', " \t "),
        format!("\u{FEFF}{text}"),
        text.replace(' ', "\u{A0}"),
        text.replace(' ', "\u{3000}").chars().map(full_width).join(""),
        text.replace(' ', ", ").replace('\n', ",,\n,,,\n"),
        text.replace(' ', ";"),
        text.replace(' ', " \u{200B}"),
        format!("{text}~~~\n"),
        format!("{}{text}", "\n".repeat(20_000)),
        text.replace(' ', "，"),
        text.to_lowercase(),
        text.to_uppercase(),
    ];
    let mut forms = texts.map(String::into_bytes).to_vec();
    let crlf = text.replace('\n', "\r\n");
    forms.extend([u16::to_le_bytes, u16::to_be_bytes].map(|unit| utf16(&crlf, unit)));
    forms
}

#[test]
fn titles_are_named_in_one_note_and_change_no_answer() {
    for problem in PROBLEMS {
        let (input, answer) = sample(problem);
        let titled = |titles: &str| format!("{titles}\n{input}").into_bytes();
        let forms = [
            (
                format!("Sample 2\n\n输入\n```text\n{input}```\n").into(),
                r#"line 1: "Sample 2", line 3: "输入", line 4: "```text""#,
            ),
            (titled(&"Title\n".repeat(10)), r#"line 10: "Title""#),
            (
                titled("2025 January Silver\n=====\n1. Sample\n-----\n2、样例"),
                r#"line 5: "2、样例""#,
            ),
            (utf16(&format!("样例 😀\r\n{input}"), u16::to_be_bytes), r#"line 1: "样例 😀""#),
            ([b"\xCA\xE4\xC8\xEB\x1B\n", input.as_bytes()].concat(), r#"\u{1b}""#),
        ];
        for ((form, named), binary) in forms.iter().cartesian_product([problem, DEFAULT]) {
            let run = run(binary, form);
            assert_eq!((run.answer(), run.stderr.lines().count()), (&*answer, 1), "{run:?}");
            assert!(run.stderr.starts_with("note: line 1: "), "{run:?}");
            assert!(run.stderr.ends_with(&format!("{named}: skipped as a title\n")), "{run:?}");
        }
    }
}

#[test]
fn every_saved_form_gives_the_clean_answer() {
    for problem in PROBLEMS {
        let (input, answer) = sample(problem);
        for (form, binary) in saved_forms(&input).iter().cartesian_product([problem, DEFAULT]) {
            let run = run(binary, form);
            let shown = form.escape_ascii();
            assert_eq!((run.answer(), &*run.stderr), (&*answer, ""), "{shown}");
        }
    }
}

#[test]
fn utf16_without_a_bom_is_named() {
    for problem in PROBLEMS {
        for (title, unit) in
            ["", "输入\n"].iter().cartesian_product([u16::to_le_bytes, u16::to_be_bytes])
        {
            let input = utf16(&format!("{title}{}", sample(problem).0), unit);
            for binary in [problem, DEFAULT] {
                assert!(run(binary, &input[2..]).refusal().contains("UTF-16 without a BOM"));
            }
        }
    }
}

#[test]
fn hexadecimal_digits_may_be_grouped() {
    for input in ["2\n01 23\n23 01\n10 32\n32 10", "2\n0 1 2 3\n2301\n1032\n3210"] {
        assert_eq!(run(DEFAULT, input).answer(), "0\n");
    }
    // The first row could also be a table's.
    let grouped = run(DEFAULT, "2\n02 03\n13 12\n10 32\n32 10");
    let plain = run("rotated-blocks", "2\n0203\n1312\n1032\n3210");
    assert_eq!(grouped.answer(), plain.answer());
}

#[test]
fn surplus_lines_get_one_warning_and_change_nothing() {
    let long = vec![b'x'; 2 << 20];
    for problem in PROBLEMS {
        let (input, answer) = sample(problem);
        let warning = format!("warning: line {}: ", input.lines().count() + 2);
        for surplus in [&b"\nPrint\nPrint\n"[..], b"\n\xFF\0", b"```\nmore"] {
            let run = run(problem, [input.as_bytes(), surplus].concat());
            assert_eq!((run.answer(), run.stderr.lines().count()), (&*answer, 1));
            assert!(run.stderr.starts_with(&warning), "{run:?}");
        }
        let run = run(problem, [input.as_bytes(), &long].concat());
        assert_eq!((run.answer(), run.stderr.lines().count()), (&*answer, 1));
    }
}

#[test]
fn input_cut_after_any_line_is_refused() {
    for problem in PROBLEMS {
        let (input, _) = sample(problem);
        for kept in 0..input.lines().count() {
            let cut: String = input.split_inclusive('\n').take(kept).collect();
            let run = run(problem, cut);
            assert!(run.refusal().starts_with(&format!("line {}: ", kept + 1)));
            assert!(run.refusal().ends_with("found the end of the input"));
        }
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let tables = [
        ("0", r#"line 1: expected N from 1 to 4000, found "0""#),
        ("4001", r#"line 1: expected N from 1 to 4000, found "4001""#),
        ("-1\n1\n2", r#"line 1: expected N from 1 to 4000, found "-1""#),
        ("1,000", r#"line 1: expected the end of the line, found "000""#),
        ("2\n2 3 4\n3", "line 2: expected a row of length 2, found a longer one"),
        ("1\n65538", r#"line 2: expected a value from 2 to 2, found "65538""#),
        ("1\n10002", r#"line 2: expected a value from 2 to 2, found "10002""#),
        ("1\n2.0", r#"line 2: expected a value from 2 to 2, found "2.0""#),
        (" \r\n\r1\n\r\n1", r#"line 5: expected a value from 2 to 2, found "1""#),
        ("2\n2 3\n3 2", "no swaps of an addition table can produce this table"),
    ];
    for (input, message) in tables {
        assert_eq!(run("table-recovery", input).refusal(), message);
    }

    assert!(run("rotated-blocks", "1\n0").refusal().contains("n from 2 to 4"));

    let (sudoku, _) = sample("sudoku-ops");
    let edits = [
        ("\n9\n", "\n1000001\n", r#"line 20: expected T from 0 to 1000000, found "1000001""#),
        ("7 1 2", "7 1 0", r#"line 21: expected a digit from 1 to 9, found "0""#),
        ("7 1 2", "7 1 258", r#"line 21: expected a digit from 1 to 9, found "258""#),
        ("Print", "Print 1", r#"line 29: expected the end of the line, found "1""#),
        (
            "|5|",
            "|55|",
            r#"line 12: expected nine digits with | around each, found "|55|7|0|0|0|0|0|0|0|""#,
        ),
        (
            "|\n",
            "||\n",
            r#"line 2: expected nine digits with | around each, found "|0|0|0|0|0|0|0|0|0||""#,
        ),
        (
            "+\n",
            "++\n",
            r#"line 1: expected the border +-+-+-+-+-+-+-+-+-+, found "+-+-+-+-+-+-+-+-+-++""#,
        ),
        (
            "+-+",
            "+",
            r#"line 1: expected the border +-+-+-+-+-+-+-+-+-+, found "+-+-+-+-+-+-+-+-+""#,
        ),
    ];
    for (from, to, message) in edits {
        assert_eq!(run("sudoku-ops", sudoku.replacen(from, to, 1)).refusal(), message);
    }
}

#[test]
fn a_label_counted_past_sixteen_bits_is_refused() {
    let cells = (0..257 * 257).map(|cell| if cell <= 1 << 16 { 2 } else { 3 });
    let rows = cells.chunks(257).into_iter().map(|mut row| row.join(" ")).join("\n");
    let run = run("table-recovery", format!("257\n{rows}"));
    assert!(run.refusal().starts_with("no swaps"));
}

#[test]
fn a_foreign_symbol_gives_minus_one_and_a_note() {
    let run = run("rotated-blocks", "2\n\n0123\n23O1\n1032\n3210\n");
    assert_eq!(run.answer(), "-1\n");
    let note = "note: line 4: \"O\" is not a symbol from 0 to 3, so the answer is -1\n";
    assert_eq!(run.stderr, note);
}

#[test]
fn the_default_binary_names_the_line_and_the_commands_when_it_cannot_tell() {
    let inputs = [
        ("", 1, "the end of the input"),
        ("\nS#G\n", 3, "the end of the input (line 2: \"S#G\": skipped as a title)"),
        ("\n3 4\n1 2 3\n", 2, "\"3 4\" (cannot tell"),
        ("3\n", 1, "\"3\""),
        ("2\n02 03\n03 04\n", 2, "\"02 03\""),
        ("3\n006 002 006\n2 3 6\n", 2, "\"006 002 006\""),
    ];
    for (input, line, found) in inputs {
        let run = run(DEFAULT, input);
        assert!(run.refusal().starts_with(&format!("line {line}: ")), "{run:?}");
        assert!(run.refusal().contains(&format!("found {found}")), "{run:?}");
        for problem in PROBLEMS.iter().chain(&["NAME"]) {
            assert!(run.refusal().contains(&format!("cargo run --bin {problem}")));
        }
    }
}

#[test]
fn the_default_binary_says_what_it_took_bad_input_for() {
    let inputs = [
        ("|1|2|\n", "sudoku-ops"),
        ("2\n012\n", "rotated-blocks"),
        ("3\n0 1 2 3 4 5 6 7\n", "rotated-blocks"),
        ("3\n2 3\n", "table-recovery"),
        ("2\n2 30\n", "table-recovery"),
        ("5000\n", "table-recovery"),
        ("+5\n", "table-recovery"),
        ("3\n234\n", "table-recovery"),
        ("3\n2345\n", "rotated-blocks"),
        ("3\n23 4567\n", "table-recovery"),
        ("3\n234 4567\n", "rotated-blocks"),
        ("3\n234 456 78\n", "table-recovery"),
        ("2\n02 05\n02 03\n", "rotated-blocks"),
        ("3\n006 006 006\n1 2 3\n", "rotated-blocks"),
    ];
    for (input, problem) in inputs {
        let run = run(DEFAULT, input);
        let remark = format!("(read as input for {problem})");
        assert!(run.refusal().ends_with(&remark), "{run:?}");
        assert!(run.refusal().contains("`cargo run --bin NAME`"), "{run:?}");
    }
}
