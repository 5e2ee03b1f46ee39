//! The tap's `/metrics`: what became of each span.

use std::sync::atomic::Ordering::Relaxed;

use http::{HeaderValue, Response, header};
use tokenglass_client::{Body, full};
use tokenglass_export::Counters;

/// In Prometheus's text format, with `more` at the end.
pub fn page(spans: &Counters, more: &str) -> Response<Body> {
    let [made, exported, queue_full, refused] =
        [&spans.made, &spans.exported, &spans.queue_full, &spans.refused].map(|n| n.load(Relaxed));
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
