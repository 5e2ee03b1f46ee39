//! OpenTelemetry's HTTP and error conventions, which any span may follow.

use tokenglass_model::{Outcome, Stage};

use crate::attributes::Attributes;
use crate::reading::Reading;
use crate::wire;

const STATUS: [&str; 2] = ["http.response.status_code", "http.status_code"];
const METHOD: [&str; 2] = ["http.request.method", "http.method"];
/// What Python and JavaScript raise when the caller gives up.
const CANCELLATIONS: [&str; 3] = ["CancelledError", "GeneratorExit", "AbortError"];

pub(super) fn read(span: &mut Reading) {
    let is_http = STATUS.iter().chain(&METHOD).any(|key| span.attributes.has(key));
    span.classify(match span.sent.kind {
        wire::KIND_SERVER => Some(Stage::Request),
        wire::KIND_CLIENT if is_http => Some(Stage::Http),
        _ => None,
    });

    let is_error = span.has_error_status() || span.attributes.has("error.type");
    // A span that ended well may have recorded an exception that it handled.
    let error_type = error_type(span).filter(|_| is_error).unwrap_or_default();
    let status = (STATUS.iter().find_map(|key| span.attributes.number(key)))
        .or(error_type.parse().ok())
        .or(error_type.ends_with("RateLimitError").then_some(429.0));
    let status = status.filter(|code| (100.0..600.0).contains(code)).map(|code| code as u16);
    span.span.http_status = status;

    // An outcome that was stated outright stands.
    if span.span.outcome == Outcome::Ok {
        if CANCELLATIONS.iter().any(|name| error_type.ends_with(name)) {
            span.span.outcome = Outcome::Cancelled;
        } else if is_error || status.is_some_and(|code| code >= 400) {
            span.span.outcome = Outcome::Error;
        }
    }
}

fn error_type<'a>(span: &Reading<'a>) -> Option<&'a str> {
    span.attributes.text("error.type").or_else(|| {
        let exception = span.sent.events.iter().rfind(|event| event.name == b"exception")?;
        Attributes::new(&exception.attributes).text("exception.type")
    })
}
