//! `tokenglass demo`

use std::time::SystemTime;

use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;
use tokenglass_model::Timestamp;

use crate::support::{Running, tokenglass};

/// One test, because each fresh start simulates a whole week.
#[tokio::test]
async fn the_history_stays_apart_from_real_data_and_a_restart_does_not_double_it() {
    let folder = TempDir::new().unwrap();
    let real = Running::start(&folder, &["serve", "--data", "data"]);
    real.api().send_turn(1).await.unwrap();

    let demo = Running::start(&folder, &["demo", "--data", "data"]);
    assert_eq!(demo.api().query("status").await["sources"], json!(["simulated"]));
    assert_eq!(real.api().query("status").await["sources"], json!(["user"]));
    let newest = "turns?from=-8d&limit=1";
    let first = demo.api().query(newest).await;
    assert!(first["total"].as_u64().unwrap() > 5000);
    let diagnose = ["diagnose", "--from", "-7d", "--collector", &demo.urls[0]];
    let findings =
        String::from_utf8(tokenglass(&folder, &diagnose).output().unwrap().stdout).unwrap();
    for expected in ["source:simulated", "TLS handshakes in region sg", "remedies.md#queueing"] {
        assert!(findings.contains(expected), "{findings}");
    }
    assert!(demo.stop(Signal::TERM).success());

    let demo = Running::start(&folder, &["demo", "--data", "data"]);
    let added = demo.api().query(newest).await["total"].as_u64().unwrap()
        - first["total"].as_u64().unwrap();
    let end_of_first = Timestamp(first["turns"][0]["started_at"].as_i64().unwrap() + 1);
    let now = SystemTime::now().into();
    let due_since = tokenglass_demo::history(end_of_first, now, now).len();
    assert!(added <= due_since as u64, "{added} turns were added, and {due_since} were due");
    assert!(demo.stop(Signal::TERM).success());

    let mut guarded = tokenglass(&folder, &["demo", "--data", "data"]);
    guarded.env("TOKENGLASS_READ_TOKENS", "a-token-for-reading");
    let demo = Running::spawn(guarded);
    for path in ["", "voice.html", "agent", "model/v1/messages", "voice/v1/audio/speech"] {
        assert_eq!(demo.api().status(&format!("/demo/{path}")).await, 401, "{path}");
    }
}
