//! Where a request may go, and which requests are model calls.

use futures_util::FutureExt;
use serde_json::Value;

use crate::support::*;

#[tokio::test]
async fn the_path_and_query_go_under_the_base_path_unchanged() {
    let rig = Rig::start().await;
    for target in ["/v1/a%2fb?next=../x&key=k", "//other.invalid/x", "/a..b/..."] {
        let ends = rig.ask(&format!("GET {target} HTTP/1.1\r\nhost: other.invalid\r\n\r\n")).await;
        assert!(ends.request_head.starts_with(&format!("get /base{target} http/1.1")));
    }
}

#[tokio::test]
async fn nothing_leaves_the_base_path_or_names_another_host() {
    let rig = Rig::start().await;
    let (other, other_url) = listen().await;
    let paths = ["/../x", "/a/%2e%2E/x", "/..%2fx", "/%252e%252e/x", "/..%5cx", "/..;/x", "/.."];
    let lines = paths.map(|path| format!("GET {path}")).into_iter().chain([
        format!("GET {other_url}/x"),
        format!("CONNECT {}", other.local_addr().unwrap()),
        "OPTIONS *".into(),
    ]);
    for line in lines {
        let mut client = rig.send(&format!("{line} HTTP/1.1\r\n\r\n")).await;
        assert!(client.read_head().await.starts_with("http/1.1 400"), "{line}");
        assert!(client.read_through("}}").await.contains("tokenglass_tap_error"));
    }
    assert!([&rig.upstream, &other].iter().all(|server| server.accept().now_or_never().is_none()));
}

#[tokio::test]
async fn a_redirect_is_passed_on_and_not_followed() {
    let rig = Rig::start().await;
    let (other, other_url) = listen().await;
    let location = format!("location: {other_url}/\r\n");
    let ends = rig.ask(&post(CHAT, "", "{}")).await.answer(&whole(307, &location, "")).await;
    assert!(ends.response_head.contains(&location));
    assert_eq!(rig.spans().await, []);
    assert!(other.accept().now_or_never().is_none());
}

#[tokio::test]
async fn other_requests_pass_and_make_no_span() {
    let rig = Rig::start().await;
    let json = "content-type: application/json\r\n";
    let requests = ["/v1/embeddings", "/v1/messages/count_tokens", "/v1/threads/a/messages"];
    let requests = requests.map(|path| post(path, "", r#"{"model":"m-1"}"#));
    for request in requests.into_iter().chain([format!("GET {CHAT} HTTP/1.1\r\n\r\n")]) {
        let ends = rig.ask(&request).await.answer(&whole(200, json, r#"{"data":[]}"#)).await;
        assert!(!ends.response_head.contains("server-timing"));
    }
    let pull = rig.ask(&post("/api/pull", "", "{}")).await;
    let mut pull = pull.answer(&stream_head("content-type: application/x-ndjson\r\n")).await;
    pull.pass_and_end(&["{\"digest\":\"a\"}\n", "{\"digest\":\"b\"}\n"]).await;
    assert_eq!(rig.spans().await, []);
}

#[tokio::test]
async fn embeddings_are_no_call_even_where_they_come_in_chunks_or_fail() {
    for rig in [Rig::start().await, Rig::before_a_backend().await] {
        let request = post("/v1/embeddings", "", r#"{"model":"m-1","input":"Hi"}"#);
        let head = stream_head("content-type: application/json\r\n");
        let reply = [r#"{"object":"list","model":"m-1","#, r#""usage":{"prompt_tokens":1}}"#];
        rig.ask(&request).await.answer(&head).await.pass_and_end(&reply).await;
        rig.ask(&request).await.answer(&whole(429, "", "")).await;
        assert_eq!(rig.spans().await, []);
    }
}

#[tokio::test]
async fn once_a_path_has_streamed_a_reply_its_failures_count_too() {
    let rig = Rig::before_a_backend().await;
    let plain = stream_head("content-type: text/plain\r\n");
    rig.ask(&post("/ask", "", "")).await.answer(&plain).await.pass_and_end(&["Hi", " you"]).await;
    rig.ask(&post("/save", "", "")).await.answer(&plain).await.pass_and_end(&["OK"]).await;
    for path in ["/ask", "/save"] {
        rig.ask(&post(path, "", "")).await.answer(&whole(500, "", "")).await;
    }
    let [reply, failure] = rig.calls().await;
    assert!(reply["llm.first_token_ms"].is_f64());
    assert_eq!(reply["tokenglass.dialect"], Value::Null);
    assert_eq!(failure["llm.outcome"], "error");
}

#[tokio::test]
async fn a_path_that_is_named_counts_from_the_start() {
    let rig = Rig::with(|settings| settings.model_paths = vec!["/ask".into()]).await;
    rig.ask(&post("/api/ask?x=1", "", "")).await.answer(&whole(503, "", "")).await;
    let [call] = rig.calls().await;
    assert_eq!(call["http.response.status_code"], 503);
}
