//! One run of the probe, as read from its file.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};
use tokenglass_analysis::Failures;
use tokenglass_model::{Metric, Metrics};

/// So many problems are spelled out for a person. JSON has them all.
const PROBLEMS_SHOWN: usize = 10;

#[derive(Debug, Serialize)]
pub struct Run {
    pub(crate) file: String,
    /// A hand-made file has none.
    #[serde(rename = "run")]
    pub(crate) header: Option<Header>,
    #[serde(skip)]
    pub(crate) rounds: Vec<Round>,
    pub(crate) failed_checks: Vec<Problem>,
    pub(crate) warnings: Vec<String>,
}

/// The first line of a file.
#[derive(Debug, Serialize)]
pub struct Header {
    #[serde(skip)]
    pub probe: String,
    #[serde(skip)]
    pub rounds: i64,
    /// The whole line.
    #[serde(flatten)]
    pub settings: Map<String, Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Cold,
    Warm,
}

#[derive(Debug)]
pub struct Round {
    pub line: usize,
    pub seq: i64,
    pub input_id: Option<String>,
    pub kind: Kind,
    pub t_submit: Option<f64>,
    pub ok: bool,
    pub err: Option<String>,
    pub lag_ms: Option<f64>,
    /// Empty for a failed round, whose times are not those of a reply.
    pub metrics: Metrics,
}

/// A failed check.
#[derive(Debug, Serialize)]
pub struct Problem {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Run {
    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Round> {
        self.rounds.iter().filter(move |round| round.kind == kind)
    }

    /// The metrics of the rounds that succeeded.
    pub(crate) fn measured(&self, kind: Kind) -> Vec<&Metrics> {
        self.of_kind(kind).filter(|round| round.ok).map(|round| &round.metrics).collect()
    }

    pub(crate) fn failures(&self, kind: Kind) -> Failures {
        let failed = self.of_kind(kind).filter(|round| !round.ok).count();
        Failures { failed, of: self.of_kind(kind).count() }
    }

    pub(crate) fn has(&self, metric: Metric) -> bool {
        self.rounds.iter().any(|round| round.metrics.contains_key(&metric))
    }

    /// The wait that is nearest to what a person sees.
    pub(crate) fn lead(&self) -> Metric {
        let is_voice = self.header.as_ref().is_some_and(|header| header.probe == "voice");
        [Metric::TtftVisible, Metric::E2eFirstAudio, Metric::E2eFirstText]
            .into_iter()
            .find(|wait| self.has(*wait))
            .unwrap_or(if is_voice { Metric::E2eFirstAudio } else { Metric::TtftCallback })
    }

    pub(crate) fn problems_in_brief(&self) -> Vec<String> {
        let shown = self.failed_checks.iter().take(PROBLEMS_SHOWN).map(Problem::to_string);
        let more = self.failed_checks.len().saturating_sub(PROBLEMS_SHOWN);
        let rest = format!("{}: {more} more failed checks, which --json lists", self.file);
        shown.chain((more > 0).then_some(rest)).collect()
    }
}

impl Header {
    /// A setting as text, by a name such as `url` or `environment.os`.
    pub fn setting(&self, name: &str) -> Option<String> {
        let mut path = name.split('.');
        let top = self.settings.get(path.next()?)?;
        match path.try_fold(top, |value, key| value.get(key))? {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => number.as_f64().map(|number| number.to_string()),
            other => Some(other.to_string()),
        }
    }

    /// The names of the settings under `environment`.
    pub fn environment(&self) -> impl Iterator<Item = String> {
        let fields = self.settings.get("environment").and_then(Value::as_object);
        fields.into_iter().flat_map(Map::keys).map(|key| format!("environment.{key}"))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Cold { "cold" } else { "warm" })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}: {}", self.file, self.line, self.message)
    }
}
