//! The turns that spans make by themselves.

use serde_json::json;
use tokenglass_model::Stage::{Agent, Backend, Gc, Http, Llm, Other, Request, Retrieval, Tool};
use tokenglass_model::{Outcome, SPANS_PER_TRACE, Timestamp};

use crate::spans::{PAGE, chat, label, only_turn, span, split, turns};
use crate::support::{NOW, field_at_fault, metric};

#[test]
fn a_request_with_a_model_call_has_the_servers_wait_and_none_of_the_pages() {
    let turn = only_turn(&chat(1), &[]);
    assert_eq!(split(&turn), [Some(500.0), Some(100.0), Some(400.0)]);
    assert_eq!(turn.turn.metrics.len(), 3);
    assert_eq!(turn.turn.started_at, Timestamp(NOW));
    assert_eq!(label(&turn, "witness"), Some("server"));
    assert_eq!(label(&turn, "server_basis"), Some("first_token"));
}

#[test]
fn a_trace_without_a_model_call_is_no_turn() {
    let spans = [span(Request, 1, 0, 0, 90), span(Tool, 2, 1, 5, 50), span(Gc, 3, 1, 60, 70)];
    assert_eq!(turns(&spans, &[]), []);
}

#[test]
fn a_call_that_was_not_timed_has_no_first_token_however_long_it_took() {
    let turn = only_turn(&[span(Request, 1, 0, 0, 900), span(Llm, 2, 1, 100, 900)], &[]);
    assert_eq!((split(&turn), label(&turn, "server_basis")), ([None; 3], None));
}

#[test]
fn a_turn_keeps_its_id_when_the_parent_arrives_and_no_beacon_may_take_it() {
    let [request, call] = chat(1);
    let id = only_turn(&[request, call.clone()], &[]).turn.id;
    assert_eq!(only_turn(&[call], &[]).turn.id, id);
    assert_eq!(field_at_fault(json!({"id": id})).as_deref(), Some("turns[0].id"));
}

#[test]
fn an_agents_calls_make_one_turn_with_or_without_their_parent() {
    let work = [
        span(Retrieval, 2, 1, 50, 200),
        span(Llm, 3, 1, 200, 600).token(300.0).tokens(100.0, 10.0),
        span(Tool, 4, 1, 600, 900),
        span(Llm, 5, 1, 900, 2000).token(200.0).tokens(150.0, 40.0),
    ];
    let orphaned = only_turn(&work, &[]);
    assert_eq!((metric(&orphaned, "ttft.server"), orphaned.spans_total), (Some(450.0), 4));

    let whole = only_turn(&[&work[..], &[span(Other, 1, 0, 0, 2000)]].concat(), &[]);
    assert_eq!(split(&whole), [Some(500.0), Some(200.0), Some(300.0)]);
    assert_eq!(metric(&whole, "tokens.input"), Some(250.0));
}

#[test]
fn the_pages_own_spans_are_not_server_time() {
    let page = [span(Other, 50, 0, 0, 9000).on(1), span(Http, PAGE, 50, 3000, 5100).on(1)];
    let turn = only_turn(&[page, chat(1)].concat(), &[]);
    assert_eq!((metric(&turn, "ttft.server"), turn.spans_total), (Some(500.0), 2));
}

#[test]
fn a_backend_span_is_a_turn_however_it_ended() {
    let backend = || span(Backend, 1, 0, 0, 900);
    assert_eq!(split(&only_turn(&[backend().token(300.0)], &[])), [Some(300.0), None, None]);
    let told = backend().token(300.0).measure("phase.queue", 40.0).measure("phase.prefill", 250.0);
    assert_eq!(split(&only_turn(&[told], &[])), [Some(300.0), Some(50.0), Some(250.0)]);

    assert_eq!(split(&only_turn(&[backend()], &[])), [None; 3]);
    let turn = only_turn(&[backend().ended(Outcome::Error, 502)], &[]);
    assert_eq!((turn.turn.outcome, label(&turn, "status")), (Outcome::Error, Some("502")));
}

#[test]
fn a_stream_that_broke_off_is_truncated_whatever_the_spans_above_it_think() {
    let tap = span(Llm, 3, 2, 100, 2000).token(400.0).ended(Outcome::Truncated, 200).served_on(1);
    let turn = only_turn(&[&chat(1)[..], &[tap]].concat(), &[]);
    assert_eq!(
        (turn.turn.outcome, metric(&turn, "ttft.server")),
        (Outcome::Truncated, Some(500.0))
    );
}

#[test]
fn spans_that_are_each_others_parents_still_make_one_turn() {
    let spans = [span(Request, 1, 2, 0, 900), span(Llm, 2, 1, 100, 900).token(50.0)];
    let turn = only_turn(&[&spans[..], &[span(Other, 3, 3, 0, 1)]].concat(), &[]);
    assert_eq!(metric(&turn, "ttft.server"), Some(150.0));
}

#[test]
fn the_deepest_trace_needs_no_deep_stack() {
    let deepest = SPANS_PER_TRACE as u64;
    let mut spans: Vec<_> = (1..deepest).map(|id| span(Agent, id, id - 1, 0, 900)).collect();
    spans.push(span(Llm, deepest, deepest - 1, 100, 900).token(50.0));
    let thread = std::thread::Builder::new().stack_size(128 * 1024);
    let turn = thread.spawn(move || only_turn(&spans, &[])).unwrap().join().unwrap();
    assert_eq!(metric(&turn, "ttft.server"), Some(150.0));
    assert_eq!((turn.spans.len(), turn.spans_total), (500, SPANS_PER_TRACE));
}

#[test]
fn a_span_for_every_chunk_does_not_crowd_the_model_call_out_of_the_list() {
    let mut spans: Vec<_> = (10..900).map(|id| span(Other, id, 1, 50, 51)).collect();
    spans.extend(chat(1));
    let listed = only_turn(&spans, &[]).spans;
    assert_eq!((listed.len(), listed[0].stage, listed[499].stage), (500, Request, Llm));
}
