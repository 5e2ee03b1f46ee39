//! Every span is exported or counted, and traffic never waits for either.

use http::StatusCode;
use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTracePartialSuccess, ExportTraceServiceResponse,
};
use prost::Message;
use serde_json::json;
use tokenglass_tap::SpanCounts;

use crate::support::*;

async fn call(rig: &Rig) {
    rig.stream().await.pass_and_end(&[&text("Hi"), DONE]).await;
}

#[tokio::test]
async fn the_export_names_its_app_and_scope_and_bears_the_token() {
    let rig = Rig::with(|settings| {
        settings.app = Some("shop".into());
        settings.authorization = "Bearer ingest".parse().ok();
    })
    .await;
    call(&rig).await;
    let (counts, Collected { headers, accepted, .. }) = rig.finish().await;
    assert_eq!(counts, SpanCounts { exported: 1, dropped: 0 });
    assert_eq!(headers["authorization"], "Bearer ingest");
    assert_eq!(headers["content-type"], "application/x-protobuf");
    let resource = attributes(&accepted[0].resource.as_ref().unwrap().attributes);
    assert_eq!(resource, json!({"service.name": "shop", "tap.id": resource["tap.id"]}));
    assert_eq!(accepted[0].scope_spans[0].scope.as_ref().unwrap().name, "tokenglass.tap");
}

#[tokio::test]
async fn no_two_taps_pass_for_one_clock() {
    let resource = async || {
        let rig = Rig::start().await;
        call(&rig).await;
        rig.finish().await.1.accepted.remove(0).resource
    };
    assert_ne!(resource().await, resource().await);
}

#[tokio::test]
async fn spans_wait_for_a_collector_that_is_overloaded() {
    let rig = Rig::start().await;
    rig.collected.lock().answer.0 = StatusCode::SERVICE_UNAVAILABLE;
    call(&rig).await;
    until(async || rig.collected.lock().attempts > 0).await;
    rig.collected.lock().answer.0 = StatusCode::OK;
    until(async || rig.metrics().await.contains("exported_total 1\n")).await;
    assert_eq!(rig.spans().await.len(), 1);
}

#[tokio::test]
async fn refused_spans_are_counted_and_not_sent_again() {
    let partial_success =
        Some(ExportTracePartialSuccess { rejected_spans: 1, ..Default::default() });
    let rejection = ExportTraceServiceResponse { partial_success }.encode_to_vec();
    for answer in [(StatusCode::UNAUTHORIZED, Vec::new()), (StatusCode::OK, rejection)] {
        let rig = Rig::start().await;
        rig.collected.lock().answer = answer;
        call(&rig).await;
        until(async || rig.metrics().await.contains("{reason=\"refused\"} 1\n")).await;
        let (counts, collected) = rig.finish().await;
        assert_eq!((counts, collected.attempts), (SpanCounts { exported: 0, dropped: 1 }, 1));
    }
}

#[tokio::test]
async fn traffic_flows_while_the_collector_hangs_and_the_queue_overflows() {
    const CALLS: u64 = 9000;
    let (_never_accepts, url) = listen().await;
    let rig = Rig::with(|settings| settings.collector = url.parse().unwrap()).await;
    let (request, reply) = (post(CHAT, "", ""), "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n");
    let mut ends = rig.ask(&request).await.answer(reply).await;
    for _ in 1..CALLS {
        ends.client.write(&request).await;
        ends.upstream.read_head().await;
        ends = ends.answer(reply).await;
    }
    assert!(!rig.metrics().await.contains("{reason=\"queue_full\"} 0\n"));
    assert_eq!(rig.finish().await.0, SpanCounts { exported: 0, dropped: CALLS });
}
