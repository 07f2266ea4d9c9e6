//! A problem in the JSON of the Competitive Companion browser extension.

use std::io::Read;
use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::samples::Settings;
use crate::size::Bytes;

const MAX_SIZE: Bytes = Bytes(16_000_000);

#[derive(Default)]
pub struct Problem {
    pub settings: Settings,
    pub samples: Vec<Sample>,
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

impl Problem {
    pub fn read(source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(MAX_SIZE.0 + 1).read_to_end(&mut bytes)?;
        check_size(Bytes(bytes.len() as u64))?;
        let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
        let json: Json = serde_json::from_slice(bytes).context("malformed JSON for a problem")?;
        ensure!(
            json.interactive != Some(true),
            "the problem is interactive, and samples cannot test that"
        );
        for (stream, standard) in [(&json.input, "stdin"), (&json.output, "stdout")] {
            ensure!(
                stream
                    .as_ref()
                    .is_none_or(|stream| stream.r#type == standard),
                "the problem uses a file in place of {standard}, and file I/O is not supported"
            );
        }

        // Where a page gives no limit, the extension sends nothing, null or 0.
        let limit = |limit: Option<f64>| NonZeroU32::new(limit?.ceil() as u32);
        let given = |text: String| (!text.trim().is_empty()).then_some(text);
        let defaults = Settings::default();
        let settings = Settings {
            title: given(json.name),
            url: json.url.and_then(given),
            time_limit_ms: limit(json.time_limit).unwrap_or(defaults.time_limit_ms),
            memory_limit_mib: limit(json.memory_limit).unwrap_or(defaults.memory_limit_mib),
            ..defaults
        };
        let with_lf = |Sample { input, output }: Sample| Sample {
            input: input.replace("\r\n", "\n"),
            output: output.replace("\r\n", "\n"),
        };
        let samples = json.tests.into_iter().map(with_lf).collect();
        Ok(Self { settings, samples })
    }
}

pub fn check_size(size: Bytes) -> Result<()> {
    ensure!(size <= MAX_SIZE, "the JSON is over {} MB", MAX_SIZE.in_mb());
    Ok(())
}
