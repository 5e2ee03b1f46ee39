//! Alerts and `/metrics`, from the real binary.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokenglass_model::Timestamp;

use crate::inbox::Inbox;
use crate::support::{Api, Running, id, tokenglass};

const CONFIG: &str = r#"
alerts.check_seconds = 1
receivers.team = { kind = "webhook", url_env = "TEAM_URL" }

[[budgets]]
preset = "chat"
receiver = "team"
"#;

/// Turns of as many people, whose time to the first word is nearly all queueing.
fn turns(numbers: impl Iterator<Item = u64>, queue_ms: u32) -> Vec<Value> {
    let now = Timestamp::from(SystemTime::now());
    let app = crate::hostile::labels().remove(0);
    let turn = |number| {
        let at = queue_ms + 120;
        json!({"id": id(number), "started_at": now, "outcome": "ok",
               "dimensions": {"user": number, "app": app},
               "marks": {"request": 0, "first_output": at, "first_answer": at, "dom": at,
                         "visible": at + 10, "end": at + 900},
               "measures": {"phase.queue": queue_ms, "phase.prefill": 100}})
    };
    numbers.map(turn).collect()
}

/// Asks for the alerts, and calls `is_done` with them until it agrees.
async fn until(api: &Api, mut is_done: impl AsyncFnMut(&Value) -> bool) {
    let polling = async {
        while !is_done(&api.query("alerts").await).await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), polling).await.unwrap();
}

fn is_delivered(alerts: &Value, message: usize) -> bool {
    alerts["incidents"][0]["messages"][message]["delivery"]["state"] == "delivered"
}

#[tokio::test]
async fn a_breach_sends_one_firing_and_one_resolved_message_across_restarts() {
    let (folder, inbox) = (TempDir::new().unwrap(), Inbox::answering(&[]).await);
    fs::write(folder.path().join("tokenglass.toml"), CONFIG).unwrap();
    let restart = async |before: Option<(Running, Signal)>| {
        before.map(|(running, signal)| running.stop(signal));
        let started_at = Timestamp::from(SystemTime::now()).0;
        let mut command = tokenglass(&folder, &["serve"]);
        command.env("TEAM_URL", &inbox.url);
        let running = Running::spawn(command);
        until(&running.api(), async |it| it["checked_at"].as_i64() >= Some(started_at)).await;
        running
    };

    let collector = restart(None).await;
    // The slow ones miss two budgets.
    collector.api().send([turns(1..=60, 20), turns(61..=100, 40_000)].concat()).await.unwrap();
    until(&collector.api(), async |alerts| is_delivered(alerts, 0)).await;

    let collector = restart(Some((collector, Signal::KILL))).await;
    let (api, mut numbers) = (collector.api(), 101..);
    until(&api, async |alerts| {
        api.send(turns(numbers.by_ref().take(25), 20)).await.unwrap();
        is_delivered(alerts, 1)
    })
    .await;

    let _collector = restart(Some((collector, Signal::TERM))).await;
    assert_eq!(inbox.each("status"), ["firing", "resolved"]);
    assert_eq!(inbox.each("incident")[0]["breaches"].as_array().unwrap().len(), 2);
    for incident in inbox.each("incident") {
        assert_eq!(incident["finding"]["cause"], "queueing");
        assert!(incident["finding"]["facts"]["share"].as_f64() > Some(0.5));
    }
    for file in ["tokenglass.db", "tokenglass.db-wal"] {
        let bytes = fs::read(folder.path().join("tokenglass-data").join(file)).unwrap();
        assert!(!bytes.windows(6).any(|window| window == b"SECRET"));
    }
}

#[tokio::test]
async fn promtool_finds_no_fault_in_the_metrics() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve"]);
    let now = Timestamp::from(SystemTime::now());
    let spoken = json!({"id": id(9), "started_at": now, "outcome": "ok",
                        "dimensions": {"kind": "voice"}, "marks": {"audible": 900}});
    collector
        .api()
        .send([turns(1..=3, 20), vec![spoken, json!("no turn")]].concat())
        .await
        .unwrap();
    let metrics = collector.api().get("/metrics").await;
    assert!(String::from_utf8_lossy(&metrics).contains("tokenglass_ttft_visible_seconds_bucket"));

    let path = format!("{}:{}/target/tools", env::var("PATH").unwrap(), env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new("promtool");
    command.args(["check", "metrics"]).env("PATH", path).stdin(Stdio::piped());
    let mut promtool = command.spawn().expect("scripts/setup installs promtool");
    promtool.stdin.take().unwrap().write_all(&metrics).unwrap();
    assert!(promtool.wait().unwrap().success());
}
