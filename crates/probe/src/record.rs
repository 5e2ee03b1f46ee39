//! The lines of a run's file. This format is public: a field's name and meaning never change.

use std::time::{Instant, SystemTime};

use serde::Serialize;
use sha2::{Digest, Sha256};
use tokenglass_model::{Evidence, Metric, Metrics, Outcome, TurnId, assemble};
use url::Url;

use crate::{Plan, Round, milliseconds};

const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Cold,
    Warm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Probe {
    Api,
    Page,
    Voice,
}

/// What is sent in each round. Only its digest and length are recorded.
#[derive(Debug, Clone)]
pub enum Input {
    Text(String),
    Audio(Vec<u8>),
}

/// What a run measures.
#[derive(Debug, Clone)]
pub struct Subject {
    pub probe: Probe,
    /// Recorded without its user, password, query values and fragment.
    pub url: Url,
    pub model: Option<String>,
    pub input: Input,
    pub environment: Environment,
}

/// The default describes this machine.
#[derive(Debug, Clone, Serialize)]
pub struct Environment {
    pub tokenglass: &'static str,
    pub os: &'static str,
    pub arch: &'static str,
    pub cores: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_throttle: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<String>,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            tokenglass: env!("CARGO_PKG_VERSION"),
            os: std::env::consts::OS,
            arch: std::env::consts::ARCH,
            cores: std::thread::available_parallelism().ok().map(usize::from),
            browser: None,
            cpu_throttle: None,
            network: None,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "run")]
pub(crate) struct RunLine {
    version: u32,
    probe: Probe,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    started_at: String,
    rounds: u32,
    interval_ms: u128,
    timeout_ms: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    concurrency: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rate: Option<f64>,
    input: InputFacts,
    environment: Environment,
}

#[derive(Serialize)]
struct InputFacts {
    digest: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    chars: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<usize>,
}

impl RunLine {
    pub fn new(subject: Subject, plan: &Plan, started_at: SystemTime) -> anyhow::Result<Self> {
        let (digest, chars, bytes) = match &subject.input {
            Input::Text(text) => (Sha256::digest(text), Some(text.chars().count()), None),
            Input::Audio(file) => (Sha256::digest(file), None, Some(file.len())),
        };
        Ok(Self {
            version: VERSION,
            probe: subject.probe,
            url: without_secrets(subject.url),
            model: subject.model,
            started_at: format!("{:.3}", jiff::Timestamp::try_from(started_at)?),
            rounds: plan.total(),
            interval_ms: plan
                .rate
                .map_or(plan.interval.as_millis(), |rate| (1000.0 / rate).round() as u128),
            timeout_ms: plan.timeout.as_millis(),
            concurrency: plan.concurrency,
            rate: plan.rate,
            input: InputFacts {
                digest: digest.iter().take(8).map(|byte| format!("{byte:02x}")).collect(),
                chars,
                bytes,
            },
            environment: subject.environment,
        })
    }
}

fn without_secrets(mut url: Url) -> String {
    // These fail only for a URL that can have neither.
    let _ = (url.set_username(""), url.set_password(None));
    url.set_fragment(None);
    // A part with no `=` is all value.
    let parts = url.query().unwrap_or_default().split('&');
    let names: Vec<_> =
        parts.filter_map(|part| Some(format!("{}=", part.split_once('=')?.0))).collect();
    url.set_query(Some(names.join("&").as_str()).filter(|query| !query.is_empty()));
    url.into()
}

#[derive(Debug, Serialize)]
pub(crate) struct RoundLine {
    seq: u32,
    /// Also the id of the turn that a collector is sent.
    input_id: TurnId,
    kind: Kind,
    t_submit: f64,
    t_callback: Option<f64>,
    t_visible: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    t_audible: Option<f64>,
    ok: bool,
    err: Option<String>,
    resp_len: Option<u64>,
    metrics: Metrics,
    #[serde(skip_serializing_if = "Option::is_none")]
    lag_ms: Option<f64>,
}

impl RoundLine {
    pub fn new(seq: u32, round: &Round, probe: Probe, began: Instant) -> Self {
        let turn = assemble([&Evidence::Client(round.report.clone())]).pop();
        let mut metrics = turn.map(|detail| detail.turn.metrics).unwrap_or_default();
        if probe == Probe::Api {
            // No key was pressed.
            metrics.remove(&Metric::PhaseInput);
        }
        let t_submit = milliseconds(round.submitted.saturating_duration_since(began));
        let at =
            |metric| metrics.get(&metric).map(|ms| ((t_submit + ms) * 1000.0).round() / 1000.0);
        let (t_callback, t_audible) = (at(Metric::TtftCallback), at(Metric::E2eFirstAudio));
        let t_visible = at(Metric::TtftVisible).or(at(Metric::E2eFirstText));
        let first = if probe == Probe::Voice { t_audible.or(t_visible) } else { t_callback };
        let err = round.err.clone().or_else(|| match round.report.outcome {
            Outcome::Ok => first.is_none().then(|| "the first output was not timed".into()),
            failure => Some(failure.name().into()),
        });
        Self {
            seq,
            input_id: round.report.id,
            kind: round.kind,
            t_submit,
            t_callback,
            t_visible,
            t_audible,
            ok: err.is_none(),
            err,
            resp_len: metrics.get(&Metric::ReplyChars).map(|&chars| chars as u64),
            metrics,
            lag_ms: round.lag.map(milliseconds),
        }
    }

    pub fn err(&self) -> Option<&str> {
        self.err.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_recorded_without_what_could_be_a_secret() {
        for (url, recorded) in [
            (
                "https://me:pw@a.example/v1?key=secret&alt=sse#secret",
                "https://a.example/v1?key=&alt=",
            ),
            ("http://a.example:81/chat?secret", "http://a.example:81/chat"),
        ] {
            assert_eq!(without_secrets(url.parse().unwrap()), recorded);
        }
    }
}
