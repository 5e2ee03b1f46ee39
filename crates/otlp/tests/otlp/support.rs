//! Makes JSON exports, and reads what they become.

use serde_json::{Value, json};
use tokenglass_model::Span;
use tokenglass_otlp::{Compression, DecodeError, Encoding, Export};

pub const START_NS: u64 = 1_800_000_000_123_456_789;

/// OTLP's list of attributes for a plain JSON object.
pub fn attributes(object: Value) -> Value {
    let typed = |value: &Value| match value {
        Value::String(_) => json!({"stringValue": value}),
        Value::Bool(_) => json!({"boolValue": value}),
        Value::Number(number) if number.is_f64() => json!({"doubleValue": value}),
        _ => json!({"intValue": value.to_string()}),
    };
    let pairs = object.as_object().unwrap().iter();
    pairs.map(|(key, value)| json!({"key": key, "value": typed(value)})).collect()
}

/// A span of 2 s, with `fields` laid over it.
pub fn span(fields: Value) -> Value {
    let mut span = json!({
        "traceId": "a".repeat(32),
        "spanId": "b".repeat(16),
        "startTimeUnixNano": START_NS.to_string(),
        "endTimeUnixNano": (START_NS + 2_000_000_000).to_string(),
    });
    span.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    span
}

pub fn export(resource: Value, spans: &[Value]) -> Value {
    json!({"resourceSpans": [{
        "resource": {"attributes": attributes(resource)},
        "scopeSpans": [{"spans": spans}],
    }]})
}

pub fn read_json(body: impl ToString) -> Result<Export, DecodeError> {
    let export =
        tokenglass_otlp::read(body.to_string().as_bytes(), Encoding::Json, Compression::None)?;
    // Whatever any test gets in must also come back from a backup.
    export.spans.iter().for_each(|span| tokenglass_otlp::check(span).unwrap());
    Ok(export)
}

pub fn read_span(fields: Value) -> Span {
    read_json(export(json!({}), &[span(fields)])).unwrap().spans.remove(0)
}

pub fn named(name: &str, object: Value) -> Span {
    read_span(json!({"name": name, "attributes": attributes(object)}))
}

pub fn drops(span: &Span) -> Vec<(&str, &'static str)> {
    span.dropped.iter().map(|dropped| (&*dropped.field, dropped.reason.name())).collect()
}
