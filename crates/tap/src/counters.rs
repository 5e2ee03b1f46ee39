//! What became of each span.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use http::{HeaderValue, Response, header};
use tokenglass_client::{Body, full};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpanCounts {
    pub exported: u64,
    pub dropped: u64,
}

#[derive(Default)]
pub(crate) struct Counters {
    pub made: AtomicU64,
    pub exported: AtomicU64,
    /// Dropped because the collector was down or slow for too long.
    pub queue_full: AtomicU64,
    /// Dropped because the collector would not take them.
    pub refused: AtomicU64,
}

impl Counters {
    /// At the end, a span that is still waiting is lost too.
    pub fn at_exit(&self) -> SpanCounts {
        let exported = self.exported.load(Relaxed);
        SpanCounts { exported, dropped: self.made.load(Relaxed).saturating_sub(exported) }
    }

    /// In Prometheus's text format, with `more` at the end.
    pub fn page(&self, more: &str) -> Response<Body> {
        let [made, exported, queue_full, refused] =
            [&self.made, &self.exported, &self.queue_full, &self.refused].map(|n| n.load(Relaxed));
        let mut response = Response::new(full(format!(
            "# TYPE tokenglass_tap_calls_total counter\n\
             tokenglass_tap_calls_total {made}\n\
             # TYPE tokenglass_tap_spans_exported_total counter\n\
             tokenglass_tap_spans_exported_total {exported}\n\
             # TYPE tokenglass_tap_spans_dropped_total counter\n\
             tokenglass_tap_spans_dropped_total{{reason=\"queue_full\"}} {queue_full}\n\
             tokenglass_tap_spans_dropped_total{{reason=\"refused\"}} {refused}\n\
             {more}"
        )));
        let format = HeaderValue::from_static("text/plain; version=0.0.4");
        response.headers_mut().insert(header::CONTENT_TYPE, format);
        response
    }
}
