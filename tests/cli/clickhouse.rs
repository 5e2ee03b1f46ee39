//! Collectors that keep their data in ClickHouse.

use std::collections::BTreeSet;
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use axum::http::Request;
use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokenglass_client::{Client, full};
use tokenglass_model::Timestamp;
use tokio::sync::mpsc;

use crate::clickhouse_server::{new_database, origin};
use crate::inbox::Inbox;
use crate::relay::{self, Relay};
use crate::support::{Running, failure, id, tokenglass};

const CREDENTIALS: [&str; 2] = ["TOKENGLASS_STORE_USER", "TOKENGLASS_STORE_PASSWORD"];

fn serve(folder: &TempDir, store: &str) -> Command {
    let mut command = tokenglass(folder, &["serve", "--store", store]);
    command.envs(env::vars().filter(|(name, _)| CREDENTIALS.contains(&name.as_str())));
    command
}

async fn until(mut is_done: impl AsyncFnMut() -> bool) {
    let polling = async {
        while !is_done().await {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), polling).await.unwrap();
}

/// Absent where the collector gave no answer.
async fn status(url: &str, route: &str, body: Option<&Value>) -> Option<u16> {
    let request = if body.is_some() { Request::post(route) } else { Request::get(route) };
    let body = full(body.map_or(String::new(), Value::to_string));
    let request = request.header("content-type", "application/json").body(body).unwrap();
    let exchange = Client::new(url.parse().unwrap()).send(request).await.ok()?;
    Some(exchange.response.status().as_u16())
}

/// The route and the body of the page's half of a turn, and of the backend's.
fn halves(number: u64) -> [(&'static str, Value); 2] {
    let (now, span_id) = (Timestamp::from(SystemTime::now()).0, format!("{number:016x}"));
    let turn = json!({"id": id(number), "trace_id": id(number), "span_id": span_id,
        "started_at": now, "outcome": "ok", "marks": {"request": 0, "first_output": 500}});
    let span = json!({"traceId": id(number), "spanId": span_id, "name": "chat", "kind": 3,
        "startTimeUnixNano": format!("{now}000000"), "endTimeUnixNano": format!("{}000000", now + 900),
        "attributes": [{"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}}]});
    [
        ("/v1/beacons", json!({"version": 1, "turns": [turn]})),
        ("/v1/traces", json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]})),
    ]
}

/// The trace and the witness of each turn.
async fn listed(collector: &Running) -> Vec<(String, String)> {
    let listing = collector.api().query("turns?limit=10000").await;
    let label = |turn: &Value, name| turn["dimensions"][name].as_str().unwrap().to_owned();
    let turns = listing["turns"].as_array().unwrap().iter();
    turns.map(|turn| (label(turn, "trace_id"), label(turn, "witness"))).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn two_collectors_with_one_killed_end_with_every_acknowledged_turn_exactly_once() {
    const SENDERS: u64 = 40;
    let (folder, store) = (TempDir::new().unwrap(), format!("{}/{}", origin(), new_database()));
    let [killed, survivor] = [(); 2].map(|()| Running::spawn(serve(&folder, &store)));

    // Both halves of a turn leave at once, each for another collector. Nothing is sent again.
    let (acknowledge, mut acknowledgements) = mpsc::unbounded_channel();
    for sender in 1..=SENDERS {
        let (mut urls, acknowledge) =
            ([&killed, &survivor].map(|it| it.urls[0].clone()), acknowledge.clone());
        urls.rotate_left(sender as usize % 2);
        tokio::spawn(async move {
            for number in (sender..).step_by(SENDERS as usize) {
                let [(beacons, beacon), (traces, export)] = halves(number);
                let (page, backend) = tokio::join!(
                    status(&urls[0], beacons, Some(&beacon)),
                    status(&urls[1], traces, Some(&export)),
                );
                let taken = (page == Some(202), backend == Some(200));
                acknowledge.send((number, taken)).unwrap();
                if page.is_none() || backend.is_none() {
                    break;
                }
            }
        });
    }
    drop(acknowledge);

    // It dies just after acknowledging, before its next sweep.
    let mut sent = Vec::new();
    while sent.iter().filter(|(_, taken)| *taken == (true, true)).count() < 200 {
        sent.push(acknowledgements.recv().await.expect("a collector has gone"));
    }
    killed.stop(Signal::KILL);
    while let Some(late) = acknowledgements.recv().await {
        sent.push(late);
    }

    // A half that was not acknowledged may have been stored all the same.
    until(async || {
        let turns = listed(&survivor).await;
        sent.iter().all(|&(number, (page, backend))| {
            let own = Vec::from_iter(turns.iter().filter(|(trace, _)| *trace == id(number)));
            match own[..] {
                [] => !page && !backend,
                [(_, witness)] => !(page && witness == "server" || backend && witness == "client"),
                _ => false,
            }
        })
    })
    .await;
    assert!(!fs::exists(folder.path().join("tokenglass-data")).unwrap());
}

#[tokio::test(flavor = "multi_thread")]
async fn while_clickhouse_is_down_everything_answers_503_and_then_recovers_unaided() {
    let (folder, relay) = (TempDir::new().unwrap(), Relay::start(false, None).await);
    let store = format!("http://127.0.0.1:{}/{}", relay.port, new_database());
    let collector = Running::spawn(serve(&folder, &store));
    let url = &collector.urls[0];

    // It is down at the start, and once more later.
    for number in [1, 2] {
        relay.is_up.send_replace(false);
        for (route, body) in halves(10 + number) {
            assert_eq!(status(url, route, Some(&body)).await, Some(503), "{route}");
        }
        for route in ["/healthz", "/metrics", "/api/v1/turns", "/api/v1/summary?metric=total"] {
            assert_eq!(status(url, route, None).await, Some(503), "{route}");
        }

        relay.is_up.send_replace(true);
        until(async || status(url, "/healthz", None).await == Some(200)).await;
        let [(route, beacon), _] = halves(number);
        assert_eq!(status(url, route, Some(&beacon)).await, Some(202));
        until(async || listed(&collector).await.len() == number as usize).await;
    }
    let traces = BTreeSet::from_iter(listed(&collector).await.into_iter().map(|(trace, _)| trace));
    assert_eq!(traces, [id(1), id(2)].into());
}

#[tokio::test(flavor = "multi_thread")]
async fn tls_needs_a_trusted_certificate_and_the_password_is_sent_but_never_shown() {
    let folder = TempDir::new().unwrap();
    let relay = Relay::start(true, Some(relay::tls(folder.path()))).await;
    let store = format!("https://127.0.0.1:{}/{}", relay.port, new_database());
    // The front takes any password, and a real server only its own.
    let is_real = env::var_os("CLICKHOUSE_URL").is_some();
    let password = if is_real { env::var(CREDENTIALS[1]).ok() } else { Some("SECRET".into()) };

    for (roots, health) in [("other.pem", 503), ("ca.pem", 200)] {
        let mut command = serve(&folder, &store);
        command.envs(password.iter().map(|password| (CREDENTIALS[1], format!("{password}\n"))));
        command.env("SSL_CERT_FILE", roots).stderr(Stdio::piped());
        let mut collector = Running::spawn(command);
        assert_eq!(status(&collector.urls[0], "/healthz", None).await, Some(health));

        let (mut errors, mut log) = (collector.process.stderr.take().unwrap(), String::new());
        drop(collector);
        errors.read_to_string(&mut log).unwrap();
        assert_eq!(log.contains("invalid peer certificate"), health == 503, "{log}");
        assert!(!log.contains("SECRET"));
        let request = relay.request.lock().unwrap().clone();
        if let Some(password) = &password {
            assert_eq!(
                request.contains(&format!("x-clickhouse-key: {password}\r\n")),
                health == 200
            );
        }
    }

    let refusal = failure(serve(&folder, &store.replace("//", "//me:SECRET@")));
    assert!(refusal.contains(CREDENTIALS[1]) && !refusal.contains("SECRET"), "{refusal}");
}

#[tokio::test(flavor = "multi_thread")]
async fn one_collector_sends_the_alerts_and_its_successor_keeps_their_ids() {
    let (folder, inbox) = (TempDir::new().unwrap(), Inbox::answering(&[]).await);
    let store = format!("{}/{}", origin(), new_database());
    let start = |is_enabled: bool| {
        let config = format!(
            "alerts = {{ enabled = {is_enabled}, check_seconds = 1 }}
             receivers.team = {{ kind = \"webhook\", url_env = \"TEAM_URL\" }}
             budgets = [{{ preset = \"chat\", receiver = \"team\" }}]"
        );
        fs::write(folder.path().join("tokenglass.toml"), config).unwrap();
        let mut command = serve(&folder, &store);
        command.env("TEAM_URL", &inbox.url);
        Running::spawn(command)
    };
    let (sender, other) = (start(true), start(false));
    let alerts = async || other.api().query("alerts").await;

    let now = Timestamp::from(SystemTime::now());
    let slow = |number| {
        json!({"id": id(number), "started_at": now, "outcome": "ok",
               "dimensions": {"user": number}, "marks": {"visible": 40_000}})
    };
    assert_eq!(other.api().send((1..=100).map(slow).collect()).await.unwrap(), 202);
    let state = "/incidents/0/messages/0/delivery/state";
    until(async || alerts().await.pointer(state).is_some_and(|it| it == "delivered")).await;
    let incident = alerts().await["incidents"][0]["id"].clone();

    sender.stop(Signal::KILL);
    let (restarted_at, _successor) = (Timestamp::from(SystemTime::now()).0, start(true));
    until(async || alerts().await["checked_at"].as_i64() >= Some(restarted_at)).await;
    let incidents = alerts().await["incidents"].as_array().unwrap().clone();
    assert_eq!(Vec::from_iter(incidents.iter().map(|it| &it["id"])), [&incident]);
    assert_eq!(inbox.each("status"), ["firing"]);
    assert_eq!(inbox.each("incident")[0]["id"], incident);
}
