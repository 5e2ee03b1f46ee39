//! Turns stay what `assemble` makes of the evidence, as spans and beacons arrive.

use tokenglass_model::{
    Dimension, Evidence, SPANS_PER_EXCHANGE, SPANS_PER_TRACE, SpanId, Stage, TraceId,
};
use tokenglass_store::Store;

use crate::support::{Kind, all_turns, assert_holds, evidence, span, turn};

on_both_stores![
    a_server_turn_goes_when_a_beacon_joins_and_is_back_when_it_names_another_trace,
    a_full_trace_refuses_new_spans_and_still_takes_repeats_and_other_traces,
    each_exchange_of_a_conversation_makes_room_for_more_spans,
    a_server_turn_is_back_when_the_last_of_a_crowd_of_beacons_has_left,
];

async fn witnesses(store: &dyn Store) -> Vec<String> {
    all_turns(store).await.iter().map(|turn| turn.dimensions[&Dimension::Witness].clone()).collect()
}

async fn a_server_turn_goes_when_a_beacon_joins_and_is_back_when_it_names_another_trace(on: Kind) {
    let store = on.store_with([]).await;
    store.add(vec![span(1, 1, Stage::Llm)]).await;
    let alone = all_turns(&*store).await.remove(0);
    let naming = |seq, trace| {
        evidence(
            [turn(1).with(|report| (report.seq, report.trace_id) = (seq, TraceId::new(trace)))],
        )
    };

    store.add(naming(0, 1)).await;
    assert_eq!(witnesses(&*store).await, ["both"]);
    assert_eq!(store.turn(alone.id).await.unwrap(), None);

    store.add(naming(1, 2)).await;
    assert_eq!(witnesses(&*store).await, ["client", "server"]);
    assert_eq!(all_turns(&*store).await[1], alone);
}

async fn a_full_trace_refuses_new_spans_and_still_takes_repeats_and_other_traces(on: Kind) {
    let store = on.store_with([]).await;
    let most = SPANS_PER_TRACE as u64;
    let flood = (1..=most + 2).map(|id| span(1, id, Stage::Other)).collect();
    assert_eq!(store.add(flood).await.refused_spans, 2);

    let more =
        vec![span(1, 1, Stage::Other), span(1, most + 3, Stage::Llm), span(2, 1, Stage::Llm)];
    assert_eq!(store.add(more).await.refused_spans, 1);
    assert_eq!(witnesses(&*store).await, ["server"]);
}

async fn each_exchange_of_a_conversation_makes_room_for_more_spans(on: Kind) {
    let store = on.store_with([]).await;
    let most = (SPANS_PER_TRACE + 2 * SPANS_PER_EXCHANGE) as u64;
    store.add(vec![span(1, 1, Stage::Exchange), span(1, 2, Stage::Exchange)]).await;
    let flood = (3..=most + 1).map(|id| span(1, id, Stage::Other)).collect();
    assert_eq!(store.add(flood).await.refused_spans, 1);
}

async fn a_server_turn_is_back_when_the_last_of_a_crowd_of_beacons_has_left(on: Kind) {
    let naming = |number, seq, trace| {
        turn(number).with(|report| {
            (report.seq, report.trace_id, report.span_id) =
                (seq, TraceId::new(trace), SpanId::new(1));
        })
    };
    let store = on.store_with([]).await;
    let mut sent: Vec<Evidence> = Vec::new();
    for pieces in [
        vec![span(1, 1, Stage::Llm)],
        evidence((1..=40).map(|number| naming(number, 0, 1))),
        evidence((1..40).map(|number| naming(number, 1, 2))),
        evidence([naming(40, 1, 2)]),
    ] {
        sent.extend_from_slice(&pieces);
        store.add(pieces).await;
        assert_holds(&*store, &sent).await;
    }
    assert_eq!(all_turns(&*store).await.len(), 41);
}
