//! However a call ends, both sides learn of it, and the span says how.

use serde_json::Value;
use tokio::net::TcpSocket;

use crate::support::*;

#[tokio::test]
async fn a_client_that_leaves_cancels_a_silent_upstream() {
    let rig = Rig::start().await;
    let mut ends = rig.stream().await;
    for word in ["one", "two", "six"] {
        ends.pass(text(word)).await;
    }
    drop(ends.client);
    assert_eq!(ends.upstream.read_to_close().await, b"");
    let [call] = rig.calls().await;
    assert_eq!((&call["llm.outcome"], &call["llm.reply_chars"]), (&"cancelled".into(), &9.into()));
    assert!(call["llm.first_token_ms"].is_f64() && call["llm.gap.max_ms"].is_f64());
}

#[tokio::test]
async fn a_client_that_leaves_before_the_headers_cancels_too() {
    let rig = Rig::start().await;
    let request = post(CHAT, "", "{\"model\":1}");
    for sent in [&request[..], &request[..request.len() - 3]] {
        let mut ends = rig.ask(sent).await;
        drop(ends.client);
        assert_eq!(ends.upstream.read_to_close().await, b"");
    }
    for call in rig.calls::<2>().await {
        assert_eq!(call["llm.outcome"], "cancelled");
        assert_eq!(call["http.response.status_code"], Value::Null);
    }
}

#[tokio::test]
async fn a_client_that_leaves_at_the_end_marker_has_its_reply() {
    let rig = Rig::start().await;
    let mut ends = rig.stream().await;
    ends.pass(text("Hi") + DONE).await;
    drop(ends);
    let [call] = rig.calls().await;
    assert_eq!(call["llm.outcome"], "ok");
}

#[tokio::test]
async fn a_reset_reaches_the_client_as_a_failure() {
    let rig = Rig::start().await;
    let mut ends = rig.stream().await;
    ends.pass(text("one")).await;
    ends.pass(text("two")).await;
    ends.upstream.reset();
    assert_eq!(ends.client.read_to_close().await, b"", "no last chunk may be added");
    let [call] = rig.calls().await;
    assert_eq!(call["llm.outcome"], "truncated");
    assert!(call["llm.first_token_ms"].is_f64());
}

#[tokio::test]
async fn what_came_just_before_a_break_is_delivered() {
    let rig = Rig::start().await;
    let Ends { mut client, mut upstream, .. } = rig.ask(&post(CHAT, "", "{}")).await;
    upstream
        .write([stream_head(EVENTS).into_bytes(), chunk(text("last").as_bytes())].concat())
        .await;
    drop(upstream);
    client.read_head().await;
    assert_eq!(client.read_chunk().await, text("last").as_bytes());
    assert_eq!(client.read_to_close().await, b"");
}

#[tokio::test]
async fn a_clean_end_without_a_finish_is_truncation() {
    let rig = Rig::start().await;
    rig.stream().await.pass_and_end(&[&text("one"), &text("two")]).await;
    let [span] = rig.spans().await.try_into().unwrap();
    let call = attributes(&span.attributes);
    assert_eq!((&call["llm.outcome"], span.status.unwrap().code), (&"truncated".into(), 2));
    assert!(call["llm.first_token_ms"].is_f64());
}

#[tokio::test]
async fn an_upstream_that_is_down_gives_502_and_a_failed_call() {
    // Bound but not listening: it refuses, and no other test can take its port.
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", closed.local_addr().unwrap());
    let rig = Rig::with(|settings| settings.upstream = url.parse().unwrap()).await;
    assert!(rig.send(&post(CHAT, "", "{}")).await.read_head().await.starts_with("http/1.1 502"));
    let [call] = rig.calls().await;
    assert_eq!(call["llm.outcome"], "error");
    assert_eq!(call["http.response.status_code"], 502);
}

#[tokio::test]
async fn stopping_lets_calls_finish_and_reports_those_that_it_cuts() {
    let rig = Rig::start().await;
    let (mut quick, mut slow) = (rig.stream().await, rig.stream().await);
    rig.stop.notify_one();
    slow.pass(text("Hi")).await;
    quick.pass_and_end(&[&text("Hi"), DONE]).await;
    // The tap closes a connection that has finished only when it is stopping.
    assert_eq!(quick.client.read_to_close().await, b"");

    rig.cut.notify_one();
    assert_eq!(slow.client.read_to_close().await, b"");
    assert_eq!(rig.calls().await.map(|call| call["llm.outcome"].clone()), ["ok", "truncated"]);
}
