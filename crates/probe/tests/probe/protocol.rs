//! Which rounds a run takes, and what its file holds.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use axum::response::IntoResponse;
use serde_json::json;
use tokenglass_probe::{Plan, Prober, Round, Start, Tally, api};
use tokio::sync::{Barrier, Notify};

use crate::support::*;

#[tokio::test]
async fn the_first_round_is_cold_and_the_rest_reuse_its_connection() {
    let server = serve(async |_| reply()).await;
    let (first, rounds) = probe(ask(&format!("{}/v1?key=secret", server.url)), plan(30)).await;
    assert_eq!(first["url"], format!("{}/v1/chat/completions?key=", server.url));
    let facts = ["type", "version", "probe", "model", "rounds"].map(|name| &first[name]);
    assert_eq!(json!(facts), json!(["run", 1, "api", "m", 30]));
    assert_eq!(first["input"]["chars"], 10);
    assert_eq!(kinds(&rounds), format!("c{}", "w".repeat(29)));

    for (round, (head, _)) in rounds.iter().zip(server.requests.lock().iter()) {
        let facts = ["ok", "err", "resp_len", "t_visible"].map(|name| &round[name]);
        assert_eq!(json!(facts), json!([true, null, 5, null]));
        assert_eq!(round["input_id"], head.headers["x-request-id"].to_str().unwrap());
        let metrics = round["metrics"].as_object().unwrap();
        assert_eq!(metrics.contains_key("connect.tcp"), round["kind"] == "cold");
        assert_eq!(metrics["ttft.callback"], metrics["ttft.request"]);

        let phases = metrics.iter().filter(|(name, _)| name.starts_with("phase."));
        let between = number(&round["t_callback"]) - number(&round["t_submit"]);
        for wait in [between, phases.map(|(_, ms)| number(ms)).sum()] {
            assert!((wait - number(&metrics["ttft.request"])).abs() < 1e-6, "{round}");
        }
    }
}

#[tokio::test]
async fn more_cold_samples_add_rounds() {
    let server = serve(async |_| reply()).await;
    let (first, rounds) = probe(ask(&server.url), Plan { cold: 3, ..plan(3) }).await;
    assert_eq!((&first["rounds"], &*kinds(&rounds)), (&json!(5), "cccww"));
}

#[tokio::test]
async fn a_round_that_had_to_reconnect_is_cold() {
    let connection = |earlier| if earlier == 1 { "close" } else { "keep-alive" };
    let server = serve(move |earlier| async move {
        ([("connection", connection(earlier))], reply()).into_response()
    });
    assert_eq!(kinds(&probe(ask(&server.await.url), plan(4)).await.1), "cwcw");
}

#[tokio::test]
async fn no_round_starts_before_its_interval_is_over() {
    let server = serve(async |_| reply()).await;
    let plan = Plan { interval: Duration::from_millis(20), ..plan(3) };
    let (_, rounds) = probe(ask(&server.url), plan).await;
    assert!(number(&rounds[2]["t_submit"]) - number(&rounds[1]["t_submit"]) > 19.99);
}

/// Answers only once `count` requests are waiting.
async fn serve_in_groups(count: usize) -> Server {
    let barrier = Arc::new(Barrier::new(count));
    serve(move |_| {
        let barrier = barrier.clone();
        async move {
            barrier.wait().await;
            reply()
        }
    })
    .await
}

#[tokio::test]
async fn concurrent_rounds_are_in_flight_together() {
    let server = serve_in_groups(3).await;
    let (_, rounds) = probe(ask(&server.url), Plan { concurrency: Some(3), ..plan(9) }).await;
    assert_eq!(kinds(&rounds), "cccwwwwww");
    assert!(rounds.iter().zip(0..).all(|(round, seq)| round["seq"] == seq && round["ok"] == true));
}

#[tokio::test]
async fn an_open_loop_does_not_wait_for_replies() {
    let server = serve_in_groups(4).await;
    let (_, rounds) = probe(ask(&server.url), Plan { rate: Some(200.0), ..plan(4) }).await;
    assert_eq!(kinds(&rounds), "cccc");
    assert!(rounds.iter().all(|round| round["ok"] == true));
}

#[tokio::test]
async fn a_round_that_queues_for_a_connection_counts_from_its_schedule() {
    let server = serve(async |_| reply()).await;
    let plan = Plan { rate: Some(100_000.0), concurrency: Some(1), ..plan(5) };
    let (_, rounds) = probe(ask(&server.url), plan).await;
    assert_eq!(kinds(&rounds), "cwwww");
    for pair in rounds.windows(2) {
        assert!((number(&pair[1]["t_submit"]) - number(&pair[0]["t_submit"]) - 0.01).abs() < 0.002);
        assert!(number(&pair[1]["t_callback"]) > number(&pair[0]["t_callback"]));
    }
}

#[tokio::test]
async fn a_stopped_run_keeps_the_rounds_that_had_ended() {
    let stop = Arc::new(Notify::new());
    let third = stop.clone();
    let server = serve(move |earlier| {
        let third = third.clone();
        async move {
            if earlier == 2 {
                third.notify_one();
                pending::<()>().await;
            }
            reply()
        }
    });
    let folder = tempfile::tempdir().unwrap();
    let (out, call) = (folder.path().join("run"), call(&ask(&server.await.url)).unwrap());
    let run = begin(plan(9), &out, &call).unwrap();
    api::measure(run, call, async move { stop.notified().await }).await.unwrap();
    assert_eq!(kinds(&read(&out).1), "cw");
}

#[tokio::test]
async fn a_run_that_cannot_take_a_round_leaves_no_file() {
    struct Broken;
    impl Prober for Broken {
        async fn round(&mut self, _: Start) -> anyhow::Result<Round> {
            anyhow::bail!("no browser")
        }
    }
    let (folder, server) = (tempfile::tempdir().unwrap(), serve(async |_| reply()).await);
    let out = folder.path().join("run");
    let run = begin(plan(1), &out, &call(&ask(&server.url)).unwrap()).unwrap();
    let error = run.one_at_a_time(&mut Broken, pending::<()>()).await.unwrap_err();
    assert_eq!((&*error.to_string(), out.exists()), ("no browser", false));
}

#[test]
fn the_probe_is_the_bottleneck_once_it_could_move_the_99th_percentile() {
    let is_bottleneck = |late, written| Tally { late, written, ..Tally::default() }.is_bottleneck();
    assert!(is_bottleneck(1, 30) && is_bottleneck(11, 1000));
    assert!(!is_bottleneck(0, 30) && !is_bottleneck(10, 1000));
}
