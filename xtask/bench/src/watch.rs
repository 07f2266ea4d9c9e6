//! From a save to its verdict and to the clipboard, under `cargo xtask watch`.

use std::io::{self, BufRead, BufReader, Lines, PipeReader};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::targets::{self, Figures, Target};
use crate::workspace::{Workspace, run};

const ROUNDS: usize = 9;
/// Lets `watch` go idle, as it is when a contestant saves.
const PAUSE: Duration = Duration::from_millis(500);

type Output = Lines<BufReader<PipeReader>>;

/// `solution` must pass the cases in `samples/edited/`.
pub fn bench(workspace: &Workspace, solution: &str) -> Result<()> {
    let (output, writer) = io::pipe()?;
    let mut watch = (workspace.cargo("xtask watch --port 0 --copy"))
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let figures = time(workspace, solution, &mut BufReader::new(output).lines());
    watch.kill()?;
    watch.wait()?;
    let [release, verdict, clipboard] = &figures?;
    targets::print(&[
        Target::ratio(verdict, release).at_most(1.3),
        Target::ratio(clipboard, release).at_most(4.0),
    ]);
    Ok(())
}

fn time(workspace: &Workspace, solution: &str, output: &mut Output) -> Result<[Figures; 3]> {
    let (mut release, mut verdict, mut clipboard) = (Vec::new(), Vec::new(), Vec::new());
    line_with(output, "Watching")?;
    for round in 0..=ROUNDS {
        let note = |times: &mut Vec<_>, start: Instant| {
            times.extend((round > 0).then_some((start.elapsed(), None)));
        };
        let edited = format!("{solution}// save {round}\n");
        // As an example, which `watch` does not see.
        let mut cargo = workspace.cargo("run --release --example unwatched");
        let start = Instant::now();
        workspace.write("examples/unwatched.rs", &edited)?;
        run(cargo.stdin(workspace.input("samples/edited/1.in")?), 0)?;
        note(&mut release, start);

        let start = Instant::now();
        workspace.write("src/bin/edited.rs", &edited)?;
        line_with(output, "1 AC (local run")?;
        note(&mut verdict, start);
        line_with(output, "samples passed locally")?;
        // Either "Copied" or, where there is no clipboard, "Not copied".
        if line_with(output, "opied")?.starts_with("Copied") {
            note(&mut clipboard, start);
        }
        thread::sleep(PAUSE);
    }
    Ok([
        Figures::new("cargo run --release", release),
        Figures::new("save to verdict", verdict),
        Figures::new("save to clipboard", clipboard),
    ])
}

fn line_with(output: &mut Output, words: &str) -> Result<String> {
    let mut text = String::new();
    for line in output.map_while(Result::ok) {
        if line.contains(words) {
            return Ok(line);
        }
        text += &format!("\n{line}");
        // Every run that fails ends so.
        if line.starts_with("Not copied") {
            break;
        }
    }
    bail!("watch did not print {words:?}:{text}")
}
