//! Addresses, settings and the data folder.

use std::fs;
use std::net::TcpListener;
use std::time::SystemTime;

use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;
use tokenglass_model::{DAY_MS, Timestamp};

use crate::support::{ANY_PORT, Api, Running, eventually, failure, id, tokenglass};

#[tokio::test]
async fn every_listener_serves_everything() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve", "--listen", ANY_PORT]);
    assert_eq!(collector.urls.len(), 2);
    for (url, number) in collector.urls.iter().zip(1..) {
        assert_eq!(Api::at(url).send_turn(number).await.unwrap(), 202);
        assert_eq!(Api::at(url).query("turns").await["total"], number);
    }
}

#[test]
fn a_network_address_without_tokens_is_refused_before_anything_is_bound() {
    let folder = TempDir::new().unwrap();
    let taken = TcpListener::bind(ANY_PORT).unwrap();
    let taken = taken.local_addr().unwrap().to_string();

    let message = failure(tokenglass(&folder, &["serve", "--listen", &taken]));
    assert!(message.contains(&format!("cannot listen on {taken}")), "{message}");

    let both = ["serve", "--listen", &taken, "--listen", "0.0.0.0:0"];
    let message = failure(tokenglass(&folder, &both));
    assert!(message.contains("read_tokens"), "{message}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_config_mistake_names_its_line_and_prints_no_token() {
    let folder = TempDir::new().unwrap();
    let config = "[access]\nread_tokens = \"secret-token-0123456789\"\n";
    fs::write(folder.path().join("tokenglass.toml"), config).unwrap();
    let message = failure(tokenglass(&folder, &["serve", "--listen", ANY_PORT]));
    assert!(message.contains("tokenglass.toml: line 2"), "{message}");
    assert!(!message.contains("secret"), "{message}");
}

#[test]
fn a_named_config_file_must_exist() {
    let folder = TempDir::new().unwrap();
    let arguments = ["serve", "--listen", ANY_PORT, "--config", "absent.toml"];
    assert!(failure(tokenglass(&folder, &arguments)).contains("cannot read absent.toml"));
}

#[test]
fn a_second_collector_on_one_folder_is_refused() {
    let folder = TempDir::new().unwrap();
    let _first = Running::start(&folder, &["serve"]);
    let message = failure(tokenglass(&folder, &["serve", "--listen", ANY_PORT]));
    assert!(message.contains("in use by another tokenglass"), "{message}");
}

#[test]
fn a_folder_from_a_newer_version_is_refused_and_left_as_it_is() {
    /// In the header of every SQLite file.
    const USER_VERSION: std::ops::Range<usize> = 60..64;
    let folder = TempDir::new().unwrap();
    Running::start(&folder, &["serve"]).stop(Signal::TERM);
    let path = folder.path().join("tokenglass-data/tokenglass.db");
    let mut database = fs::read(&path).unwrap();
    database[USER_VERSION].copy_from_slice(&999_u32.to_be_bytes());
    fs::write(&path, &database).unwrap();

    let message = failure(tokenglass(&folder, &["serve", "--listen", ANY_PORT]));
    assert!(message.contains("format 999") && message.contains("upgrade"), "{message}");
    assert!(fs::read(&path).unwrap() == database);
}

#[tokio::test]
async fn a_shorter_retention_needs_confirming_and_then_removes_old_turns() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve"]);
    let long_ago = Timestamp::from(SystemTime::now()).plus_ms(-40 * DAY_MS);
    let old = json!({"id": id(1), "started_at": long_ago, "outcome": "ok"});
    collector.api().send(vec![old]).await.unwrap();
    collector.api().send_turn(2).await.unwrap();
    collector.stop(Signal::TERM);

    let config = folder.path().join("tokenglass.toml");
    fs::write(&config, "retention.days = 30").unwrap();
    let message = failure(tokenglass(&folder, &["serve", "--listen", ANY_PORT]));
    assert!(message.contains("for 90 days") && message.contains("shorten_from = 90"), "{message}");

    fs::write(&config, "retention = { days = 30, shorten_from = 90 }").unwrap();
    let collector = Running::start(&folder, &["serve"]);
    let api = collector.api();
    eventually(async || api.query("turns?from=-50d").await["total"] == 1).await;
    assert_eq!(api.query("turns").await["turns"][0]["id"], id(2));
}
