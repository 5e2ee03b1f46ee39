//! Devices whose clocks are wrong, or jump.

use serde_json::json;

use crate::support::{NOW, assembled, drops, field_at_fault, parse, turn};

/// The stored start of a turn that began 5 s before it was sent, by a clock `ahead_ms` ahead.
fn dated(ahead_ms: i64) -> i64 {
    let turns = [turn(json!({"started_at": NOW + ahead_ms - 5000}))];
    let beacon = parse(&json!({"version": 1, "sent_at": NOW + ahead_ms, "turns": turns}));
    beacon.unwrap().reports[0].started_at.0
}

#[test]
fn a_wrong_device_clock_is_corrected() {
    for ahead_ms in [1001, -10_001, 86_400_000, 60_000 - NOW] {
        assert_eq!(dated(ahead_ms), NOW - 5000, "{ahead_ms} ms ahead");
    }
}

#[test]
fn slow_delivery_is_not_taken_for_a_wrong_clock() {
    assert_eq!(dated(-10_000), NOW - 15_000);
    assert_eq!(dated(1000), NOW - 4000);
}

#[test]
fn a_start_in_seconds_or_in_the_future_is_rejected() {
    for started_at in [NOW / 1000, NOW + 300_001, i64::MAX, i64::MIN] {
        let field = field_at_fault(json!({"started_at": started_at}));
        assert_eq!(field.as_deref(), Some("turns[0].started_at"), "{started_at}");
    }
}

#[test]
fn a_clock_jump_keeps_the_turn_and_its_context_but_no_timing() {
    let turn = assembled(json!({
        "dimensions": {"clock_jump": true},
        "marks": {"request": 10, "first_output": 500, "visible": 3_600_000},
        "measures": {"phase.queue": 40, "gap.max": 900, "tokens.output": 80},
        "timeline": {"bucket_ms": 100, "arrivals": [1]},
    }));
    assert_eq!(json!(turn.turn.metrics), json!({"tokens.output": 80.0}));
    assert_eq!(turn.timeline, None);
    assert_eq!(drops(&turn), [("marks", "clock_jump")]);
}
