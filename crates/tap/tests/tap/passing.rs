//! Bodies pass as they are and at once. Only the headers of one hop change.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use http::{Request, Version};
use http_body_util::BodyExt;
use hyper_util::rt::{TokioExecutor, TokioIo};
use serde_json::Value;
use tokenglass_client::full;
use tokenglass_stream::LONGEST_FRAME;
use tokio::net::TcpStream;

use crate::support::*;

#[tokio::test]
async fn a_second_hop_is_told_not_to_buffer_and_nothing_is_compressed() {
    let rig = Rig::start().await;
    let ends = rig.ask(&post(CHAT, "accept-encoding: gzip\r\n", "{}")).await;
    let mut ends = ends.answer(&stream_head(EVENTS)).await;
    assert!(ends.response_head.contains("x-accel-buffering: no"));
    assert!(!ends.response_head.contains("content-encoding"));
    ends.pass_and_end(&[&text("one"), &text("two"), DONE]).await;
}

#[tokio::test]
async fn a_frame_that_is_cut_at_any_byte_passes_and_counts_alike() {
    let rig = Rig::start().await;
    let frames = ["\n", "\r\n"].map(|ending| text("a b 中🙂").replace('\n', ending).into_bytes());
    let mut ends = rig.stream().await;
    let mut sent = 0;
    for frame in &frames {
        for cut in 1..frame.len() {
            ends.pass(&frame[..cut]).await;
            ends.pass(&frame[cut..]).await;
            sent += 6;
        }
    }
    ends.pass_and_end(&[DONE]).await;
    let [call] = rig.calls().await;
    assert_eq!(call["llm.reply_chars"], sent);
}

#[tokio::test]
async fn a_compressed_stream_passes_compressed_and_is_measured() {
    let rig = Rig::start().await;
    let ends = rig.ask(&post(CHAT, "accept-encoding: br, gzip;q=0.5, zstd\r\n", "{}")).await;
    assert!(ends.request_head.contains("accept-encoding: gzip;q=0.5\r\n"));
    let mut ends = ends.answer(&stream_head(&format!("{EVENTS}content-encoding: gzip\r\n"))).await;
    assert!(ends.response_head.contains("content-encoding: gzip"));

    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    for frame in [text("Hi"), text(&"long ".repeat(40_000)), DONE.into()] {
        gzip.write_all(frame.as_bytes()).and_then(|()| gzip.flush()).unwrap();
        ends.pass(std::mem::take(gzip.get_mut())).await;
    }
    ends.pass(gzip.finish().unwrap()).await;
    ends.pass("").await;
    let [call] = rig.calls().await;
    assert_eq!((&call["llm.reply_chars"], &call["llm.outcome"]), (&200_002.into(), &"ok".into()));
    assert!(call["llm.gap.max_ms"].is_f64());
}

#[tokio::test]
async fn what_cannot_be_read_still_passes_and_gives_no_figure() {
    let rig = Rig::start().await;
    let too_long = text(&"a".repeat(LONGEST_FRAME)) + &text("b");
    let replies: [(&str, &[u8]); 4] = [
        ("", b"data: \xff\x00{{{\n\n"),
        ("", too_long.as_bytes()),
        ("content-encoding: br\r\n", b"\x1b\x07"),
        ("content-encoding: gzip\r\n", b"not gzip at all"),
    ];
    for (coding, body) in replies {
        let ends = rig.ask(&post(CHAT, "", "{}")).await;
        let mut ends = ends.answer(&stream_head(&format!("{EVENTS}{coding}"))).await;
        for piece in body.chunks(16_000).chain([&b""[..]]) {
            ends.pass(piece).await;
        }
    }
    for call in rig.calls::<4>().await {
        assert_eq!([&call["llm.first_token_ms"], &call["llm.reply_chars"]], [&Value::Null; 2]);
    }
}

#[tokio::test]
async fn a_request_body_streams_even_past_the_size_that_is_read() {
    let rig = Rig::start().await;
    let head = format!("POST {CHAT} HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n");
    let (mut client, mut upstream) = (rig.send(&head).await, rig.accept().await);
    upstream.read_head().await;
    let filler = std::iter::repeat_n("a".repeat(16_000), 300);
    let pieces = [r#"{"model":"m-1","input":""#.into()].into_iter().chain(filler);
    for piece in pieces.chain([r#""}"#.into(), String::new()]) {
        client.write_chunk(&piece).await;
        let mut received = upstream.read_chunk().await;
        while received.len() < piece.len() {
            received.extend(upstream.read_chunk().await);
        }
        assert_eq!(received, piece.as_bytes());
    }
    upstream.write(whole(200, "", "")).await;
    client.read_head().await;
    let [call] = rig.calls().await;
    assert_eq!([&call["gen_ai.request.model"], &call["llm.prefix_repeat"]], [&Value::Null; 2]);
}

#[tokio::test]
async fn headers_of_one_hop_stop_at_the_tap_and_the_others_pass() {
    let rig = Rig::start().await;
    let hop = "connection: x-hop, upgrade\r\nx-hop: 1\r\nkeep-alive: timeout=5\r\nupgrade: h2c\r\n";
    let headers =
        format!("{hop}proxy-authorization: p\r\nauthorization: k\r\nx-a: 1\r\nx-a: 2\r\n");
    let ends = rig.ask(&post(CHAT, &headers, "{}")).await;
    let ends = ends.answer(&whole(200, &format!("{hop}x-a: 1\r\nx-a: 2\r\n"), "")).await;
    for head in [&ends.request_head, &ends.response_head] {
        assert!(head.contains("x-a: 1\r\nx-a: 2\r\n"), "{head}");
        let gone = ["x-hop", "keep-alive", "upgrade", "proxy-", "x-forwarded"];
        assert!(!gone.iter().any(|name| head.contains(name)), "{head}");
    }
    assert!(ends.request_head.contains("\nauthorization: k\r\n"));
    assert!(ends.request_head.contains(&format!("host: {}", rig.upstream.local_addr().unwrap())));
}

#[tokio::test]
async fn a_backend_learns_who_asked() {
    let rig = Rig::before_a_backend().await;
    let ends = rig.ask(&post("/", "x-forwarded-for: 192.0.2.1\r\n", "")).await;
    assert!(ends.request_head.contains("x-forwarded-for: 192.0.2.1, 127.0.0.1\r\n"));
    assert!(ends.request_head.contains("x-forwarded-host: tap\r\n"));
}

#[tokio::test]
async fn trailers_pass_and_their_timings_count() {
    let rig = Rig::start().await;
    let ends = rig.ask(&post(CHAT, "te: trailers\r\n", "{}")).await;
    assert!(ends.request_head.contains("te: trailers"));
    let mut ends = ends.answer(&stream_head(&format!("{EVENTS}trailer: server-timing\r\n"))).await;
    ends.pass(text("Hi") + DONE).await;
    let trailers = "0\r\nserver-timing: prefill;dur=7\r\n\r\n";
    ends.upstream.write(trailers).await;
    assert_eq!(ends.client.read_head().await, trailers);
    let [call] = rig.calls().await;
    assert_eq!(call["llm.prefill_ms"], 7.0);
}

#[tokio::test]
async fn a_client_may_speak_http2() {
    let rig = Rig::start().await;
    let socket = TokioIo::new(TcpStream::connect(rig.address).await.unwrap());
    let (mut sender, driver) =
        hyper::client::conn::http2::handshake(TokioExecutor::new(), socket).await.unwrap();
    tokio::spawn(driver);
    let request = Request::post(format!("http://tap{CHAT}")).header("cookie", "a=1");
    let response = sender.send_request(request.header("cookie", "b=2").body(full("{}")).unwrap());

    let mut upstream = rig.accept().await;
    assert!(upstream.read_through("{}").await.contains("cookie: a=1; b=2\r\n"));
    upstream.write(stream_head(EVENTS)).await;
    let mut response = soon(response).await.unwrap();
    assert_eq!(response.version(), Version::HTTP_2);
    upstream.write_chunk(text("Hi")).await;
    let frame = soon(response.frame()).await.unwrap().unwrap();
    assert_eq!(frame.into_data().unwrap(), text("Hi"));

    drop(response);
    assert_eq!(upstream.read_to_close().await, b"");
    let [call] = rig.calls().await;
    assert_eq!(call["llm.outcome"], "cancelled");
}

#[tokio::test]
async fn a_websocket_passes_unmeasured() {
    let rig = Rig::start().await;
    let upgrade = "connection: upgrade\r\nupgrade: websocket\r\n";
    let ends = rig.ask(&format!("GET /live HTTP/1.1\r\n{upgrade}\r\n")).await;
    let mut ends = ends.answer(&format!("HTTP/1.1 101 X\r\n{upgrade}\r\nhello")).await;
    assert!([&ends.request_head, &ends.response_head].iter().all(|h| h.contains("websocket")));
    ends.client.write("hello back").await;
    drop(ends.client);
    assert_eq!(ends.upstream.read_to_close().await, b"hello back");
    assert_eq!(rig.spans().await, []);
}
