//! What is refused, what is dropped and what is kept.

use serde_json::json;
use tokenglass_model::{Dimension, Timestamp, beacon};

use crate::support::{NOW, assembled, drops, field_at_fault, metric, parse, turn};

#[test]
fn a_malformed_envelope_names_its_field() {
    for (body, field) in [
        (json!("hello"), "body"),
        (json!({"turns": []}), "version"),
        (json!({"version": 2, "turns": []}), "version"),
        (json!({"version": 1, "sent_at": "today", "turns": []}), "sent_at"),
        (json!({"version": 1}), "turns"),
        (json!({"version": 1, "turns": {}}), "turns"),
    ] {
        let message = parse(&body).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{field}: ")), "{body}: {message}");
    }
}

#[test]
fn the_version_is_a_number_however_it_is_spelled() {
    assert!(parse(&json!({"version": 1.0, "turns": []})).is_ok());
    let error = parse(&json!({"version": "1", "turns": []})).unwrap_err();
    assert_eq!(error.to_string(), "version: expected the number 1");
}

#[test]
fn a_malformed_turn_names_its_field() {
    for (fields, field) in [
        (json!({"id": null}), "id"),
        (json!({"id": "0".repeat(32)}), "id"),
        (json!({"id": "abc"}), "id"),
        (json!({"seq": -1}), "seq"),
        (json!({"trace_id": "z".repeat(32)}), "trace_id"),
        (json!({"span_id": "a".repeat(32)}), "span_id"),
        (json!({"started_at": "2026-01-01"}), "started_at"),
        (json!({"outcome": "fine"}), "outcome"),
        (json!({"dimensions": []}), "dimensions"),
        (json!({"dimensions": {"app": ["shop"]}}), "dimensions.app"),
        (json!({"dimensions": {"app": "sh\0p"}}), "dimensions.app"),
        (json!({"dimensions": {"source": "robot"}}), "dimensions.source"),
        (json!({"marks": {"visible": "533"}}), "marks.visible"),
        (json!({"measures": {"retries": true}}), "measures.retries"),
        (json!({"timeline": {"arrivals": [1]}}), "timeline"),
        (json!({"slow_script": {"source": "app.js"}}), "slow_script"),
    ] {
        assert_eq!(field_at_fault(fields), Some(format!("turns[0].{field}")));
    }
}

#[test]
fn a_value_that_cannot_be_used_is_dropped_and_its_turn_is_kept() {
    for (fields, dropped) in [
        (json!({"marks": {"dom": -1}}), ("marks.dom", "impossible")),
        (json!({"marks": {"dom": 1e12}}), ("marks.dom", "impossible")),
        (json!({"marks": {"later": 1}}), ("marks.later", "unknown_name")),
        (json!({"measures": {"jank.ratio": 1.5}}), ("measures.jank.ratio", "impossible")),
        (json!({"measures": {"ttft.visible": 1}}), ("measures.ttft.visible", "derived")),
        (json!({"measures": {"speed": 1}}), ("measures.speed", "unknown_name")),
        (json!({"dimensions": {"witness": "both"}}), ("dimensions.witness", "derived")),
        (json!({"dimensions": {"tag.a'b": "c"}}), ("dimensions.tag.a'b", "unknown_name")),
        (json!({"timeline": {"bucket_ms": 0}}), ("timeline", "impossible")),
        (
            json!({"timeline": {"bucket_ms": 9, "long_tasks": [[-3, 80]]}}),
            ("timeline", "impossible"),
        ),
        (json!({"slow_script": {"duration": -1}}), ("slow_script", "impossible")),
    ] {
        let turn = assembled(fields);
        assert_eq!(drops(&turn), [dropped]);
        assert_eq!((turn.turn.metrics.len(), turn.timeline, turn.slow_script), (0, None, None));
    }
}

#[test]
fn unknown_fields_cannot_carry_content_in() {
    let turn = assembled(json!({
        "prompt": "my secret",
        "dimensions": {"prompt": "my secret"},
        "measures": {"prompt": "my secret"},
        "timeline": {"bucket_ms": 100, "text": "my secret"},
    }));
    assert!(!json!(turn).to_string().contains("secret"));
}

#[test]
fn the_timeline_and_the_slow_script_come_back_as_sent() {
    let timeline = json!({"start": 512.0, "bucket_ms": 100.0, "arrivals": [4, 0], "fps": [60.0, null],
        "long_tasks": [[600.0, 240.0]], "stalls": [[600.0, 240.0, "main_thread"]]});
    let script = json!({"source": "/app.js", "function": "render", "duration": 230.0});
    let turn = assembled(json!({"timeline": timeline, "slow_script": script}));
    assert_eq!((json!(turn.timeline), json!(turn.slow_script)), (timeline, script));
}

#[test]
fn durations_are_kept_to_the_microsecond() {
    let turn = assembled(json!({"marks": {"request": 0.1, "first_output": 0.300_000_4}}));
    assert_eq!(metric(&turn, "ttft.request"), Some(0.2));
}

#[test]
fn a_byte_order_mark_is_ignored() {
    let body = format!("\u{feff}{}", json!({"version": 1, "turns": [turn(json!({}))]}));
    assert_eq!(beacon::parse(body.as_bytes(), Timestamp(NOW)).unwrap().reports.len(), 1);
}

#[test]
fn nothing_that_is_worked_out_from_possible_values_is_impossible() {
    let turn = assembled(json!({
        "dimensions": {"gpu": "ANGLE (a, , b)"},
        "marks": {"visible": -0.0},
        "measures": {"retries": -0.0, "phase.queue": 8e7, "phase.prefill": 8e7},
    }))
    .turn;
    assert_eq!(turn.dimensions.get(&Dimension::Gpu), None);
    for (metric, value) in turn.metrics {
        assert!(value.is_sign_positive() && metric.unit().admits(value), "{metric} is {value}");
    }
}
