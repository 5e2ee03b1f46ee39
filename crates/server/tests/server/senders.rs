//! Who may send beacons and how fast, and what is learnt from their headers.

use std::fs;

use serde_json::json;

use crate::support::{Call, STRANGER, TestCollector, id, turn};

const SLOW_RATE: &str = "[beacons]\nturns_per_second = 1\n";
const ANDROID_CHROME: &str = "Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0 Mobile Safari/537.36";

async fn may_send(collector: &TestCollector, origin: &str) -> bool {
    let preflight =
        collector.call("OPTIONS", "/v1/beacons").header("origin", origin).status().await;
    let answer = collector.beacon([turn(1, json!({}))]).header("origin", origin).send().await;
    assert!([(204, 202), (403, 403)].contains(&(preflight, answer.status)), "{origin}");
    assert_eq!(answer.headers["access-control-allow-origin"], "*");
    answer.status == 202
}

/// At the slow rate, one such beacon uses up minutes.
fn flood(collector: &TestCollector) -> Call {
    collector.beacon((1..=300).map(|n| turn(n, json!({}))))
}

#[tokio::test]
async fn by_default_only_pages_on_localhost_may_send() {
    let collector = TestCollector::new("");
    for origin in ["http://localhost:3000", "http://127.0.0.1", "http://app.localhost"] {
        assert!(may_send(&collector, origin).await, "{origin}");
    }
    for origin in ["https://shop.example", "http://localhost.shop.example", "null"] {
        assert!(!may_send(&collector, origin).await, "{origin}");
    }
}

#[tokio::test]
async fn allowed_origins_replace_the_default_and_match_whole_names() {
    let collector = TestCollector::new(
        "beacons.allowed_origins = ['https://Shop.example:443/', 'https://*.blog.example']",
    );
    for origin in ["https://shop.example", "https://a.blog.example", "https://a.b.blog.example"] {
        assert!(may_send(&collector, origin).await, "{origin}");
    }
    for origin in [
        "http://localhost",
        "http://shop.example",
        "https://shop.example:8443",
        "https://blog.example",
        "https://myblog.example",
        "https://a.blog.example.org",
    ] {
        assert!(!may_send(&collector, origin).await, "{origin}");
    }
}

#[tokio::test]
async fn a_client_beyond_its_rate_is_told_to_retry_and_others_are_not() {
    let collector = TestCollector::new(SLOW_RATE);
    assert_eq!(flood(&collector).peer(STRANGER).status().await, 202);
    let refusal = flood(&collector).peer(STRANGER).send().await;
    assert_eq!(refusal.status, 429);
    assert!(refusal.headers.contains_key("retry-after"));
    assert_eq!(flood(&collector).peer("203.0.113.8").status().await, 202);
}

#[tokio::test]
async fn a_direct_loopback_client_has_no_rate_limit() {
    let collector = TestCollector::new(SLOW_RATE);
    for _ in 0..2 {
        assert_eq!(flood(&collector).status().await, 202);
    }
}

#[tokio::test]
async fn a_forwarding_header_is_not_believed_unless_configured() {
    let collector = TestCollector::new(SLOW_RATE);
    for (address, status) in [("198.51.100.1", 202), ("198.51.100.2", 429)] {
        assert_eq!(flood(&collector).header("x-forwarded-for", address).status().await, status);
    }
}

#[tokio::test]
async fn the_last_address_in_the_configured_header_is_the_client() {
    let config = format!("{SLOW_RATE}client_address_header = 'X-Forwarded-For'");
    let collector = TestCollector::new(&config);
    for (addresses, status) in [
        ("198.51.100.1", 202),
        ("198.51.100.2", 202),
        ("198.51.100.3, 198.51.100.1", 429),
        ("198.51.100.2:50000", 429),
    ] {
        let call = flood(&collector).header("x-forwarded-for", addresses);
        assert_eq!(call.status().await, status, "{addresses}");
    }
}

#[tokio::test]
async fn the_region_comes_from_a_header_only_where_configured() {
    for (config, region) in
        [("", json!(null)), ("beacons.region_header = 'CF-IPCountry'", json!("SG"))]
    {
        let collector = TestCollector::new(config);
        collector.beacon([turn(1, json!({}))]).header("cf-ipcountry", "SG").send().await;
        assert_eq!(collector.query("turns").await["turns"][0]["dimensions"]["region"], region);
    }
}

#[tokio::test]
async fn sent_dimensions_win_over_guessed_ones() {
    let collector = TestCollector::new("beacons.region_header = 'cf-ipcountry'");
    let sent = turn(1, json!({"dimensions": {"region": "apac", "browser": "Brave"}}));
    let call = collector.beacon([sent, turn(2, json!({}))]).header("cf-ipcountry", "SG");
    call.header("user-agent", ANDROID_CHROME).send().await;

    for (number, expected) in [(1, ["apac", "Brave", "Android"]), (2, ["SG", "Chrome", "Android"])]
    {
        let stored = collector.query(&format!("turns/{}", id(number))).await;
        let labels = ["region", "browser", "os"].map(|name| &stored["dimensions"][name]);
        assert_eq!(json!(labels), json!(expected));
    }
}

#[tokio::test]
async fn neither_addresses_nor_user_agents_reach_the_disk() {
    let collector = TestCollector::new("beacons.client_address_header = 'x-forwarded-for'");
    let call = collector.beacon([turn(1, json!({"dimensions": {"app": "findable-app"}}))]);
    let call = call.peer(STRANGER).header("x-forwarded-for", "198.51.100.1");
    call.header("user-agent", ANDROID_CHROME).send().await;

    // Until a checkpoint compresses it, all that is stored is in the log as plain text.
    let bytes = fs::read(collector.folder.path().join("tokenglass.db-wal")).unwrap();
    let disk = String::from_utf8_lossy(&bytes);
    assert!(disk.contains("findable-app"));
    for private in [STRANGER, "198.51.100.1", "Mozilla"] {
        assert!(!disk.contains(private), "{private}");
    }
}
