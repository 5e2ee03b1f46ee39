//! Replies that fail stay in the file, with their cause.

use std::time::Duration;

use axum::response::{Html, IntoResponse};
use futures_util::{StreamExt, stream};
use http::StatusCode;
use serde_json::json;
use tokenglass_probe::Plan;

use crate::support::*;

#[tokio::test]
async fn each_failure_names_its_cause_and_none_quotes_the_reply() {
    let server = serve(async |earlier| match earlier {
        0 => (StatusCode::UNAUTHORIZED, "wrong key: secret").into_response(),
        1 => (StatusCode::FOUND, [("location", "/elsewhere")]).into_response(),
        2 => events(stream::iter([TOKEN, "data: {\"error\":{\"message\":\"secret\"}}\n\n"])),
        3 => events(stream::iter([TOKEN])),
        4 => events(stream::iter([DONE])),
        5 => axum::Json(
            json!({"choices": [{"message": {"content": "héllo"}, "finish_reason": "stop"}]}),
        )
        .into_response(),
        6 => Html("<p>héllo").into_response(),
        _ => reply(),
    });
    let (_, rounds) = probe(ask(&server.await.url), plan(8)).await;
    let causes = json!([
        "HTTP 401: check the key and --key-env",
        "HTTP 302: redirects are not followed",
        "the stream reported an error",
        "the stream was cut off",
        "the reply held no streamed output",
        "the reply held no streamed output",
        "the reply is compressed, or its content type is no stream's",
        null,
    ]);
    assert_eq!(json!(Vec::from_iter(rounds.iter().map(|round| &round["err"]))), causes);
    assert_eq!(kinds(&rounds), "cwwwwwww");
    for round in &rounds {
        assert_eq!(round["ok"], round["err"].is_null());
        assert_eq!(round["ok"], round["metrics"]["total"].is_number());
    }
}

#[tokio::test]
async fn a_reply_that_never_ends_times_out_and_the_run_goes_on() {
    let server = serve(async |_| events(stream::iter([TOKEN]).chain(stream::pending()))).await;
    let plan = Plan { timeout: Duration::from_millis(30), ..plan(2) };
    let (_, rounds) = probe(ask(&server.url), plan).await;
    assert_eq!(kinds(&rounds), "cc");
    assert!(rounds.iter().all(|round| round["ok"] == false && round["err"] == "timeout"));
}

#[tokio::test]
async fn a_refused_connection_is_a_failed_cold_round() {
    // Bound, so that nobody else takes the port, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    let (_, rounds) = probe(ask(&url), plan(2)).await;
    assert_eq!(kinds(&rounds), "cc");
    assert!(rounds[1]["err"].as_str().unwrap().starts_with("cannot connect to 127.0.0.1"));
    assert!(rounds[1]["t_callback"].is_null() && rounds[1]["resp_len"].is_null());
}
