//! Budgets in the settings, and how turns fare under them.

use serde_json::{Value, json};
use tokenglass_server::Config;

use crate::support::{TestCollector, turn};

/// Ten turns of the shop that took 100 to 1,000 ms, and slow ones that no budget is about.
async fn shop(config: &str) -> TestCollector {
    let collector = TestCollector::new(config);
    let waited = |number, ms, dimensions: Value| {
        turn(number, json!({"marks": {"feedback": 55, "visible": ms}, "dimensions": dimensions}))
    };
    let region = |number| if number <= 4 { "eu" } else { "sg" };
    let own = (1..=10).map(|n| waited(n, 100 * n, json!({"app": "shop", "region": region(n)})));
    let others = [
        waited(11, 9000, json!({"app": "help"})),
        waited(12, 9000, json!({"app": "shop", "source": "probe"})),
        waited(13, 9000, json!({"app": "shop", "source": "simulated"})),
    ];
    assert_eq!(collector.beacon(own.chain(others)).status().await, 202);
    collector
}

fn column(answer: &Value, field: &str) -> Value {
    answer["budgets"].as_array().unwrap().iter().map(|budget| budget[field].clone()).collect()
}

const SHOP: &str = r#"
[[budgets]]
rule = "ttft.visible p90 < 800ms"
name = 'The "shop"'
where = ["app:shop"]
severity = "critical"

[[budgets]]
rule = "ttft.visible p50 < 800ms"
where = ["source:probe"]

[[budgets]]
preset = "cache"
"#;

#[tokio::test]
async fn a_budget_judges_real_turns_of_its_scope_within_the_asked_filters() {
    let collector = shop(SHOP).await;
    let answer = collector.query("budgets").await;
    assert_eq!(column(&answer, "state"), json!(["missed", "missed", "no_data"]));
    assert_eq!(column(&answer, "value"), json!([900.0, 9000.0, null]));
    assert_eq!(column(&answer, "attainment"), json!([0.7, 0.0, null]));
    assert_eq!(column(&answer, "target"), json!([0.9, 0.5, 0.5]));
    for (filter, state, turns) in [("region:eu", "too_few", 4), ("app:help", "no_data", 0)] {
        let budget = &collector.query(&format!("budgets?where={filter}")).await["budgets"][0];
        assert_eq!((&budget["state"], &budget["turns"]), (&json!(state), &json!(turns)));
    }
}

#[tokio::test]
async fn the_entry_that_a_preview_gives_sets_the_previewed_budget() {
    let preview = shop(SHOP).await.query("budgets?index=0&limit=950").await;
    assert_eq!(column(&preview, "state"), json!(["met"]));
    let pasted = shop(preview["budgets"][0]["toml"].as_str().unwrap()).await;
    assert_eq!(pasted.query("budgets").await, preview);
}

#[tokio::test]
async fn an_entry_with_control_characters_in_a_label_can_be_pasted() {
    let entry = r#"budgets = [{ rule = "total p90 < 1s", where = ["app:a\u007f\u001bb"] }]"#;
    let answer = TestCollector::new(entry).query("budgets").await;
    Config::from_toml(answer["budgets"][0]["toml"].as_str().unwrap()).unwrap();
}

#[tokio::test]
async fn a_rule_replaces_the_presets_rule_on_the_same_metric_and_turns() {
    let preset = "[[budgets]]\npreset = 'chat'\nwhere = ['app:shop']\n";
    let preview = TestCollector::new(preset).query("budgets?index=1&limit=700").await;
    let rule = "[[budgets]]\nrule = 'ttft.visible p90 <= 700ms'\n";
    for (added, limits) in [
        (preview["budgets"][0]["toml"].as_str().unwrap(), &[700.0][..]),
        (&format!("{rule}where = ['app:shop']"), &[700.0]),
        (&format!("{rule}where = ['app:help']"), &[1000.0, 700.0]),
    ] {
        let answer = TestCollector::new(&format!("{preset}{added}")).query("budgets").await;
        let budgets = answer["budgets"].as_array().unwrap().iter();
        let of_metric = budgets.filter(|budget| budget["metric"] == "ttft.visible");
        assert_eq!(of_metric.map(|it| it["limit"].as_f64().unwrap()).collect::<Vec<_>>(), limits);
    }
}

#[tokio::test]
async fn waits_stand_against_the_ladder_and_their_feedback() {
    let answer = shop("").await.query("budgets/waits?where=app:shop").await;
    let visible =
        json!({"metric": "ttft.visible", "count": 10, "under": [0.0, 0.1, 0.3, 0.9, 1.0]});
    assert_eq!(answer["waits"][1], visible);
    assert_eq!(answer["feedback"]["covered"], 0.9);
}

#[tokio::test]
async fn a_bad_preview_is_refused_with_its_cause() {
    let collector = TestCollector::new(SHOP);
    for (query, cause) in [
        ("preset=email", "chat, chat-fast, voice, cache"),
        ("rule=total", "METRIC QUANTILE"),
        ("index=3", "there are 3"),
        ("limit=5", "choose one"),
        ("index=2&limit=5", "no value of cache.hit_ratio"),
        ("index=0&limit=NaN", "no value of ttft.visible"),
    ] {
        let answer = collector.call("GET", &format!("/api/v1/budgets?{query}")).send().await;
        assert!(answer.status == 400 && answer.text.contains(cause), "{query}: {}", answer.text);
    }
}

#[test]
fn a_mistake_names_its_line_and_never_repeats_a_url() {
    let (budget, hook) = ("[[budgets]]\npreset = 'chat'", "[receivers.team]\nkind = 'slack'");
    for (before, last_line, cause) in [
        ("[[budgets]]", "rule = 'ttft p90 < 1s'", "unknown metric"),
        ("[[budgets]]", "rule = 'total p90 < 800'", "800ms or 1.5s"),
        ("[[budgets]]", "preset = 'email'", "chat, chat-fast"),
        (budget, "[[budgets]]", "one of rule"),
        ("", "budgets = [{ preset = 'chat' }, { preset = 'chat' }]", "an earlier budget"),
        (budget, "severity = 'urgent'", "`critical`"),
        (budget, "limit = 5", "`rule`"),
        (budget, "name = ''", "1 to 80"),
        (budget, "where = ['country:sg']", "unknown dimension"),
        (budget, "where = ['shop']", "dimension:value"),
        (budget, "where = ['kind:Voice']", "one of chat, voice"),
        (budget, "receiver = 'http://localhost/SECRET'", "unknown receiver"),
        (hook, "url = 'localhost/SECRET'", "http or https URL"),
        (hook, "url = 'http://me:SECRET@localhost/'", "without a user"),
        (hook, "url_env = 'http://localhost/SECRET'", "is not set"),
        (hook, "uri = 'http://localhost/SECRET'", "`url`"),
        (hook, "url = http://localhost/SECRET", ""),
        ("[receivers]", "team = 'http://localhost/SECRET'", "expected"),
        ("[receivers]", "team = { kind = 'slack' }", "url or url_env"),
        ("[receivers]", "'http://localhost/SECRET' = { kind = 'slack' }", "name has"),
        ("[alerts]", "check_seconds = 0", "1 to 255"),
        ("[dashboard]", "url = 'glass.example'", "expected a URL"),
    ] {
        let text = format!("# Budgets\n\n{before}\n{last_line}\n");
        let line = format!("line {}, ", text.lines().count());
        for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let message = Config::from_toml(&saved).unwrap_err().to_string();
            assert!(
                message.starts_with(&line) && message.contains(cause),
                "{last_line}: {message}"
            );
            assert!(!message.contains("SECRET"), "{message}");
        }
    }
}

#[tokio::test]
async fn a_rule_without_a_receiver_keeps_the_alerts_of_the_rule_that_it_replaces() {
    let config = "[receivers.team]\nkind = 'webhook'\nurl = 'http://127.0.0.1:9/'\n\
                  [[budgets]]\npreset = 'chat'\nreceiver = 'team'\nseverity = 'critical'\n\
                  [[budgets]]\nrule = 'ttft.visible p95 < 5s'\n";
    let answer = TestCollector::new(config).query("budgets").await;
    let own = answer["budgets"].as_array().unwrap().last().unwrap();
    assert_eq!(
        [&own["limit"], &own["receiver"], &own["severity"]],
        [&json!(5000.0), &json!("team"), &json!("critical")]
    );
}
