//! How long data is kept, and what it takes to shorten that.

use std::time::SystemTime;

use serde_json::json;
use tokenglass_model::{DAY_MS, Timestamp};
use tokenglass_server::{Collector, Config};

use crate::support::{TestCollector, id, turn};

/// Starts another collector on the same data, and returns how long it keeps that.
async fn restart(first: &TestCollector, retention: &str) -> Result<Option<u32>, String> {
    let config = Config::from_toml(&format!("retention = {{ {retention} }}")).unwrap();
    let settled = Collector::new(first.store.clone(), config, |_| None).settle_retention().await;
    settled.map(|retention| retention.days).map_err(|error| error.to_string())
}

#[tokio::test]
async fn whole_days_go_once_they_are_90_days_old() {
    let collector = TestCollector::new("");
    collector.collector.settle_retention().await.unwrap();
    let midnight = Timestamp::from(SystemTime::now()).day().plus_ms(-DAY_MS);
    let at = |number, ms| turn(number, json!({"started_at": midnight.plus_ms(ms)}));
    collector.beacon([at(1, -1), at(2, 0)]).send().await;

    for (ms_later, left) in [(90 * DAY_MS - 1, 2), (90 * DAY_MS, 1), (91 * DAY_MS - 1, 1)] {
        collector.collector.expire(midnight.plus_ms(ms_later)).await.unwrap();
        let listing = collector.query("turns?from=-7d").await;
        assert_eq!((&listing["total"], &listing["turns"][0]["id"]), (&json!(left), &json!(id(2))));
    }
}

#[tokio::test]
async fn only_a_confirmed_setting_shortens_it() {
    let collector = TestCollector::new("");
    assert_eq!(restart(&collector, "").await, Ok(Some(90)));
    assert_eq!(restart(&collector, "days = 100").await, Ok(Some(100)));
    assert_eq!(restart(&collector, "").await, Ok(Some(100)), "a default never overrules");
    assert_eq!(restart(&collector, "days = 60").await, Ok(Some(60)), "there is nothing to lose");
    collector.beacon([turn(1, json!({}))]).send().await;

    assert_eq!(restart(&collector, "days = 365").await, Ok(Some(365)));
    assert_eq!(restart(&collector, "").await, Ok(Some(365)), "the config was forgotten");
    let refusal = restart(&collector, "days = 30").await.unwrap_err();
    assert!(
        refusal.contains("for 365 days") && refusal.contains("shorten_from = 365"),
        "{refusal}"
    );
    assert_eq!(restart(&collector, "days = 30, shorten_from = 365").await, Ok(Some(30)));
    assert_eq!(restart(&collector, "days = 30").await, Ok(Some(30)));
    assert!(restart(&collector, "days = 3, shorten_from = 365").await.is_err());
    assert_eq!(restart(&collector, "days = 730").await, Ok(Some(730)));
    assert!(restart(&collector, "days = 30, shorten_from = 365").await.is_err());
}

#[tokio::test]
async fn data_from_before_retention_stays_until_its_owner_decides() {
    let collector = TestCollector::new("");
    collector.beacon([turn(1, json!({}))]).send().await;
    assert_eq!(restart(&collector, "").await, Ok(None));
    let years_on = Timestamp::from(SystemTime::now()).plus_ms(1000 * DAY_MS);
    collector.collector.expire(years_on).await.unwrap();
    assert_eq!(collector.query("turns").await["total"], 1);

    assert!(restart(&collector, "days = 90").await.unwrap_err().contains("without limit"));
    assert_eq!(restart(&collector, "days = 90, shorten_from = 36500").await, Ok(Some(90)));
}

#[test]
fn no_days_is_a_mistake_and_not_a_way_to_say_forever() {
    let message = Config::from_toml("[retention]\ndays = 0").unwrap_err().to_string();
    assert!(message.starts_with("line 2") && message.contains("1 to 36500"), "{message}");
}
