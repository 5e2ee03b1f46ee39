//! Verdicts, findings and the list of turns that felt slow.

use serde_json::{Value, json};
use tokenglass_analysis::{Cause, Rule};

use crate::support::{TestCollector, id, turn};

/// A turn of 400 ms or a little more, which `measures` lengthen by `extra` before its first output.
fn timed(number: u32, extra: u32, dimensions: Value, measures: Value) -> Value {
    let output = 380 + number * 37 % 60 + extra;
    let mut all =
        json!({"connect.tcp": 20, "connect.tls": 40, "phase.queue": 30, "phase.prefill": 250});
    all.as_object_mut().unwrap().extend(measures.as_object().unwrap().clone());
    let marks = json!({"request": 5, "first_output": output, "first_answer": output,
                       "dom": output + 5, "visible": output + 20, "end": output + 3000});
    turn(number, json!({"dimensions": dimensions, "marks": marks, "measures": all}))
}

async fn with_slow_handshakes_in_one_region() -> TestCollector {
    let collector = TestCollector::new("");
    let turns = (1..=300).map(|number| match number % 10 {
        0 => timed(number, 1160, json!({"region": "s\"g"}), json!({"connect.tls": 1200})),
        _ => timed(number, 0, json!({"region": "us"}), json!({})),
    });
    assert_eq!(collector.beacon(turns).status().await, 202);
    collector
}

#[tokio::test]
async fn a_finding_says_what_who_and_what_would_be_gained() {
    let collector = with_slow_handshakes_in_one_region().await;
    let diagnosis = collector.query("diagnosis").await;
    let [finding] = &diagnosis["findings"].as_array().unwrap()[..] else { panic!("{diagnosis}") };
    assert_eq!(
        finding["sentence"],
        "100% of the slow time is TLS handshakes in region s\"g: TLS 1,200 ms against the usual 40 ms."
    );
    assert_eq!(finding["cause"], "slow_handshake");
    assert_eq!((&finding["where"], &finding["when"]), (&json!({"region": "s\"g"}), &Value::Null));
    assert!(diagnosis["p99"].as_f64().unwrap() > 1500.0);
    assert!(finding["p99_without"].as_f64().unwrap() < 500.0);

    let example =
        collector.query(&format!("turns/{}", finding["examples"][0].as_str().unwrap())).await;
    assert_eq!(example["verdict"]["cause"], "slow_handshake");
    assert_eq!(example["verdict"]["peers"], 299);
    assert_eq!(collector.query(&format!("turns/{}", id(1))).await["verdict"], Value::Null);
    assert_eq!(collector.query("diagnosis?where=region:us").await["findings"], json!([]));
}

#[tokio::test]
async fn every_metric_is_diagnosed_or_refused_with_a_reason() {
    let collector = with_slow_handshakes_in_one_region().await;
    for metric in tokenglass_model::Metric::ALL {
        let answer =
            collector.call("GET", &format!("/api/v1/diagnosis?metric={metric}")).send().await;
        assert!(answer.status == 200 || answer.text.contains("cannot be diagnosed"), "{metric}");
    }
    assert_eq!(collector.call("GET", "/api/v1/diagnosis?metric=tokens.input").status().await, 400);
}

#[tokio::test]
async fn a_turn_without_peers_is_held_to_defaults_and_weak_evidence_names_no_cause() {
    let unknown = json!({"phase.queue": null, "phase.prefill": null});
    for (extra, measures, rule) in [
        (1500, json!({"phase.queue": 1530}), "queue"),
        (1500, json!({"phase.queue": 1530, "retries": 2}), "retried"),
        (1500, json!({"phase.queue": 1530, "gc.pause": 1400}), "paused"),
        (1500, json!({"phase.prefill": 1750, "tokens.input": 9000}), "long_prompt"),
        (1500, json!({"phase.prefill": 1750}), "no_usage"),
        (1500, unknown, "no_backend"),
        (600, json!({}), "no_round_trip"),
        (1200, json!({"connect.tcp": 620}), "weak_network"),
        // A gateway held forty chunks back, and released them together.
        (1950, json!({"gap.p50": 0.1, "tokens.output": 40}), "clumps"),
    ] {
        let collector = TestCollector::new("");
        assert_eq!(collector.beacon([timed(1, extra, json!({}), measures)]).status().await, 202);
        let verdict = &collector.query(&format!("turns/{}", id(1))).await["verdict"];
        assert_eq!(
            (&verdict["rule"], &verdict["peers"]),
            (&json!(rule), &Value::Null),
            "{verdict}"
        );
    }
}

#[tokio::test]
async fn each_turn_that_felt_slow_has_a_verdict_even_where_it_was_fast() {
    let collector = with_slow_handshakes_in_one_region().await;
    let felt = || json!({"felt_slow": "true"});
    let turns =
        [timed(301, 900, felt(), json!({"phase.queue": 930})), timed(302, 0, felt(), json!({}))];
    assert_eq!(collector.beacon(turns).status().await, 202);

    let list = collector.query("felt_slow").await;
    let rule = |number| {
        let turns = list["turns"].as_array().unwrap();
        &turns.iter().find(|turn| turn["id"] == id(number)).unwrap()["verdict"]["rule"]
    };
    assert_eq!(
        (&list["total"], rule(301), rule(302)),
        (&json!(2), &json!("queue"), &json!("nothing_slow"))
    );
}

#[tokio::test]
async fn every_cause_has_its_remedy_and_every_rule_is_documented() {
    let remedies = TestCollector::new("").call("GET", "/docs/remedies.md").send().await.text;
    for cause in Cause::ALL {
        assert!(remedies.contains(&format!("id=\"{}\"", cause.name())), "{cause:?}");
    }
    let manual = include_str!("../../../../docs/diagnosis.md");
    for rule in Rule::ALL {
        assert!(manual.contains(&format!("| `{}` ", rule.name())), "{rule:?}");
    }
}

#[tokio::test]
async fn a_late_request_is_no_finding_about_feedback_that_came_before_it() {
    let collector = TestCollector::new("");
    let turns = (1..=300).map(|number| {
        let (region, request) = if number % 5 == 0 { ("sg", 800) } else { ("us", 5) };
        let marks = json!({"feedback": 30 + number % 6, "request": request, "end": 2000});
        turn(number, json!({"dimensions": {"region": region}, "marks": marks}))
    });
    assert_eq!(collector.beacon(turns).status().await, 202);
    let diagnosis = collector.query("diagnosis?metric=first_feedback").await;
    assert_eq!((&diagnosis["turns"], &diagnosis["findings"]), (&json!(300), &json!([])));
}

#[tokio::test]
async fn a_timeout_is_slow_though_other_turns_timed_out_too() {
    let collector = TestCollector::new("");
    let timeout = json!({"outcome": "error", "marks": {"request": 5, "end": 30_000}});
    let turns = (1..=25).map(|number| turn(number, timeout.clone()));
    assert_eq!(collector.beacon(turns).status().await, 202);
    let verdict = &collector.query(&format!("turns/{}", id(1))).await["verdict"];
    assert_eq!((&verdict["metric"], &verdict["cause"]), (&json!("waited"), &json!("unexplained")));
}
