//! The values that the query routes give, and the mistakes that they name.

use serde_json::{Value, json};

use crate::support::{TestCollector, id, turn};

/// 2024-01-01T00:00:00Z
const NEW_YEAR: i64 = 1_704_067_200_000;
const HOUR: &str = "from=2024-01-01T00:00:00Z&to=2024-01-01T01:00:00Z";

/// Turn `n` of 20 starts `n` seconds into the hour and waits `n` times 100 ms. Turn 21 fails.
async fn collector_with_turns() -> TestCollector {
    let answered = (1..=20).map(|n| {
        let visible = n * 100;
        let fields = json!({
            "started_at": NEW_YEAR + i64::from(n) * 1000,
            "dimensions": {"region": if n > 15 { "ap:sg" } else { "eu" }, "user": format!("u{n}")},
            "marks": {"request": 10, "first_output": visible - 20, "first_answer": visible - 20,
                      "dom": visible - 15, "visible": visible},
        });
        turn(n, fields)
    });
    let failed = turn(21, json!({"started_at": NEW_YEAR + 60_000, "outcome": "error"}));
    let collector = TestCollector::new("");
    assert_eq!(collector.beacon(answered.chain([failed])).send().await.json()["accepted"], 21);
    collector
}

/// The named fields of each entry of a list.
fn table(list: &Value, fields: &[&str]) -> Value {
    let row = |entry: &Value| Value::from_iter(fields.iter().map(|field| entry[field].clone()));
    list.as_array().unwrap().iter().map(row).collect()
}

#[tokio::test]
async fn a_summary_lists_the_largest_groups_first() {
    let collector = collector_with_turns().await;
    let summary = collector.query(&format!("summary?by=region&{HOUR}")).await;
    assert_eq!(
        table(&summary["groups"], &["key", "turns", "count", "p50"]),
        json!([["eu", 15, 15, 800.0], ["ap:sg", 5, 5, 1800.0], [null, 1, 0, null]])
    );
    let first = collector.query(&format!("summary?by=region&limit=1&{HOUR}")).await;
    assert_eq!(table(&first["groups"], &["key"]), json!([["eu"]]));
    assert_eq!(first["total_groups"], 3);
}

#[tokio::test]
async fn the_default_range_is_the_last_day_and_an_empty_summary_has_no_figures() {
    let summary = collector_with_turns().await.query("summary").await;
    assert_eq!(table(&summary["groups"], &["count", "p50"]), json!([[0, null]]));
}

#[tokio::test]
async fn a_series_has_a_point_for_every_step_even_an_empty_one() {
    let series = collector_with_turns().await.query(&format!("series?{HOUR}")).await;
    assert_eq!(series["step_ms"], 30_000);
    let points = table(&series["points"], &["time", "turns", "p95"]);
    assert_eq!(points.as_array().unwrap().len(), 120);
    assert_eq!(points[0], json!([NEW_YEAR, 20, 1900.0]));
    assert_eq!(points[1], json!([NEW_YEAR + 30_000, 0, null]));
    assert_eq!(points[2], json!([NEW_YEAR + 60_000, 1, null]));
}

#[tokio::test]
async fn a_histogram_counts_the_filtered_turns() {
    let route = format!("histogram?where=region:ap:sg&{HOUR}");
    let histogram = collector_with_turns().await.query(&route).await;
    assert_eq!(histogram["count"], 5);
    assert_eq!(
        table(&histogram["buckets"], &["from", "to", "count"]),
        json!([[1600.0, 2000.0, 4], [2000.0, 2500.0, 1]])
    );
}

#[tokio::test]
async fn the_phases_of_each_band_add_up_to_its_total() {
    let phases = collector_with_turns().await.query(&format!("phases?{HOUR}")).await;
    for (band, turns, total) in [("typical", 5, 1000.0), ("slow", 2, 1950.0)] {
        let band = &phases[band];
        assert_eq!(json!([band["turns"], band["total"]]), json!([turns, total]));
        assert_eq!(
            table(&band["phases"], &["name", "value"]),
            json!([
                ["phase.input", 10.0],
                ["phase.wait", total - 30.0],
                ["phase.think", 0.0],
                ["phase.parse", 5.0],
                ["phase.paint", 15.0]
            ])
        );
    }
}

#[tokio::test]
async fn turns_can_be_sorted_paged_searched_and_filtered() {
    let collector = collector_with_turns().await;
    for (parameters, numbers) in [
        ("limit=2", [21, 20]),
        ("limit=2&sort=ttft.visible", [20, 19]),
        ("limit=2&sort=ttft.visible&order=asc&offset=1", [2, 3]),
        ("limit=2&has=ttft.visible", [20, 19]),
        ("q=U2", [20, 2]),
        ("where=user:u7&where=user:", [21, 7]),
    ] {
        let page = collector.query(&format!("turns?{parameters}&{HOUR}")).await;
        assert_eq!(table(&page["turns"], &["id"]), json!(numbers.map(|n| [id(n)])), "{parameters}");
    }
}

#[tokio::test]
async fn the_catalogue_lists_the_tags_that_were_sent() {
    let collector = TestCollector::new("");
    collector.beacon([turn(1, json!({"dimensions": {"tag.plan": "pro"}}))]).send().await;
    let catalogue = collector.query("catalogue").await;
    assert_eq!(catalogue["dimensions"].as_array().unwrap().last().unwrap()["name"], "tag.plan");
}

#[tokio::test]
async fn a_mistake_gets_400_with_what_would_be_valid() {
    let collector = TestCollector::new("");
    for (route, advice) in [
        ("summary?metric=ttft", "ttft.visible, ttft.callback"),
        ("series?has=ttft", "ttft.visible, ttft.callback"),
        ("turns?sort=newest", "or started_at"),
        ("summary?by=country", "app, feature"),
        ("histogram?where=country:sg", "app, feature"),
        ("summary?region=sg", "metric, by, limit, from, to, where, has"),
        ("series?by=region", "metric, from, to, where, has"),
        ("summary?where=region", "dimension:value"),
        ("summary?metric=total&metric=waited", "only one"),
        ("summary?from=yesterday", "-24h"),
        ("summary?from=-1h&to=-2h", "before to"),
        ("phases?metric=total", "ttft.visible"),
        ("turns?limit=0", "1 to 10000"),
        ("turns?order=up", "asc or desc"),
        ("turns/12", "32 hexadecimal digits"),
    ] {
        let answer = collector.call("GET", &format!("/api/v1/{route}")).send().await;
        assert_eq!(answer.status, 400, "{route}");
        assert!(answer.text.contains(advice), "{route}: {}", answer.text);
    }
}
