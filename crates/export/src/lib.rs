//! Sends spans to a collector as OTLP over HTTP, for the tap and the voice agent.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod attributes;
mod counters;
mod exporter;
mod origin;

pub use attributes::{count, is_name, ms, text, those_known};
pub use counters::{Counters, SpanCounts};
pub use exporter::{Collector, Exporter, SpanQueue, Writer};
pub use opentelemetry_proto::tonic::common::v1::{KeyValue, any_value::Value};
pub use opentelemetry_proto::tonic::trace::v1::{Span, span::SpanKind};
pub use origin::Origin;

use opentelemetry_proto::tonic::trace::v1::{Status, status::StatusCode};

/// The status of a span that failed. It has no message, which might hold content.
pub fn failure() -> Status {
    Status { code: StatusCode::Error.into(), ..Default::default() }
}
