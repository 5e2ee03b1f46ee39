//! Tokenglass's own convention, for hand-written spans and the tap.

use tokenglass_model::{Basis, Metric, Outcome, Stage};

use crate::reading::{MS, Reading};

const DURATIONS: [(&str, Metric); 11] = [
    ("llm.connect_ms", Metric::PhaseConnect),
    ("llm.connect.dns_ms", Metric::ConnectDns),
    ("llm.connect.tcp_ms", Metric::ConnectTcp),
    ("llm.connect.tls_ms", Metric::ConnectTls),
    ("llm.queue_ms", Metric::PhaseQueue),
    ("llm.prefill_ms", Metric::PhasePrefill),
    ("llm.gap.p50_ms", Metric::GapP50),
    ("llm.gap.p95_ms", Metric::GapP95),
    ("llm.gap.max_ms", Metric::GapMax),
    ("llm.gap.stddev_ms", Metric::GapStddev),
    ("llm.time_per_token_ms", Metric::TimePerToken),
];

pub(super) fn read(span: &mut Reading) {
    let stage = match span.sent.name.as_slice() {
        b"llm" => Some(Stage::Llm),
        b"backend" if speaks_of_a_model(span) => Some(Stage::Backend),
        b"retrieval" => Some(Stage::Retrieval),
        b"tool" => Some(Stage::Tool),
        b"gc" => Some(Stage::Gc),
        _ => span.attributes.has("llm.first_token_ms").then_some(Stage::Llm),
    };
    span.classify(stage);

    span.first_output("llm.first_token_ms", MS, Basis::FirstToken);
    let first_answer = span.attributes.number("llm.first_answer_ms");
    span.span.first_answer = span.within_span("llm.first_answer_ms", first_answer);
    for (key, metric) in DURATIONS {
        span.duration(metric, key, MS);
    }
    span.figure(Metric::Retries, &["llm.retries"]);
    span.figure(Metric::ReplyChars, &["llm.reply_chars"]);
    span.figure(Metric::CachePrefixRepeat, &["llm.prefix_repeat"]);
    let stated = ["llm.outcome", "tokenglass.outcome"].map(|key| span.attributes.text(key));
    if let Some(outcome) = stated.into_iter().flatten().find_map(Outcome::named) {
        span.span.outcome = outcome;
    }
}

/// Proxies and apps that have nothing to do with models also name spans `backend`.
fn speaks_of_a_model(span: &Reading) -> bool {
    span.attributes.keys().any(|key| key.starts_with("llm.") || key.starts_with("gen_ai."))
}
