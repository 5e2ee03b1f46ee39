//! The histograms of turns in `/metrics`.

use std::time::SystemTime;

use serde_json::json;
use tokenglass_model::Timestamp;

use crate::support::{TestCollector, id, turn};

/// The values of the series whose lines start with `name` and hold `part`.
async fn scrape(collector: &TestCollector, name: &str, part: &str) -> Vec<f64> {
    let text = collector.call("GET", "/metrics").send().await.text;
    let lines = text.lines().filter(|line| line.starts_with(name) && line.contains(part));
    lines.map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

const VISIBLE_COUNT: &str = "tokenglass_ttft_visible_seconds_count";

#[tokio::test]
async fn a_turn_counts_once_however_often_it_is_sent_or_scraped() {
    let collector = TestCollector::new("");
    let took = |number, seq, ms| turn(number, json!({"seq": seq, "marks": {"visible": ms}}));
    collector.beacon([took(1, 0, 50)]).send().await;
    collector.collector.start_counting().await.unwrap();
    for seq in 0..2 {
        let failed = turn(4, json!({"outcome": "error"}));
        collector.beacon([took(2, seq, 400), took(3, seq, 401), failed]).send().await;
        assert_eq!(scrape(&collector, VISIBLE_COUNT, "").await, [2.0]);
    }
    let name = "tokenglass_ttft_visible_seconds";
    assert_eq!(scrape(&collector, name, r#"le="0.4""#).await, [1.0]);
    assert_eq!(scrape(&collector, name, "_sum").await, [0.801]);
    assert_eq!(scrape(&collector, "tokenglass_turns_total", "error").await, [1.0]);
}

#[tokio::test]
async fn a_backends_turn_is_not_counted_again_when_its_beacon_joins_it() {
    let collector = TestCollector::new("");
    let nanoseconds = Timestamp::from(SystemTime::now()).plus_ms(-60_000).0 * 1_000_000;
    let span = json!({"traceId": id(7), "spanId": "00000000000000aa", "name": "llm",
        "startTimeUnixNano": nanoseconds, "endTimeUnixNano": nanoseconds + 900_000_000,
        "attributes": [{"key": "llm.first_token_ms", "value": {"intValue": 300}}]});
    let export = json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]});
    let call = collector.call("POST", "/v1/traces").header("content-type", "application/json");
    assert_eq!(call.body(export.to_string()).status().await, 200);
    let server_count = "tokenglass_ttft_server_seconds_count";
    assert_eq!(scrape(&collector, server_count, "").await, [1.0]);

    let marks = json!({"request": 0, "first_output": 400, "visible": 420});
    collector.beacon([turn(1, json!({"trace_id": id(7), "marks": marks}))]).send().await;
    for name in [server_count, VISIBLE_COUNT, "tokenglass_turns_total"] {
        assert_eq!(scrape(&collector, name, "").await, [1.0], "{name}");
    }
}

#[tokio::test]
async fn labels_are_bounded() {
    let collector = TestCollector::new("");
    let of_app = |n| turn(n, json!({"dimensions": {"app": n, "user": n}, "marks": {"visible": 9}}));
    collector.beacon((1..=100).map(of_app)).send().await;
    assert_eq!(scrape(&collector, VISIBLE_COUNT, "").await.len(), 21);
    assert_eq!(scrape(&collector, VISIBLE_COUNT, r#"app="(other)""#).await, [80.0]);
}
