use std::ops::Range;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::Case;

type Board = [usize; 81];

fn drawn(board: &Board) -> String {
    let border = "+-+-+-+-+-+-+-+-+-+\n";
    let row = |row: &[usize]| format!("|{}|\n{border}", row.iter().join("|"));
    border.to_owned() + &board.chunks(9).map(row).join("")
}

fn conflict(board: &Board, cell: usize, digit: usize) -> Option<&'static str> {
    let shares = |group: fn(usize) -> usize| {
        (0..81).any(|other| board[other] == digit && group(other) == group(cell))
    };
    let groups = [
        (shares(|i| i / 9), "Error:row!"),
        (shares(|i| i % 9), "Error:column!"),
        (shares(|i| i / 27 * 3 + i % 9 / 3), "Error:square!"),
    ];
    groups.iter().find(|group| group.0).map(|group| group.1)
}

fn merged(first: &Board, second: &Board) -> (Board, String) {
    let (mut board, mut from_first, mut from_second) = ([0; 81], 0, 0);
    for cell in 0..81 {
        if first[cell] != 0 && conflict(&board, cell, first[cell]).is_none() {
            board[cell] = first[cell];
            from_first += 1;
        } else if second[cell] != 0 && conflict(&board, cell, second[cell]).is_none() {
            board[cell] = second[cell];
            from_second += 1;
        }
    }
    (board, format!("{from_first} {from_second}"))
}

/// Writes the operations out and follows the statement word for word.
fn simulate(start: Board, script: Vec<(usize, usize, usize, usize, usize)>) -> Case {
    let mut input = format!("{}{}\n", drawn(&start), script.len());
    let (mut answer, mut states) = (String::new(), vec![start]);
    for (kind, cell, digit, i, j) in script {
        let mut board = *states.last().unwrap();
        let at = format!("{} {}", cell / 9 + 1, cell % 9 + 1);
        let (i, j) = (i % states.len(), j % states.len());
        input += &match kind {
            0..=2 => format!("Insert {at} {digit}\n"),
            3 => format!("Delete {at}\n"),
            4 => format!("Query {at}\n"),
            5 => format!("Merge {i} {j}\n"),
            _ => "Print\n".into(),
        };
        answer += &match (kind, board[cell]) {
            (0..=2, 0) => conflict(&board, cell, digit).map_or_else(
                || {
                    board[cell] = digit;
                    "OK!".into()
                },
                String::from,
            ),
            (3, 1..) => {
                board[cell] = 0;
                "OK!".into()
            }
            (4, 0) => {
                let fit = (1..=9).filter(|&d| conflict(&board, cell, d).is_none());
                [fit.clone().count()].into_iter().chain(fit).join("\n")
            }
            (0..=4, _) => "Error!".into(),
            (5, _) => {
                let counts;
                (board, counts) = merged(&states[i], &states[j]);
                counts
            }
            _ => drawn(&board).trim_end().into(),
        };
        answer += "\n";
        states.push(board);
    }
    let answer = Some(answer);
    Case { input, answer }
}

/// Starting boards may hold conflicts. Half of the operations crowd into the first row.
pub fn script(steps: Range<usize>) -> impl Strategy<Value = Case> {
    let cell = || prop_oneof![0..9usize, 0..81usize];
    let operation = (0..7usize, cell(), 1..=9usize, 0..steps.end, 0..steps.end);
    (vec((cell(), 1..=9usize), 0..70), vec(operation, steps)).prop_map(|(digits, script)| {
        let mut start = [0; 81];
        for (cell, digit) in digits {
            start[cell] = digit;
        }
        simulate(start, script)
    })
}
