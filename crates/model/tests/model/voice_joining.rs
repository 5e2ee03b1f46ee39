//! What the page heard, alone and joined with the agent's exchange.

use serde_json::{Value, json};
use tokenglass_model::{SpanId, TraceId};

use crate::spans::{label, only_turn, turns};
use crate::support::{assembled, drops, metric, phases};
use crate::voice::{SENT, exchange, path};

const AGENT: &str = "endpoint 300, asr 100, llm 340, chunking 50, tts 200, other 10";

/// A voice beacon that names `span`, or with 0 only the trace.
fn heard(span: u64, marks: Value, measures: Value) -> Value {
    json!({
        "trace_id": TraceId::new(7), "span_id": SpanId::new(span),
        "dimensions": {"kind": "voice"}, "marks": marks, "measures": measures,
    })
}

fn joined(marks: Value, measures: Value) -> tokenglass_model::TurnDetail {
    only_turn(&exchange(1, 0), &[heard(1, marks, measures)])
}

#[test]
fn the_arrival_of_audio_separates_network_from_playout() {
    let turn = joined(json!({"audio_received": 1120, "audible": 1200, "end": 5000}), json!({}));
    assert_eq!(path(&turn), format!("{AGENT}, network 120, playout 80"));
    assert_eq!(
        [metric(&turn, "e2e.first_audio"), metric(&turn, SENT)],
        [Some(1200.0), Some(1000.0)]
    );
    assert_eq!(
        (label(&turn, "witness"), phases(&turn), metric(&turn, "total")),
        (Some("both"), vec![], None)
    );
}

#[test]
fn without_it_webrtcs_buffer_does_or_the_rest_is_unexplained() {
    let buffered = json!({"audio.jitter_buffer": 60, "audio.output_latency": 20});
    assert_eq!(
        path(&joined(json!({"audible": 1200}), buffered)),
        format!("{AGENT}, network 120, playout 80")
    );
    assert_eq!(path(&joined(json!({"audible": 1200}), json!({}))), format!("{AGENT}, wait 200"));
}

#[test]
fn an_agent_that_saw_a_longer_wait_than_the_page_is_trimmed_or_left_out() {
    let with = |received, audible| {
        joined(json!({"audio_received": received, "audible": audible}), json!({}))
    };
    assert_eq!(path(&with(980, 1060)), format!("{AGENT}, playout 60"));
    let turn = with(700, 780);
    assert_eq!((path(&turn), metric(&turn, SENT)), ("wait 700, playout 80".into(), Some(1000.0)));
    assert_eq!(drops(&turn), [("voice phases", "exceeds_stretch")]);
}

#[test]
fn speech_that_is_answered_in_writing_ends_at_painted_text() {
    let turn = only_turn(&exchange(1, 0)[..4], &[heard(1, json!({"visible": 900}), json!({}))]);
    assert_eq!(
        [metric(&turn, "e2e.first_text"), metric(&turn, "ttft.visible")],
        [Some(900.0), None]
    );
    assert_eq!(path(&turn), "endpoint 300, asr 100, llm 340, other 10, wait 150");
}

#[test]
fn a_beacon_joins_the_exchange_that_it_names_and_never_guesses() {
    let spans = [exchange(1, 0), exchange(11, 10_000)].concat();
    let witnesses = |span| -> Vec<String> {
        let found = turns(&spans, &[heard(span, json!({"audible": 1200}), json!({}))]);
        found.iter().map(|turn| label(turn, "witness").unwrap().into()).collect()
    };
    assert_eq!(witnesses(11), ["both", "server"]);
    assert_eq!(witnesses(14), ["both", "server"]);
    assert_eq!(witnesses(900), ["client", "server", "server"]);

    let whole_trace = [heard(0, json!({"audible": 1200}), json!({}))];
    assert_eq!(drops(&turns(&spans, &whole_trace)[0]), [("spans", "ambiguous")]);
    assert_eq!(label(&only_turn(&spans[..5], &whole_trace), "witness"), Some("both"));
}

#[test]
fn a_page_alone_has_its_wait_or_the_time_that_it_waited_in_vain() {
    let alone = assembled(heard(
        0,
        json!({"last_frame_sent": 30, "audio_received": 900, "audible": 1000}),
        json!({"phase.queue": 5}),
    ));
    assert_eq!(path(&alone), "wait 900, playout 100");
    assert_eq!(
        [metric(&alone, "audio.last_frame_sent"), metric(&alone, "phase.queue")],
        [Some(30.0), None]
    );

    let unanswered = assembled(
        json!({"outcome": "cancelled", "dimensions": {"kind": "voice"}, "marks": {"end": 4000}}),
    );
    assert_eq!((path(&unanswered), metric(&unanswered, "waited")), (String::new(), Some(4000.0)));
}
