//! Puts what a round saw into the words of the catalogue.

use std::time::Duration;

use http::{StatusCode, Version};
use tokenglass_model::{ClientReport, Dimension, Metric, Outcome};
use tokenglass_stream::{self as stream, Measurement, provider_of_host};

use super::caller::{End, Head};
use crate::{Subject, milliseconds};

/// The outcome and the cause of a round that failed. No part of a reply's body is quoted, as an
/// error may repeat the prompt or the key.
pub(super) fn failure(
    end: &End,
    head: Option<Head>,
    reply: Option<&Measurement>,
) -> Option<(Outcome, String)> {
    if let Some(status) = head.map(|head| head.status).filter(|status| !status.is_success()) {
        return Some((Outcome::Error, format!("HTTP {}{}", status.as_u16(), advice(status))));
    }
    let (outcome, cause) = match (end, reply) {
        (End::NoAnswer(error), _) => return Some((Outcome::Error, error.to_string())),
        (End::TimedOut, _) => (Outcome::Error, "timeout"),
        (_, None) => {
            (Outcome::Error, "the reply is compressed, or its content type is no stream's")
        }
        (_, Some(reply)) => match reply.outcome {
            stream::Outcome::Ok if reply.first_output.is_some() => return None,
            stream::Outcome::Ok => (Outcome::Error, "the reply held no streamed output"),
            stream::Outcome::Error => (Outcome::Error, "the stream reported an error"),
            stream::Outcome::Truncated => (Outcome::Truncated, "the stream was cut off"),
            stream::Outcome::Cancelled => (Outcome::Cancelled, "the server cancelled the reply"),
        },
    };
    Some((outcome, cause.into()))
}

fn advice(status: StatusCode) -> &'static str {
    match status.as_u16() {
        300..=399 => ": redirects are not followed",
        400 | 422 => ": check --model and --dialect",
        401 | 403 => ": check the key and --key-env",
        404 | 405 => ": check the URL and --model",
        _ => "",
    }
}

pub(super) fn describe(
    report: &mut ClientReport,
    subject: &Subject,
    head: Option<Head>,
    reply: Option<Measurement>,
    duration: Duration,
) {
    let reply = reply.unwrap_or_default();
    report.marks.request = Some(0.0);
    report.marks.first_output = reply.first_output.map(milliseconds);
    report.marks.first_answer = reply.first_answer.map(milliseconds);
    report.marks.end = Some(milliseconds(duration));

    let (connected, gaps) = (head.and_then(|head| head.connected), reply.gaps);
    let times = [
        (Metric::ConnectDns, connected.map(|timings| timings.dns)),
        (Metric::ConnectTcp, connected.map(|timings| timings.tcp)),
        (Metric::ConnectTls, connected.and_then(|timings| timings.tls)),
        (Metric::PhaseQueue, reply.server.queue),
        (Metric::PhasePrefill, reply.server.prefill),
        (Metric::GapP50, gaps.map(|gaps| gaps.p50)),
        (Metric::GapP95, gaps.map(|gaps| gaps.p95)),
        (Metric::GapMax, gaps.map(|gaps| gaps.max)),
        (Metric::GapStddev, gaps.map(|gaps| gaps.stddev)),
        (Metric::TimePerToken, reply.time_per_token),
    ];
    let counts = [
        (Metric::TokensInput, reply.usage.input),
        (Metric::TokensCached, reply.usage.cached),
        (Metric::TokensOutput, reply.usage.output),
        (Metric::TokensReasoning, reply.usage.reasoning),
        (Metric::ReplyChars, reply.reply_chars),
    ];
    let times = times.into_iter().filter_map(|(metric, time)| Some((metric, milliseconds(time?))));
    let counts = counts.into_iter().filter_map(|(metric, count)| Some((metric, count? as f64)));
    report.measures.extend(times.chain(counts));

    let protocol = |head: Head| if head.version == Version::HTTP_2 { "h2" } else { "http/1.1" };
    let connection = |head: Head| if head.connected.is_some() { "new" } else { "reused" };
    let labels = [
        (Dimension::Model, reply.model.as_deref().or(subject.model.as_deref())),
        (Dimension::Provider, subject.url.host_str().and_then(provider_of_host)),
        (Dimension::Dialect, reply.dialect),
        (Dimension::Status, head.as_ref().map(|head| head.status.as_str())),
        (Dimension::Protocol, head.map(protocol)),
        (Dimension::Connection, head.map(connection)),
    ];
    let labels =
        labels.into_iter().filter_map(|(dimension, label)| Some((dimension, label?.into())));
    report.dimensions.extend(labels);
}
