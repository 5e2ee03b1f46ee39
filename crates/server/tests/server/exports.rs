//! OTLP exports to send.

use std::io::Read;

use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::{Value, json};
use tokenglass_otlp::BODY_BYTES;

use crate::support::{Call, TestCollector, id};

pub const JSON: &str = "application/json";
pub const PROTOBUF: &str = "application/x-protobuf";
/// A range that holds every test's spans, whatever today's date is.
pub const EVER: &str = "from=2020-01-01T00:00:00Z&to=2100-01-01T00:00:00Z";

/// One request with a model call, as a real exporter sent it.
pub const CAPTURED: &[u8] = include_bytes!("../../../otlp/tests/fixtures/otel-genai.pb");

/// An `llm` span of 2 s, alone in trace `number`, with one more attribute.
pub fn span(number: u32, key: &str, value: Value) -> Value {
    json!({
        "traceId": id(number), "spanId": "b".repeat(16), "name": "llm",
        "startTimeUnixNano": "1800000000000000000", "endTimeUnixNano": "1800000002000000000",
        "attributes": [{"key": key, "value": value}],
    })
}

pub fn timed(number: u32) -> Value {
    span(number, "llm.first_token_ms", json!({"intValue": 450}))
}

pub fn export(spans: impl IntoIterator<Item = Value>) -> Vec<u8> {
    let spans = Value::from_iter(spans);
    json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).to_string().into()
}

/// The captured export, and one more span that is empty.
pub fn partly_invalid() -> Vec<u8> {
    [CAPTURED, &[0x0a, 4, 0x12, 2, 0x12, 0]].concat()
}

pub fn gzip(body: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(body, Compression::fast()).read_to_end(&mut packed).unwrap();
    packed
}

/// Small, and a little past the limit once inflated. Members of gzip may follow each other.
pub fn inflating() -> Vec<u8> {
    gzip(&vec![b' '; BODY_BYTES / 256]).repeat(257)
}

impl TestCollector {
    pub fn export(&self, content_type: &str, body: impl Into<Vec<u8>>) -> Call {
        self.call("POST", "/v1/traces").header("content-type", content_type).body(body.into())
    }

    pub async fn turns_ever(&self) -> Vec<Value> {
        self.query(&format!("turns?{EVER}")).await["turns"].as_array().unwrap().clone()
    }
}
