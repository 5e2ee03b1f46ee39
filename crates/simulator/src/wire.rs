//! Writes a turn as its witnesses would send it: a beacon, and an OTLP export in JSON.

use serde_json::{Value, json};
use tokenglass_model::{Dimension, Dimensions};

use crate::dice::Dice;
use crate::world::Visit;

/// Only the backend knows these.
const OF_BACKEND: [Dimension; 3] = [Dimension::Instance, Dimension::Provider, Dimension::Model];
/// An app passes these on to its backend.
const SHARED: [Dimension; 5] =
    [Dimension::Source, Dimension::User, Dimension::Session, Dimension::Feature, Dimension::Region];

pub(crate) struct Sent {
    pub beacon: String,
    pub export: String,
}

/// The spans of one request. The first is the parent of the rest.
pub(crate) struct Trace<'a> {
    visit: &'a Visit<'a>,
    id: u128,
    spans: Vec<String>,
}

pub(crate) type Attributes<'a> = Vec<(&'a str, Value)>;

impl<'a> Trace<'a> {
    pub fn new(
        visit: &'a Visit,
        name: &str,
        duration: f64,
        own: Attributes,
        dice: &mut Dice,
    ) -> Self {
        let mut trace = Self { visit, id: dice.id(), spans: Vec::new() };
        let names = SHARED.map(|dimension| format!("tokenglass.{dimension}"));
        let labels = SHARED.iter().map(|dimension| json!(visit.labels[dimension]));
        let mut all: Attributes = names.iter().map(String::as_str).zip(labels).collect();
        all.extend(own);
        trace.span(name, 0.0, duration, all);
        trace
    }

    /// `start` counts from the request's arrival.
    pub fn span(&mut self, name: &str, start: f64, duration: f64, attributes: Attributes) {
        let ns = |ms: f64| self.visit.at as u64 * 1_000_000 + (ms * 1e6).round() as u64;
        let place = match self.spans.len() {
            0 => r#""kind":2"#,
            _ => r#""kind":1,"parentSpanId":"0000000000000001""#,
        };
        self.spans.push(format!(
            r#"{{"traceId":"{:032x}","spanId":"{:016x}",{place},"name":"{name}","startTimeUnixNano":"{}","endTimeUnixNano":"{}","attributes":[{}]}}"#,
            self.id,
            self.spans.len() + 1,
            ns(start),
            ns(start + duration),
            key_values(&attributes),
        ));
    }

    pub fn send(
        self,
        more_labels: Dimensions,
        marks: Value,
        measures: Value,
        dice: &mut Dice,
    ) -> Sent {
        let labels = &self.visit.labels;
        let resource = key_values(&[
            ("service.name", json!(labels[&Dimension::App])),
            ("service.version", json!(labels[&Dimension::Release])),
            ("service.instance.id", json!(labels[&Dimension::Instance])),
        ]);
        let export = format!(
            r#"{{"resourceSpans":[{{"resource":{{"attributes":[{resource}]}},"scopeSpans":[{{"spans":[{}]}}]}}]}}"#,
            self.spans.join(",")
        );

        let mut dimensions = more_labels;
        dimensions
            .extend(labels.clone().into_iter().filter(|(name, _)| !OF_BACKEND.contains(name)));
        let turn = json!({
            "id": format!("{:032x}", dice.id()),
            "trace_id": format!("{:032x}", self.id),
            "span_id": "0000000000000001",
            "started_at": self.visit.at as i64,
            "outcome": "ok",
            "dimensions": dimensions,
            "marks": marks,
            "measures": measures,
        });
        Sent { beacon: format!(r#"{{"version":1,"turns":[{turn}]}}"#), export }
    }
}

fn key_values(attributes: &[(&str, Value)]) -> String {
    let entry = |(key, value): &(&str, Value)| {
        let kind = match value {
            Value::Bool(_) => "boolValue",
            Value::String(_) => "stringValue",
            Value::Number(number) if number.is_u64() => "intValue",
            _ => "doubleValue",
        };
        format!(r#"{{"key":"{key}","value":{{"{kind}":{value}}}}}"#)
    };
    attributes.iter().map(entry).collect::<Vec<_>>().join(",")
}
