//! The answers to `POST /v1/beacons`.

use axum::body::Body;
use serde_json::json;
use tokenglass_model::beacon::limits;

use crate::support::{TestCollector, id, turn};

#[tokio::test]
async fn a_beacon_is_taken_under_any_content_type_and_shows_at_once() {
    let collector = TestCollector::new("");
    for (kind, n) in ["text/plain;charset=UTF-8", "application/json", "image/gif"].iter().zip(1..) {
        let answer =
            collector.beacon([turn(n, json!({}))]).header("content-type", kind).send().await;
        assert_eq!(answer.status, 202);
        assert_eq!(answer.json(), json!({"accepted": 1, "rejected": [], "dropped": []}));
        assert_eq!(collector.query("turns").await["total"], n);
    }
}

#[tokio::test]
async fn one_bad_turn_does_not_sink_its_batch() {
    let collector = TestCollector::new("");
    let turns = [
        turn(1, json!({})),
        turn(2, json!({"outcome": "fine"})),
        turn(3, json!({"marks": {"dom": -1}})),
    ];
    let answer = collector.beacon(turns).send().await;
    let receipt = answer.json();
    assert_eq!((answer.status, &receipt["accepted"]), (202, &json!(2)));
    assert_eq!(receipt["rejected"][0]["field"], "turns[1].outcome");
    assert_eq!(receipt["dropped"][0]["field"], "marks.dom");
    for (number, status) in [(1, 200), (2, 404), (3, 200)] {
        let call = collector.call("GET", &format!("/api/v1/turns/{}", id(number)));
        assert_eq!(call.status().await, status);
    }
}

#[tokio::test]
async fn a_beacon_with_nothing_to_keep_gets_400_and_the_field_at_fault() {
    let collector = TestCollector::new("");
    for (call, field) in [
        (collector.beacon([turn(1, json!({"id": "1"}))]), "turns[0].id: "),
        (collector.beacon([]).body("{\"version\": 1, \"turns\": ["), "body: "),
    ] {
        let answer = call.send().await;
        assert_eq!(answer.status, 400);
        assert!(answer.json()["error"].as_str().unwrap().starts_with(field), "{}", answer.text);
    }
}

#[tokio::test]
async fn a_body_beyond_the_limit_gets_413_whether_or_not_it_tells_its_length() {
    let collector = TestCollector::new("");
    let empty = r#"{"version": 1, "turns": []}"#;
    for (size, status) in [(limits::BODY_BYTES, 202), (limits::BODY_BYTES + 1, 413)] {
        let padded = || Body::from(empty.to_owned() + &" ".repeat(size - empty.len()));
        let of_unknown_length = Body::from_stream(padded().into_data_stream());
        assert_eq!(collector.beacon([]).body(padded()).status().await, status);
        assert_eq!(collector.beacon([]).body(of_unknown_length).status().await, status);
    }
}

#[tokio::test]
async fn too_many_turns_get_413_and_none_is_stored() {
    let collector = TestCollector::new("");
    let turns = vec![turn(1, json!({})); limits::TURNS + 1];
    assert_eq!(collector.beacon(turns).status().await, 413);
    assert_eq!(collector.query("turns").await["total"], 0);
}

#[tokio::test]
async fn a_failing_store_gets_503_and_never_an_acknowledgement() {
    let collector = TestCollector::new("");
    collector.store.close().await;
    for call in [
        collector.beacon([turn(1, json!({}))]),
        collector.call("GET", "/api/v1/summary"),
        collector.call("GET", "/healthz"),
    ] {
        let answer = call.send().await;
        assert_eq!(answer.status, 503);
        assert!(answer.headers.contains_key("retry-after"));
    }
}
