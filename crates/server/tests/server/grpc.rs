//! OTLP over gRPC.

use crate::exports::{CAPTURED, gzip, inflating, partly_invalid};
use crate::support::{Call, INGEST, READ, STRANGER, TOKENS, TestCollector};

fn frame(is_compressed: bool, message: &[u8]) -> Vec<u8> {
    [&[u8::from(is_compressed)][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

fn export(collector: &TestCollector, body: Vec<u8>) -> Call {
    (collector.call("POST", "/opentelemetry.proto.collector.trace.v1.TraceService/Export"))
        .header("content-type", "application/grpc")
        .body(body)
}

async fn refusal(call: Call) -> u8 {
    let answer = call.send().await;
    assert_eq!((answer.status, answer.bytes.len()), (200, 0));
    assert!(!answer.headers["grpc-message"].is_empty());
    answer.headers["grpc-status"].to_str().unwrap().parse().unwrap()
}

#[tokio::test]
async fn each_message_says_whether_it_is_compressed() {
    for body in [frame(false, CAPTURED), frame(true, &gzip(CAPTURED))] {
        let collector = TestCollector::new("");
        let answer = export(&collector, body).header("grpc-encoding", "gzip").send().await;
        assert_eq!(answer.headers["content-type"], "application/grpc");
        assert_eq!(answer.trailers["grpc-status"], "0");
        assert_eq!(answer.bytes, frame(false, &[]));
        assert_eq!(collector.turns_ever().await.len(), 1);
    }
}

#[tokio::test]
async fn a_partial_success_is_a_success() {
    let answer = export(&TestCollector::new(""), frame(false, &partly_invalid())).send().await;
    assert_eq!(answer.trailers["grpc-status"], "0");
    assert!(matches!(answer.bytes[5..], [0x0a, _, 0x08, 1, ..]));
    assert_eq!(answer.bytes, frame(false, &answer.bytes[5..]));
}

#[tokio::test]
async fn each_refusal_has_the_code_that_otlp_prescribes() {
    let collector = TestCollector::new("");
    let whole = frame(false, CAPTURED);
    for (body, encoding, code) in [
        (frame(false, &CAPTURED[..100]), "identity", 3),
        (whole[..100].to_vec(), "identity", 3),
        (vec![], "identity", 3),
        (frame(true, &inflating()), "gzip", 8),
        (frame(true, CAPTURED), "snappy", 12),
    ] {
        assert_eq!(refusal(export(&collector, body).header("grpc-encoding", encoding)).await, code);
    }
    collector.store.close().await;
    assert_eq!(refusal(export(&collector, whole)).await, 14);
}

#[tokio::test]
async fn access_is_as_over_http() {
    let (open, guarded) = (TestCollector::new(""), TestCollector::new(TOKENS));
    let call = |collector| export(collector, frame(false, CAPTURED)).peer(STRANGER);
    assert_eq!(refusal(call(&open)).await, 7);
    assert_eq!(refusal(call(&guarded)).await, 16);
    assert_eq!(refusal(call(&guarded).bearer(READ)).await, 7);
    assert_eq!(call(&guarded).bearer(INGEST).send().await.trailers["grpc-status"], "0");
}
