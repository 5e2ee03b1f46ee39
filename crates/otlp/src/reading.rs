//! One span on its way to becoming evidence. Conventions fill it in through these methods, which
//! check each value. The first value that a fact gets is kept.

use tokenglass_model::{
    Basis, Dimension, DropReason, Dropped, FirstOutput, Metric, Outcome, Span, Stage,
};

use crate::attributes::Attributes;
use crate::dimensions::Labels;
use crate::wire;

/// SDKs take a span's start and end from a coarser clock than their own timers.
pub(crate) const ROUNDING_MS: f64 = 5.0;
const LONGEST_TOOL_NAME: usize = 64;

/// Milliseconds in a unit. An attribute's name decides its unit, never its size.
pub(crate) const MS: f64 = 1.0;
pub(crate) const SECONDS: f64 = 1000.0;

pub(crate) struct Reading<'a> {
    pub sent: &'a wire::Span,
    /// The name of the instrumentation scope.
    pub tracer: &'a [u8],
    pub attributes: Attributes<'a>,
    pub labels: Labels,
    pub span: Span,
    /// Whether its stage is beyond guessing, even if that is `Other`.
    pub is_settled: bool,
}

impl Reading<'_> {
    /// Gives the span a stage, unless it has one, and says whether it carries a model's reply.
    pub fn classify(&mut self, stage: Option<Stage>) -> bool {
        if let (Stage::Other, false, Some(stage)) = (self.span.stage, self.is_settled, stage) {
            self.span.stage = stage;
        }
        matches!(self.span.stage, Stage::Llm | Stage::Backend)
    }

    /// Gives the span a stage that no later convention changes.
    pub fn settle(&mut self, stage: Stage) {
        self.span.stage = stage;
        self.is_settled = true;
    }

    pub fn name_framework(&mut self, name: &str) {
        self.labels.dimensions.entry(Dimension::Framework).or_insert_with(|| name.into());
    }

    pub fn interrupted_if(&mut self, key: &str) {
        if self.attributes.is_true(key) {
            self.span.outcome = Outcome::Interrupted;
        }
    }

    pub fn has_error_status(&self) -> bool {
        self.sent.status.as_ref().is_some_and(|own| own.code == wire::STATUS_ERROR)
    }

    pub fn first_output(&mut self, key: &str, unit: f64, basis: Basis) {
        self.first_output_at(key, self.attributes.number(key).map(|value| value * unit), basis);
    }

    /// Takes the time of the earliest event that has one of `names`.
    pub fn first_output_event(&mut self, names: &[&str], basis: Basis) {
        let events = (self.sent.events.iter())
            .filter(|event| names.iter().any(|name| name.as_bytes() == event.name));
        let Some(ns) = events.filter_map(|event| event.time_unix_nano).min() else { return };
        // An SDK that runs out of room for events discards the oldest.
        if self.sent.dropped_events_count.unwrap_or(0) == 0 {
            self.first_output_at(names[0], Some(self.ms_until(ns.into())), basis);
        } else if self.span.first_output.is_none() {
            let message = "the sender dropped events, so the first may be gone; \
                           raise OTEL_SPAN_EVENT_COUNT_LIMIT";
            self.span.dropped.push(Dropped::new(names[0], DropReason::Ambiguous, message));
        }
    }

    pub fn first_output_at(&mut self, field: &str, ms: Option<f64>, basis: Basis) {
        if self.span.first_output.is_none() {
            self.span.first_output =
                self.within_span(field, ms).map(|ms| FirstOutput { ms, basis });
        }
    }

    pub fn ms_until(&self, unix_ns: i128) -> f64 {
        (unix_ns - i128::from(self.span.start_ns)) as f64 / 1e6
    }

    pub fn duration(&mut self, metric: Metric, key: &str, unit: f64) {
        let ms = self.within_span(key, self.attributes.number(key).map(|value| value * unit));
        self.measure(metric, key, ms);
    }

    /// A duration that need not lie within the span.
    pub fn stated_duration(&mut self, metric: Metric, key: &str, unit: f64) {
        let ms = self.attributes.number(key).map(|value| (value * unit * 1000.0).round() / 1000.0);
        self.measure(metric, key, ms);
    }

    /// A count or a ratio, under the first of `keys` that is there.
    pub fn figure(&mut self, metric: Metric, keys: &[&str]) {
        if let Some(key) = keys.iter().find(|key| self.attributes.has(key)) {
            self.measure(metric, key, self.attributes.number(key));
        }
    }

    pub fn measure(&mut self, metric: Metric, field: &str, value: Option<f64>) {
        match value {
            Some(value) if metric.unit().admits(value) => {
                self.span.measures.entry(metric).or_insert(value);
            }
            Some(value) => self.impossible(field, format!("{value:?} is not a possible value")),
            None => {}
        }
    }

    pub fn within_span(&mut self, field: &str, ms: Option<f64>) -> Option<f64> {
        let (ms, duration) = (ms?, self.span.duration);
        if (0.0..=duration + ROUNDING_MS).contains(&ms) {
            return Some((ms * 1000.0).round() / 1000.0);
        }
        self.impossible(field, format!("{ms:?} ms does not fit in a span of {duration} ms"));
        None
    }

    pub fn impossible(&mut self, field: &str, message: String) {
        self.span.dropped.push(Dropped::new(field, DropReason::Impossible, message));
    }

    pub fn label(&mut self, dimension: Dimension, keys: &[&str]) {
        if !self.labels.dimensions.contains_key(&dimension)
            && let Some(label) = keys.iter().find_map(|key| self.attributes.label(key))
        {
            self.labels.set(dimension, label);
        }
    }

    pub fn tool(&mut self, key: &str) {
        if self.span.stage == Stage::Tool && self.span.tool.is_none() {
            let name = self.attributes.text(key).filter(|name| is_tool_name(name));
            self.span.tool = name.map(str::to_owned);
        }
    }
}

/// Only what looks like an identifier is kept, since a model can make a tool's name up.
pub(crate) fn is_tool_name(name: &str) -> bool {
    name.len() <= LONGEST_TOOL_NAME
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
}
