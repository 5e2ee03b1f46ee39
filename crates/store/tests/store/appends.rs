//! Repeats, resends and closing.

use tokenglass_model::{Metric, assemble};
use tokenglass_store::StoreError;

use crate::support::{all_turns, evidence, id, store_with, turn};

#[tokio::test]
async fn a_repeat_changes_neither_the_turns_nor_the_revision() {
    let store = store_with([turn(1), turn(1)]).await;
    let revision = async || store.overview().await.unwrap().revision;
    let before = revision().await;

    store.append(evidence([turn(1)])).await.unwrap();
    assert_eq!((all_turns(&*store).await.len(), revision().await), (1, before.clone()));

    store.append(evidence([turn(2)])).await.unwrap();
    assert_ne!(revision().await, before);
}

#[tokio::test]
async fn the_highest_seq_wins_however_late_the_others_come() {
    let store = store_with([]).await;
    for seq in [1, 10, 2] {
        let report = turn(1).visible(seq).with(|report| report.seq = seq);
        store.append(evidence([report])).await.unwrap();
    }
    let turns = all_turns(&*store).await;
    assert_eq!((turns.len(), turns[0].metrics[&Metric::TtftVisible]), (1, 10.0));
}

#[tokio::test]
async fn reports_with_one_seq_give_the_assembled_turn_in_either_order() {
    for waits in [[0.1, 200.0], [200.0, 0.1]] {
        let store = store_with([]).await;
        let reports = evidence(waits.map(|ms| turn(1).visible(ms)));
        for report in &reports {
            store.append(vec![report.clone()]).await.unwrap();
        }
        let expected = assemble(&reports).remove(0);
        assert_eq!(all_turns(&*store).await, std::slice::from_ref(&expected.turn));
        assert_eq!(store.turn(id(1)).await.unwrap(), Some(expected));
    }
}

#[tokio::test]
async fn the_store_knows_the_sources_and_tags_that_it_holds() {
    let store =
        store_with([turn(1).label("tag.plan", "pro"), turn(2).label("source", "probe")]).await;
    assert_eq!(store.overview().await.unwrap().sources, ["user", "probe"]);
    assert_eq!(store.tags().await.unwrap(), ["tag.plan".parse().unwrap()]);
}

#[tokio::test]
async fn closing_finishes_waiting_writes_and_refuses_later_ones() {
    let store = store_with([]).await;
    let (waiting, ()) = tokio::join!(biased; store.append(evidence([turn(1)])), store.close());
    assert!(waiting.is_ok());
    assert!(matches!(store.append(evidence([turn(2)])).await, Err(StoreError::Closed)));
    assert!(matches!(store.overview().await, Err(StoreError::Closed)));
}
