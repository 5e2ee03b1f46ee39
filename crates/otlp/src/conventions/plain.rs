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
        b"llm" if is_tapped_errand(span) => Some(Stage::Request),
        b"llm" => Some(Stage::Llm),
        b"backend" => Some(Stage::Backend),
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

/// The tap also passes requests that ask no model, such as a listing of models.
fn is_tapped_errand(span: &Reading) -> bool {
    let signs = [
        "llm.first_token_ms",
        "gen_ai.request.model",
        "gen_ai.response.model",
        "tokenglass.dialect",
    ];
    span.scope == b"tokenglass.tap"
        && !signs.iter().any(|key| span.attributes.has(key))
        && span.attributes.text("llm.outcome") == Some(Outcome::Ok.name())
}
