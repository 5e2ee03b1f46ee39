//! Counters, the API's description, and routes that do not exist.

use serde_json::json;

use crate::support::{TestCollector, turn};

#[tokio::test]
async fn metrics_count_what_was_kept_and_why_the_rest_was_not() {
    let collector = TestCollector::new("");
    let turns = [
        turn(1, json!({"marks": {"dom": -1, "end": -1}})),
        turn(2, json!({"marks": {"request": 9, "end": 1}})),
        json!("not a turn"),
    ];
    collector.beacon(turns).send().await;
    collector.beacon([]).header("origin", "https://shop.example").send().await;
    collector.beacon([]).body("not JSON").send().await;

    let metrics = collector.call("GET", "/metrics").send().await.text;
    for line in [
        "tokenglass_turns_accepted_total 2",
        "tokenglass_turns_rejected_total 1",
        r#"tokenglass_beacons_refused_total{reason="invalid"} 1"#,
        r#"tokenglass_beacons_refused_total{reason="origin"} 1"#,
        r#"tokenglass_values_dropped_total{reason="impossible"} 2"#,
        r#"tokenglass_values_dropped_total{reason="out_of_order"} 1"#,
    ] {
        assert!(metrics.lines().any(|own| own == line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn every_reference_in_openapi_leads_somewhere() {
    let description = TestCollector::new("").query("openapi.json").await;
    let text = description.to_string();
    let references = text.split(r#""$ref":""#).skip(1);
    let targets: Vec<&str> = references.map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(!targets.is_empty());
    for target in targets {
        assert!(description.pointer(target.trim_start_matches('#')).is_some(), "{target}");
    }
}

#[tokio::test]
async fn an_unknown_api_route_gets_404_and_any_other_path_the_dashboard() {
    let collector = TestCollector::new("");
    for (path, status) in [("/api/v1/sumary", 404), ("/v1/beacon", 404), ("/turns/1", 200)] {
        assert_eq!(collector.call("GET", path).status().await, status, "{path}");
    }
}
