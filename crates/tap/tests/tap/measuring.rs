//! What the span says of a call. The arithmetic is tested on an injected clock in `stream`.

use serde_json::{Value, json};

use crate::support::*;

const JSON: &str = "content-type: application/json\r\n";

fn ms(call: &Value, name: &str) -> f64 {
    call[format!("llm.{name}_ms")].as_f64().unwrap()
}

#[tokio::test]
async fn a_span_holds_the_figures_and_nothing_else() {
    let rig = Rig::with(|settings| settings.provider = Some("acme".into())).await;
    let body = r#"{"model":"m-1","messages":[{"content":"SECRET prompt"}]}"#;
    let headers = "authorization: SECRET\r\nx-stainless-retry-count: 0\r\n";
    let ends = rig.ask(&post(&format!("/SECRET{CHAT}?key=SECRET"), headers, body)).await;
    let mut ends =
        ends.answer(&stream_head(&format!("{EVENTS}server-timing: queue;dur=3\r\n"))).await;
    let usage = json!({"prompt_tokens": 9, "completion_tokens": 1,
        "prompt_tokens_details": {"cached_tokens": 4},
        "completion_tokens_details": {"reasoning_tokens": 0}});
    ends.pass_and_end(&[
        ": server-timing prefill;dur=5\n\n",
        "data: {\"choices\":[{\"delta\":{\"reasoning\":\"SECRET thought\"}}]}\n\n",
        &text("SECRET reply"),
        &format!("data: {}\n\n{DONE}", json!({"choices": [], "usage": usage})),
    ])
    .await;

    let (_, collected) = rig.finish().await;
    assert!(!format!("{:?}", collected.accepted).contains("SECRET"));
    let [span] = collected.spans().try_into().unwrap();
    let mut call = attributes(&span.attributes);
    let length = (span.end_time_unix_nano - span.start_time_unix_nano) as f64 / 1e6;
    let order = ["connect.tcp", "connect", "first_token", "first_answer"].map(|n| ms(&call, n));
    assert!(order.is_sorted() && order[3] < length, "{call}");
    assert!((order[3] - order[2] - ms(&call, "gap.max")).abs() < 1e-6);

    let timed = "connect connect.dns connect.tcp first_token first_answer \
        gap.p50 gap.p95 gap.max gap.stddev";
    for name in timed.split(' ') {
        assert!(
            call.as_object_mut().unwrap().remove(&format!("llm.{name}_ms")).is_some(),
            "{name}"
        );
    }
    let rest = json!({
        "llm.queue_ms": 3.0, "llm.prefill_ms": 5.0, "llm.retries": 0, "llm.reply_chars": 12,
        "llm.outcome": "ok", "http.response.status_code": 200, "tokenglass.dialect": "openai",
        "gen_ai.request.model": "m-1", "gen_ai.response.model": "m-2",
        "gen_ai.provider.name": "acme", "gen_ai.usage.input_tokens": 9,
        "gen_ai.usage.output_tokens": 1, "gen_ai.usage.cache_read.input_tokens": 4,
        "gen_ai.usage.reasoning.output_tokens": 0,
    });
    assert_eq!(call, rest);
}

#[tokio::test]
async fn what_a_buffering_gateway_releases_at_once_has_no_gaps_and_no_pace() {
    let rig = Rig::start().await;
    let mut ends = rig.stream().await;
    let usage = "data: {\"choices\":[],\"usage\":{\"completion_tokens\":40}}\n\n";
    let frames = std::iter::repeat_n(text("a"), 40).chain([usage.into(), DONE.into(), "".into()]);
    ends.upstream.write(frames.flat_map(|f| chunk(f.as_bytes())).collect::<Vec<_>>()).await;
    ends.client.read_through("\r\n0\r\n\r\n").await;
    let [call] = rig.calls().await;
    assert_eq!(call["llm.reply_chars"], 40);
    assert_eq!([&call["llm.gap.p50_ms"], &call["llm.time_per_token_ms"]], [&Value::Null; 2]);
}

#[tokio::test]
async fn a_reply_that_is_not_streamed_has_no_first_token() {
    let rig = Rig::start().await;
    let reply = json!({"candidates": [{"content": {"parts": [{"text": "Hi"}]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 9}});
    let ends = rig.ask(&post("/v1/models/m-1:generateContent?key=k", "", "{}")).await;
    let ends = ends.answer(&whole(200, JSON, &reply.to_string())).await;
    assert!(!ends.response_head.contains("x-accel-buffering"));
    let [call] = rig.calls().await;
    assert_eq!(call["llm.first_token_ms"], Value::Null);
    assert_eq!(
        (&call["llm.outcome"], &call["gen_ai.usage.input_tokens"]),
        (&"ok".into(), &9.into())
    );
    assert_eq!(call["gen_ai.request.model"], "m-1");
}

#[tokio::test]
async fn a_rate_limit_and_the_retry_after_it_are_both_reported() {
    let rig = Rig::start().await;
    let attempt = |n| post(CHAT, &format!("x-stainless-retry-count: {n}\r\n"), r#"{"input":"a"}"#);
    let refusal = whole(429, "retry-after: 1\r\ncontent-type: text/plain\r\n", "slow down");
    let refused = rig.ask(&attempt(0)).await.answer(&refusal).await;
    assert!(refused.response_head.contains("retry-after: 1"));
    let mut retry = rig.ask(&attempt(1)).await.answer(&stream_head(EVENTS)).await;
    retry.pass_and_end(&[&text("Hi"), DONE]).await;

    let summary = |call: Value| {
        let names =
            ["http.response.status_code", "llm.outcome", "llm.retries", "llm.prefix_repeat"];
        json!([names.map(|name| &call[name]), call["llm.first_token_ms"].is_f64()])
    };
    let expected = [json!([[429, "error", 0, null], false]), json!([[200, "ok", 1, null], true])];
    assert_eq!(rig.calls().await.map(summary), expected);
}

#[tokio::test]
async fn a_reused_connection_has_no_connect_time() {
    let rig = Rig::start().await;
    let (request, reply) = (post(CHAT, "", ""), "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n");
    let mut ends = rig.ask(&request).await.answer(reply).await;
    ends.client.write(&request).await;
    ends.upstream.read_head().await;
    ends.answer(reply).await;
    assert_eq!(rig.calls().await.map(|call| call["llm.connect_ms"].is_f64()), [true, false]);
}

#[tokio::test]
async fn a_repeated_prefix_is_estimated_for_a_model_but_not_for_a_backend() {
    let (rules, question) = ("r".repeat(3000), "q".repeat(1000));
    let bodies = [
        json!({"model": "m-1", "system": rules, "messages": ["first"]}),
        json!({"model": "m-1", "system": rules, "messages": [question]}),
        json!({"model": "m-1", "system": format!("12:00 {rules}"), "messages": [question]}),
        json!({"model": "m-1", "system": rules, "previous_response_id": "a"}),
    ];
    let estimates = async |rig: Rig| {
        for body in &bodies {
            rig.ask(&post(CHAT, "", &body.to_string())).await.answer(&whole(200, "", "")).await;
        }
        rig.calls().await.map(|call| call["llm.prefix_repeat"].as_f64())
    };
    let whole_blocks = 23.0 * 128.0 / 4006.0;
    assert_eq!(
        estimates(Rig::start().await).await,
        [Some(0.0), Some(whole_blocks), Some(0.0), None]
    );
    assert_eq!(estimates(Rig::before_a_backend().await).await, [None; 4]);
}
