//! Problems in the JSON of the Competitive Companion browser extension.

use std::fmt::{self, Display};
use std::io::Read;
use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;
use verdict::{Bytes, ProblemToml};

use super::address::{self, ProblemId};

const MAX_SIZE: Bytes = Bytes(16_000_000);
const MALFORMED: &str = "malformed JSON: expected a problem, in UTF-8 or in UTF-16 with a BOM";

/// One problem as it was received. A problem that is refused still counts as part of its batch.
pub struct Payload {
    pub title: String,
    pub batch: Batch,
    pub problem: Result<Problem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Default)]
pub struct Problem {
    pub title: Option<String>,
    pub url: Option<String>,
    time_limit_ms: Option<NonZeroU32>,
    memory_limit_mib: Option<NonZeroU32>,
    pub is_interactive: bool,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    pub time_ms: NonZeroU32,
    pub memory_mib: NonZeroU32,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Json {
    name: String,
    url: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Stream {
    r#type: String,
}

/// Reads one or more problems, either as consecutive objects or as an array.
pub fn read(source: impl Read) -> Result<Vec<Payload>> {
    let mut bytes = Vec::new();
    source.take(MAX_SIZE.0 + 1).read_to_end(&mut bytes)?;
    check_size(Bytes(bytes.len() as u64))?;
    let text = verdict::decode(bytes);
    let values =
        serde_json::Deserializer::from_slice(&text).into_iter().map_ok(|value| match value {
            Value::Array(values) => values,
            value => vec![value],
        });
    let payloads = values.flatten_ok().map_ok(|value| Payload {
        title: value["name"].as_str().unwrap_or("").into(),
        batch: Batch::deserialize(&value["batch"]).unwrap_or_default(),
        problem: Problem::of(value),
    });
    let payloads: Vec<_> = payloads.try_collect().context(MALFORMED)?;
    ensure!(!payloads.is_empty(), MALFORMED);
    Ok(payloads)
}

pub fn check_size(size: Bytes) -> Result<()> {
    ensure!(size <= MAX_SIZE, "the JSON is over {} MB", MAX_SIZE.in_mb());
    Ok(())
}

impl Problem {
    fn of(value: Value) -> Result<Self> {
        let json = Json::deserialize(value).context("malformed JSON for a problem")?;
        for (stream, standard) in [(&json.input, "stdin"), (&json.output, "stdout")] {
            ensure!(
                stream.as_ref().is_none_or(|stream| stream.r#type == standard),
                "the problem uses a file instead of {standard}, and file I/O is not supported"
            );
        }
        // For a page without limits, Competitive Companion sends 1000 ms and 1024 MB. In JSON from
        // elsewhere, a missing limit may be nothing, null or 0.
        let limit = |limit: Option<f64>| NonZeroU32::new(limit?.ceil() as u32);
        let given = |text: String| (!text.trim().is_empty()).then_some(text);
        let with_lf = |Sample { input, output }: Sample| Sample {
            input: input.replace("\r\n", "\n"),
            output: output.replace("\r\n", "\n"),
        };
        Ok(Self {
            url: json.url.and_then(given).map(|url| address::problem_url(url, &json.name)),
            title: given(json.name),
            time_limit_ms: limit(json.time_limit),
            memory_limit_mib: limit(json.memory_limit),
            is_interactive: json.interactive == Some(true),
            samples: json.tests.into_iter().map(with_lf).collect(),
        })
    }

    pub fn id(&self) -> Option<ProblemId> {
        ProblemId::of(self.url.as_ref()?)
    }

    /// The limits on the problem's page. `known` fills in those that the page does not have.
    pub fn limits_or(&self, known: Limits) -> Limits {
        Limits {
            time_ms: self.time_limit_ms.unwrap_or(known.time_ms),
            memory_mib: self.memory_limit_mib.unwrap_or(known.memory_mib),
        }
    }

    pub fn keys(&self) -> ProblemToml {
        let Limits { time_ms, memory_mib } = self.limits_or(Limits::DEFAULT);
        ProblemToml {
            title: self.title.clone(),
            url: self.url.clone(),
            judge: self.id().map(|id| id.site),
            time_limit_ms: Some(time_ms),
            memory_limit_mib: Some(memory_mib),
            ..ProblemToml::default()
        }
    }
}

impl Limits {
    pub const DEFAULT: Self =
        Self { time_ms: ProblemToml::TIME_LIMIT_MS, memory_mib: ProblemToml::MEMORY_LIMIT_MIB };
}

impl Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ms, {} MiB", self.time_ms, self.memory_mib)
    }
}
