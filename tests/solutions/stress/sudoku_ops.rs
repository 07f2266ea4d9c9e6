use fastrand::Rng;
use itertools::Itertools;

use super::Case;

type Board = [usize; 81];

fn drawn(board: &Board) -> String {
    let border = "+-+-+-+-+-+-+-+-+-+\n";
    let row = |row: &[usize]| format!("|{}|\n{border}", row.iter().join("|"));
    border.to_owned() + &board.chunks(9).map(row).join("")
}

fn conflict(board: &Board, cell: usize, digit: usize) -> Option<&'static str> {
    let (row, column) = (cell / 9, cell % 9);
    let corner = row / 3 * 27 + column / 3 * 3;
    if board[row * 9..][..9].contains(&digit) {
        Some("Error:row!")
    } else if (0..9).any(|i| board[i * 9 + column] == digit) {
        Some("Error:column!")
    } else if (0..9).any(|i| board[corner + i / 3 * 9 + i % 3] == digit) {
        Some("Error:square!")
    } else {
        None
    }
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

/// Half of the cells crowd into the first row.
fn any_cell(rng: &mut Rng) -> usize {
    if rng.bool() { rng.usize(0..9) } else { rng.usize(0..81) }
}

/// Random operations on a board that may hold conflicts, by the statement word for word.
pub fn script(rng: &mut Rng, steps: usize) -> Case {
    let mut start = [0; 81];
    for _ in 0..rng.usize(0..70) {
        start[any_cell(rng)] = rng.usize(1..=9);
    }
    let mut input = format!("{}{steps}\n", drawn(&start));
    let (mut answer, mut states) = (String::new(), vec![start]);
    for _ in 0..steps {
        let mut board = *states.last().unwrap();
        let kind = rng.usize(0..7);
        let (cell, digit) = (any_cell(rng), rng.usize(1..=9));
        let at = format!("{} {}", cell / 9 + 1, cell % 9 + 1);
        let (i, j) = (rng.usize(0..states.len()), rng.usize(0..states.len()));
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
