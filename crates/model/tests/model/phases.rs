//! How marks and parts become phases and waits.

use serde_json::{Value, json};
use tokenglass_model::TurnDetail;

use crate::support::{assembled, drops, metric, phases};

/// A turn with 500 ms from request to first output.
fn with_parts(measures: Value) -> TurnDetail {
    assembled(json!({"marks": {"request": 10, "first_output": 510}, "measures": measures}))
}

#[test]
fn a_whole_beacon_gives_every_phase_and_wait() {
    let turn = assembled(json!({
        "seq": 0, "trace_id": "b".repeat(32), "span_id": "c".repeat(16),
        "dimensions": {"app": "shop", "feature": "chat", "region": "sg"},
        "marks": {"feedback": 30, "request": 12, "first_output": 512, "first_answer": 512,
                  "dom": 518, "visible": 533, "end": 4200},
        "measures": {"connect.tls": 0, "phase.queue": 40, "phase.prefill": 400, "long_task.max": 0},
    }));
    assert_eq!(
        json!(turn.turn.metrics),
        json!({
            "phase.input": 12.0, "phase.connect": 0.0, "phase.queue": 40.0, "phase.prefill": 400.0,
            "phase.transit": 60.0, "phase.think": 0.0, "phase.parse": 6.0, "phase.paint": 15.0,
            "ttft.visible": 533.0, "ttft.callback": 512.0, "ttft.request": 500.0,
            "ttft.server": 440.0, "first_feedback": 30.0, "total": 4200.0,
            "connect.tls": 0.0, "long_task.max": 0.0,
        })
    );
    assert_eq!(drops(&turn), []);
}

#[test]
fn parts_up_to_5_ms_too_long_are_trimmed_at_the_longest() {
    let turn = with_parts(json!({"phase.queue": 105, "phase.prefill": 400}));
    assert_eq!(
        phases(&turn)[1..],
        [("phase.queue", 105.0), ("phase.prefill", 395.0), ("phase.transit", 0.0)]
    );
    assert_eq!(drops(&turn), []);
}

#[test]
fn parts_more_than_5_ms_too_long_are_dropped_with_a_reason() {
    let turn = with_parts(json!({"connect.tls": 50, "phase.queue": 55.1, "phase.prefill": 400}));
    assert_eq!(phases(&turn)[1..], [("phase.connect", 50.0), ("phase.wait", 450.0)]);
    assert_eq!(
        drops(&turn),
        [("phase.queue", "exceeds_stretch"), ("phase.prefill", "exceeds_stretch")]
    );
    assert_eq!(metric(&turn, "ttft.server"), None);
}

#[test]
fn the_remainder_is_transit_only_when_queue_and_prefill_are_both_known() {
    for (parts, remainder) in [
        (json!({}), ("phase.wait", 500.0)),
        (json!({"phase.queue": 100}), ("phase.wait", 400.0)),
        (json!({"phase.prefill": 300}), ("phase.wait", 200.0)),
        (json!({"phase.queue": 0, "phase.prefill": 300}), ("phase.transit", 200.0)),
    ] {
        assert_eq!(phases(&with_parts(parts)).pop(), Some(remainder));
    }
}

#[test]
fn what_was_not_measured_is_absent_and_never_zero() {
    let turn =
        assembled(json!({"marks": {"request": 12, "dom": null}, "measures": {"retries": null}}));
    assert_eq!(json!(turn.turn.metrics), json!({"phase.input": 12.0}));
}

#[test]
fn time_around_a_missing_mark_is_given_to_neither_phase() {
    let turn = assembled(json!({"marks":
        {"request": 10, "first_output": 500, "first_answer": 500, "visible": 540}}));
    assert_eq!(phases(&turn)[2..], [("phase.think", 0.0), ("phase.other", 40.0)]);
}

#[test]
fn a_mark_that_contradicts_the_others_is_dropped() {
    let turn = assembled(json!({"marks":
        {"request": 10, "first_output": 9000, "first_answer": 500, "dom": 510, "visible": 540}}));
    assert_eq!(drops(&turn), [("marks.first_output", "out_of_order")]);
    assert_eq!(metric(&turn, "ttft.visible"), Some(540.0));
    assert_eq!(metric(&turn, "ttft.callback"), None);
}

#[test]
fn an_abandoned_turn_has_the_time_waited_and_no_total() {
    let turn = assembled(json!({"outcome": "cancelled", "marks": {"end": 900}}));
    assert_eq!(json!(turn.turn.metrics), json!({"waited": 900.0}));
}

#[test]
fn the_cache_hit_ratio_needs_counts_that_agree() {
    let with_cached = |cached| with_parts(json!({"tokens.input": 100, "tokens.cached": cached}));
    assert_eq!(metric(&with_cached(25), "cache.hit_ratio"), Some(0.25));
    assert_eq!(metric(&with_cached(101), "cache.hit_ratio"), None);
    assert_eq!(drops(&with_cached(101)), [("tokens.cached", "impossible")]);
}
