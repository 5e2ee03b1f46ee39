//! Order, repeats and batching never change the turns, for seeded traces and conversations.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use tokenglass_model::{Evidence, TraceId, TurnId, assemble};

use crate::any_conversation::conversation_and_replay;
use crate::any_trace::evidence_and_replay;
use crate::support::{Kind, assert_holds};

on_both_stores![order_repeats_and_batching_never_matter];

/// What to append at each step. The cases have ids of their own, and so can share a store.
pub fn steps(cases: u128) -> Vec<Vec<Evidence>> {
    let mut runner = TestRunner::deterministic();
    let replays = prop_oneof![evidence_and_replay(), conversation_and_replay()];
    let mut steps = vec![Vec::new(); 9];
    for case in 0..cases {
        let (_, mut replay) = replays.new_tree(&mut runner).unwrap().current();
        replay.iter_mut().for_each(|piece| set_apart(piece, case));
        let batch = replay.len().div_ceil(steps.len()) + case as usize % 3;
        steps
            .iter_mut()
            .zip(replay.chunks(batch))
            .for_each(|(to, some)| to.extend_from_slice(some));
    }
    steps
}

/// Starts come to differ too, so that late evidence moves turns in time.
fn set_apart(piece: &mut Evidence, case: u128) {
    let own = |trace: TraceId| TraceId::new(case << 8 | trace.get()).unwrap();
    match piece {
        Evidence::Span(span) => span.trace_id = own(span.trace_id),
        Evidence::Client(report) => {
            report.id = TurnId::new(case << 8 | report.id.get()).unwrap();
            report.trace_id = report.trace_id.map(own);
            let moved = report.span_id.map_or(0, |span| span.get() as i64 % 3);
            report.started_at = report.started_at.plus_ms(moved);
        }
    }
}

async fn order_repeats_and_batching_never_matter(on: Kind) {
    let store = on.store_with([]).await;
    let mut sent = Vec::new();
    for pieces in steps(90) {
        sent.extend_from_slice(&pieces);
        store.add(pieces).await;
        assert_holds(&*store, &sent).await;
    }
    let expected = assemble(&sent);
    assert_eq!(store.rebuild().await.unwrap(), expected.len() as u64);
    assert_holds(&*store, &sent).await;
    // Each is assembled anew from the stored evidence, so only some are asked for.
    for detail in expected.into_iter().step_by(20) {
        assert_eq!(store.turn(detail.turn.id).await.unwrap(), Some(detail));
    }
}
