//! The tap's span stands between its client's and its upstream's.

use opentelemetry_proto::tonic::trace::v1::Span;

use crate::support::*;

const TRACE: &str = "000102030405060708090a0b0c0d0e0f";
const PARENT: &str = "1011121314151617";

fn hex(id: &[u8]) -> String {
    id.iter().map(|byte| format!("{byte:02x}")).collect()
}

async fn call(rig: Rig, headers: &str) -> (Ends, Span) {
    let ends = rig.ask(&post(CHAT, headers, "{}")).await;
    let ends = ends.answer(&whole(200, "server-timing: queue;dur=3\r\n", "")).await;
    let [span] = rig.spans().await.try_into().unwrap();
    (ends, span)
}

#[tokio::test]
async fn a_trace_is_continued_passed_on_and_returned() {
    for (rig, name) in [(Rig::start().await, "llm"), (Rig::before_a_backend().await, "backend")] {
        let headers = format!("traceparent: 00-{TRACE}-{PARENT}-00\r\ntracestate: a=1\r\n");
        let (ends, span) = call(rig, &headers).await;
        assert_eq!((span.name.as_str(), span.kind), (name, 2));
        assert_eq!([hex(&span.trace_id), hex(&span.parent_span_id)], [TRACE, PARENT]);

        let own = format!("00-{TRACE}-{}-00", hex(&span.span_id));
        assert!(ends.request_head.contains(&format!("traceparent: {own}\r\n")));
        assert!(ends.request_head.contains("tracestate: a=1"));
        let timings =
            format!("server-timing: traceparent;desc=\"{own}\"\r\nserver-timing: queue;dur=3");
        assert!(ends.response_head.contains(&timings), "{}", ends.response_head);
    }
}

#[tokio::test]
async fn a_trace_is_started_where_none_is_valid() {
    for headers in ["", "traceparent: nonsense\r\ntracestate: a=1\r\n"] {
        let (ends, span) = call(Rig::start().await, headers).await;
        assert!(span.parent_span_id.is_empty() && !ends.request_head.contains("tracestate"));
        let own = format!("00-{}-{}-01", hex(&span.trace_id), hex(&span.span_id));
        assert!(ends.request_head.contains(&own) && ends.response_head.contains(&own));
    }
}
