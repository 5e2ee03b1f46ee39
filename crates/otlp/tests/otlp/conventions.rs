//! What the captured exports do not show: other stages, other spellings and failures.

use serde_json::json;
use tokenglass_model::{Metric, Outcome, Span, Stage};

use crate::support::{START_NS, attributes, drops, named, read_span};

fn first_output(span: &Span) -> Option<f64> {
    span.first_output.map(|first| first.ms)
}

#[test]
fn an_attributes_name_decides_its_unit() {
    let seconds = "gen_ai.client.operation.time_to_first_chunk";
    assert_eq!(first_output(&named("", json!({"ai.response.msToFirstChunk": 450}))), Some(450.0));
    assert_eq!(first_output(&named("", json!({seconds: 0.45}))), Some(450.0));

    let impossible = named("", json!({seconds: 450}));
    assert_eq!(
        (first_output(&impossible), drops(&impossible)),
        (None, vec![(seconds, "impossible")])
    );
}

#[test]
fn values_that_cannot_be_true_are_dropped_and_their_span_is_kept() {
    let values = json!({"llm.first_token_ms": "NaN", "llm.queue_ms": -1, "llm.prefix_repeat": 1.5});
    let span = named("llm", values);
    assert_eq!((span.first_output, span.measures.len(), span.dropped.len()), (None, 0, 3));
}

#[test]
fn every_convention_names_its_tools_retrieval_and_agents() {
    let kind = "openinference.span.kind";
    for (name, values, stage, tool) in [
        ("tool", json!({"gen_ai.tool.name": "search"}), Stage::Tool, Some("search")),
        ("retrieval", json!({}), Stage::Retrieval, None),
        ("gc", json!({}), Stage::Gc, None),
        ("", json!({"gen_ai.operation.name": "execute_tool"}), Stage::Tool, None),
        (
            "",
            json!({"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "e"}),
            Stage::Retrieval,
            None,
        ),
        ("ai.toolCall", json!({"ai.toolCall.name": "search"}), Stage::Tool, Some("search")),
        ("ai.embed.doEmbed", json!({}), Stage::Retrieval, None),
        ("ai.generateText.doGenerate", json!({}), Stage::Llm, None),
        ("", json!({kind: "TOOL", "tool.name": "search"}), Stage::Tool, Some("search")),
        ("", json!({kind: "TOOL", "tool.name": "where is my parcel"}), Stage::Tool, None),
        ("", json!({kind: "RERANKER"}), Stage::Retrieval, None),
        ("", json!({kind: "CHAIN"}), Stage::Agent, None),
        (
            "",
            json!({"traceloop.span.kind": "tool", "traceloop.entity.name": "f"}),
            Stage::Tool,
            Some("f"),
        ),
        (
            "",
            json!({"llm.request.type": "embedding", "gen_ai.request.model": "e"}),
            Stage::Retrieval,
            None,
        ),
        ("", json!({"langfuse.observation.type": "retriever"}), Stage::Retrieval, None),
        ("llm_request", json!({}), Stage::Other, None),
    ] {
        let span = named(name, values.clone());
        assert_eq!((span.stage, span.tool.as_deref()), (stage, tool), "{name} {values}");
    }
}

#[test]
fn the_plain_convention_keeps_every_figure_of_the_tap() {
    let span = named(
        "llm",
        json!({
            "llm.first_token_ms": 400.5, "llm.first_answer_ms": 900, "llm.outcome": "truncated",
            "llm.connect_ms": 6, "llm.connect.dns_ms": 1, "llm.connect.tcp_ms": 2, "llm.connect.tls_ms": 3,
            "llm.queue_ms": 40, "llm.prefill_ms": 300, "llm.retries": 1, "llm.reply_chars": 80,
            "llm.gap.p50_ms": 20, "llm.gap.p95_ms": 30, "llm.gap.max_ms": 50, "llm.gap.stddev_ms": 4,
            "llm.time_per_token_ms": 21, "llm.prefix_repeat": 0.5, "http.response.status_code": 200,
            "gen_ai.request.model": "asked", "gen_ai.response.model": "answered", "gen_ai.provider.name": "p",
            "gen_ai.usage.input_tokens": 100, "gen_ai.usage.cache_read.input_tokens": 60,
            "gen_ai.usage.output_tokens": 25, "gen_ai.usage.reasoning.output_tokens": 5,
            "tokenglass.dialect": "openai",
        }),
    );
    let measures = json!({
        "phase.connect": 6.0, "connect.dns": 1.0, "connect.tcp": 2.0, "connect.tls": 3.0,
        "phase.queue": 40.0, "phase.prefill": 300.0, "retries": 1.0, "reply.chars": 80.0,
        "gap.p50": 20.0, "gap.p95": 30.0, "gap.max": 50.0, "gap.stddev": 4.0,
        "time_per_token": 21.0, "cache.prefix_repeat": 0.5,
        "tokens.input": 100.0, "tokens.cached": 60.0, "tokens.output": 25.0, "tokens.reasoning": 5.0,
    });
    assert_eq!(json!(span.measures), measures);
    assert_eq!(
        json!(span.dimensions),
        json!({"model": "answered", "provider": "p", "dialect": "openai"})
    );
    assert_eq!((first_output(&span), span.first_answer), (Some(400.5), Some(900.0)));
    assert_eq!((span.outcome, span.http_status), (Outcome::Truncated, Some(200)));
}

#[test]
fn a_span_named_backend_is_a_chat_request_only_where_it_speaks_of_a_model() {
    assert_eq!(named("backend", json!({"llm.outcome": "error"})).stage, Stage::Backend);
    assert_eq!(named("backend", json!({"gen_ai.request.model": "m"})).stage, Stage::Backend);
    assert_eq!(named("backend", json!({"http.response.status_code": 502})).stage, Stage::Other);
}

#[test]
fn the_first_chunk_event_is_not_trusted_once_events_were_dropped() {
    let name = "llm.content.completion.chunk";
    let chunk = |ms: u64| json!({"name": name, "timeUnixNano": START_NS + ms * 1_000_000});
    let with_dropped = |count| {
        let attributes = attributes(json!({"llm.request.type": "chat"}));
        let events = [chunk(900), chunk(450)];
        read_span(json!({"attributes": attributes, "events": events, "droppedEventsCount": count}))
    };
    assert_eq!(first_output(&with_dropped(0)), Some(450.0));
    let cut = with_dropped(3);
    assert_eq!((first_output(&cut), drops(&cut)[0].1), (None, "ambiguous"));
}

#[test]
fn langfuses_input_holds_its_cached_tokens_in_every_form_of_usage() {
    for usage in [
        json!({"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60}}),
        json!({"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60}}),
        json!({"input_tokens": 30, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 10}),
        json!({"input": 35, "input_cache_read": 60, "input_audio": 5, "input_priority": 100}),
    ] {
        let span = named(
            "",
            json!({
                "langfuse.observation.type": "generation",
                "langfuse.observation.usage_details": usage.to_string(),
            }),
        );
        let counts = [Metric::TokensInput, Metric::TokensCached].map(|own| span.measures[&own]);
        assert_eq!(counts, [100.0, 60.0], "{usage}");
    }
}

#[test]
fn a_failure_is_told_from_a_cancellation_and_from_a_handled_exception() {
    let raised = |name: &str| json!([{"name": "exception", "attributes": attributes(json!({"exception.type": name}))}]);
    let failed = json!({"code": 2});
    for (fields, outcome, status) in [
        (json!({"status": failed}), Outcome::Error, None),
        (
            json!({"attributes": attributes(json!({"http.status_code": 503}))}),
            Outcome::Error,
            Some(503),
        ),
        (
            json!({"attributes": attributes(json!({"error.type": "429"}))}),
            Outcome::Error,
            Some(429),
        ),
        (
            json!({"status": failed, "events": raised("openai.RateLimitError")}),
            Outcome::Error,
            Some(429),
        ),
        (json!({"status": failed, "events": raised("AbortError")}), Outcome::Cancelled, None),
        (
            json!({"attributes": attributes(json!({"tokenglass.outcome": "cancelled"}))}),
            Outcome::Cancelled,
            None,
        ),
        (json!({"events": raised("openai.RateLimitError")}), Outcome::Ok, None),
    ] {
        let span = read_span(fields.clone());
        assert_eq!(
            (span.outcome, span.http_status, span.dropped),
            (outcome, status, vec![]),
            "{fields}"
        );
    }
}
