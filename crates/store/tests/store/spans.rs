//! Turns stay what `assemble` makes of the evidence, as spans and beacons arrive.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tokenglass_model::{
    Clock, Dimension, Evidence, SPANS_PER_EXCHANGE, SPANS_PER_TRACE, Span, SpanId, Stage, TraceId,
    assemble,
};
use tokenglass_store::Store;

use crate::any_conversation::conversation_and_replay;
use crate::any_trace::evidence_and_replay;
use crate::support::{all_turns, evidence, store_with, turn};

fn span(trace: u128, id: u64, stage: Stage) -> Evidence {
    let (trace, id) = (TraceId::new(trace).unwrap(), SpanId::new(id).unwrap());
    Evidence::Span(Span { stage, ..Span::new(trace, id, Clock(0), 5_000_000_000, 900.0) })
}

async fn assert_holds(store: &dyn Store, evidence: &[Evidence]) {
    let expected = assemble(evidence);
    let mut turns = all_turns(store).await;
    turns.sort_by_key(|turn| turn.id);
    assert_eq!(turns, expected.iter().map(|detail| detail.turn.clone()).collect::<Vec<_>>());
    for detail in expected {
        assert_eq!(store.turn(detail.turn.id).await.unwrap(), Some(detail));
    }
}

async fn witnesses(store: &dyn Store) -> Vec<String> {
    all_turns(store).await.iter().map(|turn| turn.dimensions[&Dimension::Witness].clone()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn order_repeats_and_batching_never_matter(
        (evidence, replay) in prop_oneof![2 => evidence_and_replay(), 1 => conversation_and_replay()],
        batch in 1..5usize,
    ) {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            let store = store_with([]).await;
            let mut sent = Vec::new();
            for pieces in replay.chunks(batch) {
                store.append(pieces.to_vec()).await.unwrap();
                sent.extend_from_slice(pieces);
                assert_holds(&*store, &sent).await;
            }
            store.rebuild().await.unwrap();
            assert_holds(&*store, &evidence).await;
        });
    }
}

#[tokio::test]
async fn a_server_turn_goes_when_a_beacon_joins_and_is_back_when_it_names_another_trace() {
    let store = store_with([]).await;
    store.append(vec![span(1, 1, Stage::Llm)]).await.unwrap();
    let alone = all_turns(&*store).await.remove(0);
    let naming = |seq, trace| {
        evidence(
            [turn(1).with(|report| (report.seq, report.trace_id) = (seq, TraceId::new(trace)))],
        )
    };

    store.append(naming(0, 1)).await.unwrap();
    assert_eq!(witnesses(&*store).await, ["both"]);
    assert_eq!(store.turn(alone.id).await.unwrap(), None);

    store.append(naming(1, 2)).await.unwrap();
    assert_eq!(witnesses(&*store).await, ["client", "server"]);
    assert_eq!(all_turns(&*store).await[1], alone);
}

#[tokio::test]
async fn a_full_trace_refuses_new_spans_and_still_takes_repeats_and_other_traces() {
    let store = store_with([]).await;
    let most = SPANS_PER_TRACE as u64;
    let flood = (1..=most + 2).map(|id| span(1, id, Stage::Other)).collect();
    assert_eq!(store.append(flood).await.unwrap().refused_spans, 2);

    let more =
        vec![span(1, 1, Stage::Other), span(1, most + 3, Stage::Llm), span(2, 1, Stage::Llm)];
    assert_eq!(store.append(more).await.unwrap().refused_spans, 1);
    assert_eq!(witnesses(&*store).await, ["server"]);
}

#[tokio::test]
async fn each_exchange_of_a_conversation_makes_room_for_more_spans() {
    let store = store_with([]).await;
    let most = (SPANS_PER_TRACE + 2 * SPANS_PER_EXCHANGE) as u64;
    store.append(vec![span(1, 1, Stage::Exchange), span(1, 2, Stage::Exchange)]).await.unwrap();
    let flood = (3..=most + 1).map(|id| span(1, id, Stage::Other)).collect();
    assert_eq!(store.append(flood).await.unwrap().refused_spans, 1);
}
