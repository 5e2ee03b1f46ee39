//! Which calls go to the standby, what it is sent, and what the spans say.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokenglass_tap::{Settings, StandbySettings};
use tokio::net::{TcpListener, TcpSocket};

use crate::support::*;

const BODY: &str = r#"{"messages":[{"model":"x"}], "model" : "m-1","stream":true,"n":1.0}"#;
const KEYS: &str = "authorization: Bearer secret\r\nx-api-key: secret\r\ncookie: secret\r\n\
    x-vendor-token: secret\r\n";

async fn start(change: impl FnOnce(&mut Settings)) -> (Rig, TcpListener) {
    let (standby, url) = listen().await;
    let rig = Rig::with(|settings| {
        settings.provider = Some("first".into());
        settings.standby = Some(StandbySettings {
            upstream: format!("{url}/spare").parse().unwrap(),
            key: Some("spare-key".parse().unwrap()),
            key_header: None,
            model: Some("m-2".into()),
            provider: Some("second".into()),
            threshold: Duration::from_secs(600),
            percent: 50,
            patience: Duration::from_secs(600),
        });
        change(settings);
    });
    (rig.await, standby)
}

/// The next request at `vendor`, as the ends of `client`'s call, and its body.
async fn arrival(vendor: &TcpListener, client: Wire) -> (Ends, String) {
    let mut upstream = Wire::new(soon(vendor.accept()).await.unwrap().0);
    let request_head = upstream.read_head().await;
    let length = request_head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let body = upstream.read_exactly(length.unwrap().parse().unwrap()).await;
    let ends = Ends { client, upstream, request_head, response_head: String::new() };
    (ends, String::from_utf8(body).unwrap())
}

async fn reply(ends: Ends) -> Ends {
    let mut ends = ends.answer(&stream_head(&format!("{EVENTS}set-cookie: a=b\r\n"))).await;
    ends.pass_and_end(&[&text("Hi"), DONE]).await;
    ends
}

async fn refuse(mut ends: Ends, status: u16) -> Wire {
    ends.upstream.write(whole(status, "", "no")).await;
    ends.client
}

fn facts(span: &Value) -> Value {
    let keys = ["tokenglass.standby", "gen_ai.provider.name", "http.response.status_code"];
    keys.map(|key| span[key].clone()).into()
}

#[tokio::test]
async fn a_refusal_goes_to_the_standby_with_its_own_key_and_model() {
    for (status, reason) in [(429, "rate_limited"), (503, "server_error")] {
        let (rig, standby) = start(|_| {}).await;
        let first = rig.ask(&post(&format!("{CHAT}?key=secret"), KEYS, BODY)).await;
        assert!(first.request_head.contains("bearer secret"));
        assert!(!first.request_head.contains("spare"));

        let (second, body) = arrival(&standby, refuse(first, status).await).await;
        let head = &second.request_head;
        assert!(head.starts_with("post /spare/v1/chat/completions http"), "{head}");
        assert!(head.contains("authorization: bearer spare-key") && !head.contains("secret"));
        assert_eq!(body, BODY.replace("m-1", "m-2"));
        assert!(!reply(second).await.response_head.contains("cookie"));

        let counted = format!("switches_total{{reason=\"{reason}\"}} 1");
        until(async || rig.metrics().await.contains(&counted)).await;
        let [call, failed, answered] = rig.calls().await;
        assert_eq!(facts(&call), json!([reason, "second", 200]));
        assert_eq!(call["gen_ai.request.model"], "m-2");
        assert_eq!([failed, answered].map(|span| facts(&span)[2].clone()), [status, 200]);
    }
}

#[tokio::test]
async fn a_refused_connection_goes_to_the_standby_in_each_vendors_way() {
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", closed.local_addr().unwrap());
    let gemini = "/v1/models/m-1:streamGenerateContent?key=secret&alt=sse";
    let cases = [
        ("/v1/messages", "/v1/messages", "x-api-key"),
        (gemini, "/v1/models/m-2:streamgeneratecontent?alt=sse", "x-goog-api-key"),
    ];
    for (path, moved, header) in cases {
        let (rig, standby) = start(|settings| settings.upstream = url.parse().unwrap()).await;
        let (ends, _) = arrival(&standby, rig.send(&post(path, KEYS, "{}")).await).await;
        let head = reply(ends).await.request_head;
        assert!(head.starts_with(&format!("post /spare{moved} http")), "{head}");
        assert!(head.contains(&format!("{header}: spare-key")) && !head.contains("secret"));
        assert_eq!(facts(&rig.calls::<3>().await[0]), json!(["no_answer", "second", 200]));
    }
}

#[tokio::test]
async fn the_client_gets_the_primarys_error_when_both_fail() {
    let (rig, standby) = start(|_| {}).await;
    let client = refuse(rig.ask(&post(CHAT, "", BODY)).await, 429).await;
    let mut client = refuse(arrival(&standby, client).await.0, 401).await;
    assert!(client.read_head().await.starts_with("http/1.1 429"));
    assert_eq!(client.read_exactly(2).await, b"no");
    let [call, _, second] = rig.calls().await;
    assert_eq!((facts(&call), &facts(&second)[2]), (json!(["failed", "first", 429]), &json!(401)));
}

#[tokio::test]
async fn a_silent_standby_is_given_up_at_its_deadline() {
    let patience = Duration::from_millis(200);
    let (rig, _silent) = start(|it| it.standby.as_mut().unwrap().patience = patience).await;
    let asked = rig.ask(&post(CHAT, "", BODY)).await;
    let refused_at = Instant::now();
    let mut client = refuse(asked, 503).await;
    assert!(client.read_head().await.starts_with("http/1.1 503"));
    assert!(refused_at.elapsed() >= patience);
    assert_eq!(client.read_exactly(2).await, b"no");
    let [call, _, second] = rig.calls().await;
    assert_eq!(facts(&call), json!(["failed", "first", 503]));
    assert_eq!(facts(&second)[2], Value::Null);
}

/// The standby never accepts here, so a switch would hang.
#[tokio::test]
async fn what_only_the_primary_can_answer_stays_there() {
    let (rig, _standby) = start(|_| {}).await;
    let too_long = json!({"prompt": "x".repeat(4 << 20)}).to_string();
    let cases = [
        (CHAT, BODY, 400),
        (CHAT, "not JSON", 500),
        (CHAT, r#"{"api_key":"secret"}"#, 500),
        (CHAT, r#"{"extra_headers":{"Authorization":"Bearer secret"}}"#, 500),
        ("/v1/responses", r#"{"previous_response_id":"r"}"#, 500),
        ("/v1/embeddings", BODY, 500),
    ];
    for (path, body, status) in cases {
        rig.ask(&post(path, "", body)).await.answer(&whole(status, "", "no")).await;
    }

    // Its length shows only as it is read.
    let head = format!("POST {CHAT} HTTP/1.1\r\nhost: tap\r\ntransfer-encoding: chunked\r\n\r\n");
    let mut client = rig.send(&head).await;
    let write = async {
        client.write_chunk(&too_long).await;
        client.write_chunk("").await;
    };
    let read = async {
        let (mut upstream, mut body) = (rig.accept().await, Vec::<u8>::new());
        upstream.read_head().await;
        while let chunk @ [_, ..] = &upstream.read_chunk().await[..] {
            body.extend(chunk);
        }
        assert!(body == too_long.as_bytes());
        upstream.write(whole(500, "", "no")).await;
    };
    tokio::join!(write, read);
    assert!(client.read_head().await.starts_with("http/1.1 500"));
}

#[tokio::test]
async fn a_reply_that_has_begun_is_never_switched() {
    let (rig, _standby) = start(|_| {}).await;
    let mut ends = rig.ask(&post(CHAT, "", BODY)).await.answer(&stream_head(EVENTS)).await;
    ends.pass(text("Hi")).await;
    ends.upstream.reset();
    assert_eq!(ends.client.read_to_close().await, b"");
    let [call] = rig.calls().await;
    assert_eq!(facts(&call), json!([null, "first", 200]));
    assert_eq!(call["llm.outcome"], "truncated");
}

#[tokio::test]
async fn half_the_calls_leave_a_slow_primary_and_return_if_the_standby_fails() {
    let (rig, standby) =
        start(|settings| settings.standby.as_mut().unwrap().threshold = Duration::ZERO).await;
    let request = post(CHAT, "", BODY);
    // Replies that are not streamed have no first token to be late.
    for _ in 0..7 {
        rig.ask(&post(CHAT, "", "{}")).await.answer(&whole(200, "", "{}")).await;
    }
    for _ in 0..6 {
        reply(rig.ask(&request).await).await;
    }
    assert!(rig.metrics().await.contains("tokenglass_tap_diverting 1"));
    reply(arrival(&standby, rig.send(&request).await).await.0).await;
    reply(rig.ask(&request).await).await;
    let client = refuse(arrival(&standby, rig.send(&request).await).await.0, 404).await;
    let (ends, body) = arrival(&rig.upstream, client).await;
    assert_eq!(body, BODY);
    reply(ends).await;

    let spans = rig.calls::<18>().await;
    let switched = spans.iter().map(facts).filter(|facts| !facts[0].is_null());
    let expected = [json!(["slow", "second", 200]), json!(["failed", "first", 200])];
    assert_eq!(switched.collect::<Vec<_>>(), expected);
}
