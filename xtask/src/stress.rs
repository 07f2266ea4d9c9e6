//! `cargo xtask stress`: runs a solution on generated inputs until one fails.

mod helpers;
mod round;

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail, ensure};
use fs_err as fs;
use verdict::runner::{ExitReason, Runner, as_input};
use verdict::{
    Case, Check, Excerpt, Grader, Helper, Project, Report, display_path, hash, progress,
};

use crate::options::Options;
use crate::output::Stream;
use crate::pipeline::{Pipeline, Target};
use crate::{choose, output, templates};
use round::Round;

const ROUNDS: u64 = 1000;

/// How long the search for a shorter input continues after the first failure.
const SHRINKING: Duration = Duration::from_secs(1);

/// Search for a failing input, using samples/NAME/generator.* and brute.*
#[derive(clap::Args)]
pub struct Arguments {
    /// The solution: its name, the end of its name, or its path [default: the last one saved]
    name: Option<String>,
    /// How many seeds to try [default: 1000]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroU64>,
    /// The first seed; each round uses the next number
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    options: Options,
}

struct StressTest<'a> {
    runner: &'a Runner,
    grader: Grader<'a>,
    program: PathBuf,
    generator: Helper,
    brute: Option<Helper>,
    /// The scratch files of the current round.
    case: Case,
    /// A hash of each input so far.
    seen: HashSet<u64>,
    /// The current round, once its input has been generated.
    current: Option<Round>,
    /// The shortest input that the solution has failed on.
    shortest: Option<(Round, Report)>,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let solution = choose::solution(project, arguments.name.as_deref())?;
    let pipeline = Pipeline::new(project, solution, &arguments.options)?;
    let Pipeline { solution, settings, compiler, runner, .. } = &pipeline;
    let (generator, brute) = helpers::find(project, &solution.folder, &settings.check)?;
    templates::create_missing_checker(project, &settings.check)?;
    let program = match pipeline.build(Target::Linked)? {
        Ok(program) => program,
        Err(finding) => return output::failed_build(&finding, Stream::Stdout),
    };
    // A checker gets an empty answer where there is no brute force.
    let has_answer = brute.is_some() || matches!(settings.check, Check::Checker(_));
    let case = Case {
        name: "a generated input".into(),
        input: runner.scratch().join("stress.in"),
        answers: has_answer
            .then(|| runner.scratch().join("stress.out"))
            .into_iter()
            .collect::<Vec<_>>(),
    };
    for file in case.answers.iter().chain([&runner.scratch().join("nothing")]) {
        fs::write(file, "")?;
    }
    let build = |source: &Path| Helper::build(source, compiler);
    let mut test = StressTest {
        generator: build(&generator)?,
        brute: brute.as_deref().map(build).transpose()?,
        runner,
        grader: pipeline.grader()?,
        program,
        case,
        seen: HashSet::new(),
        current: None,
        shortest: None,
    };

    let outcome = test.run(arguments).or_else(|error| test.keep_input(error, &solution.folder));
    if let Some((round, report)) = &test.shortest {
        let input = round.save(&solution.folder)?;
        output::row(&format!("seed {}", round.seed), report, false)?;
        output::stdout_line(format!(
            "Saved as {}, which `cargo xtask judge {}` now runs.",
            display_path(&input),
            solution.name
        ))?;
        if let Err(error) = outcome {
            output::warning(format!("the search for a shorter input ended early: {error:#}"));
        }
        return Ok(ExitCode::FAILURE);
    }
    let (rounds, distinct) = (outcome?, test.seen.len());
    output::stdout_line(format!(
        "No failure in {rounds} rounds, with {distinct} distinct inputs (local run)."
    ))?;
    if distinct == 1 && rounds > 1 {
        output::warning(format!("{} seems to ignore its seed", display_path(&generator)));
    }
    output::warn_if_not_compared(settings)?;
    Ok(ExitCode::SUCCESS)
}

impl StressTest<'_> {
    /// Returns the number of rounds. The search for a shorter input may exceed the default number
    /// of rounds, but not `--rounds`.
    fn run(&mut self, arguments: &Arguments) -> Result<u64> {
        let rounds = arguments.rounds.map_or(ROUNDS, NonZeroU64::get);
        let activity = progress::start("running the solution on generated inputs");
        let mut done = 0;
        let mut deadline = None;
        let goes_on = |done: u64, deadline: Option<Instant>| match deadline {
            Some(end) => Instant::now() < end && (done < rounds || arguments.rounds.is_none()),
            None => done < rounds,
        };
        while goes_on(done, deadline) {
            let seed = arguments.seed.wrapping_add(done);
            done += 1;
            activity.set_counter(format!("(round {done} of {rounds})"));
            self.round(seed).with_context(|| format!("seed {seed}"))?;
            if self.shortest.is_some() {
                deadline.get_or_insert(Instant::now() + SHRINKING);
            }
        }
        Ok(done)
    }

    fn round(&mut self, seed: u64) -> Result<()> {
        let Self { runner, ref case, .. } = *self;
        let nothing = runner.scratch().join("nothing");
        let run = |helper: &Helper, argument: Option<String>, input: &Path, output: &Path| {
            let run = runner.run(helper.process(argument), input, output)?;
            ensure!(run.exit_reason == ExitReason::SUCCESS, helper.failure(&run));
            Ok(())
        };
        run(&self.generator, Some(seed.to_string()), &nothing, &case.input)?;
        let written = fs::read(&case.input)?;
        let input = as_input(&written).into_owned();
        if input != written {
            fs::write(&case.input, &input)?;
        }
        self.seen.insert(hash(&input));
        if self.shortest.as_ref().is_some_and(|(round, _)| round.input.len() <= input.len()) {
            return Ok(());
        }
        let round = self.current.insert(Round { seed, input, answer: None });
        if let Some((brute, answer)) = self.brute.as_ref().zip(case.answers.first()) {
            run(brute, None, &case.input, answer)?;
        }
        round.answer = case.answer()?;
        let report = self.grader.run_case(&self.program, case)?;
        if let Some(round) = self.current.take().filter(|_| !report.verdict.is_pass()) {
            self.shortest = Some((round, report));
        }
        Ok(())
    }

    /// Saves the input on which a helper failed, and adds it to the helper's error.
    fn keep_input(&self, error: Error, folder: &Path) -> Result<u64> {
        let Some(round) = &self.current else { return Err(error) };
        let saved = round.save(folder)?;
        let message =
            format!("{error:#}").replace(&display_path(&self.case.input), &display_path(&saved));
        let shows_input = message.contains("\ninput:");
        let input = if shows_input { String::new() } else { Excerpt::of(&saved)?.brief("input") };
        bail!("{message}{input}\nThe input is saved as {}.", display_path(&saved))
    }
}
