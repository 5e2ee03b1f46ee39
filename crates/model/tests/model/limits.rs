//! Each limit of a beacon, at the limit and one past it.

use serde_json::{Map, Value, json};
use tokenglass_model::beacon::{BeaconError, limits};

use crate::support::{assembled, field_at_fault, parse, turn};

#[track_caller]
fn assert_limit(most: usize, field: &str, of_size: impl Fn(usize) -> Value) {
    assert_eq!(field_at_fault(of_size(most)), None);
    assert_eq!(field_at_fault(of_size(most + 1)).as_deref(), Some(field));
}

fn numbered(prefix: &str, count: usize) -> Map<String, Value> {
    (0..count).map(|n| (format!("{prefix}{n}"), json!(1))).collect()
}

#[test]
fn a_beacon_holds_a_limited_number_of_turns() {
    let beacon = |count| parse(&json!({"version": 1, "turns": vec![turn(json!({})); count]}));
    assert_eq!(beacon(limits::TURNS).unwrap().reports.len(), limits::TURNS);
    let too_many = limits::TURNS + 1;
    assert_eq!(beacon(too_many).unwrap_err(), BeaconError::TooManyTurns(too_many));
}

#[test]
fn a_turn_has_a_limited_size() {
    let bare = turn(json!({"padding": ""})).to_string().len();
    assert_limit(
        limits::TURN_BYTES,
        "turns[0]",
        |size| json!({"padding": "x".repeat(size - bare)}),
    );
}

#[test]
fn labels_are_limited_in_characters_and_not_in_bytes() {
    let field = "turns[0].dimensions.app";
    assert_limit(limits::LABEL_CHARS, field, |n| json!({"dimensions": {"app": "語".repeat(n)}}));
    let script = |n| json!({"slow_script": {"source": "語".repeat(n), "duration": 60}});
    assert_limit(limits::LABEL_CHARS, "turns[0].slow_script", script);
}

#[test]
fn tags_past_the_limit_are_dropped_and_the_turn_is_kept() {
    let detail = assembled(json!({"dimensions": numbered("tag.t", limits::TAGS + 1)}));
    let tags = detail.turn.dimensions.keys().filter(|dimension| dimension.is_tag());
    assert_eq!(tags.count(), limits::TAGS);
    let dropped: Vec<_> = detail.dropped.iter().map(|value| value.field.as_str()).collect();
    assert_eq!(dropped, ["dimensions.tag.t8"]);
}

#[test]
fn every_list_of_a_timeline_has_a_limited_length() {
    for (list, entry) in [
        ("arrivals", json!(1)),
        ("fps", json!(60)),
        ("long_tasks", json!([0, 60])),
        ("stalls", json!([0, 200, "network"])),
    ] {
        let timeline = |n| json!({"timeline": {"bucket_ms": 100, list: vec![&entry; n]}});
        assert_limit(limits::TIMELINE_ENTRIES, "turns[0].timeline", timeline);
    }
}

#[test]
fn only_the_first_dropped_values_are_described() {
    let turn = assembled(json!({"measures": numbered("unknown", 100)}));
    assert_eq!(turn.dropped.len(), limits::DESCRIBED_DROPS);
}
