//! The move of turns to Parquet, and of evidence to blocks.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tokenglass_model::{DAY_MS, Dimension, Evidence, Metric, Outcome, Stage, Timestamp, TraceId};
use tokenglass_store::{Embedded, GroupBy, Store};

use super::{
    after_crash, assert_holds, copy_files, opened_with, parquet_files, parquet_rows, span,
};
use crate::any_conversation::conversation_and_replay;
use crate::any_trace::evidence_and_replay;
use crate::support::{evidence, filtered, turn};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 30,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn checkpoints_and_crashes_between_any_two_appends_change_nothing(
        (evidence, replay) in prop_oneof![evidence_and_replay(), conversation_and_replay()],
        steps in prop::collection::vec(0..4u8, 7),
    ) {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            let (mut folder, mut store) = opened_with(Vec::new()).await;
            let mut sent = Vec::new();
            for (pieces, step) in replay.chunks(replay.len().div_ceil(7).max(1)).zip(steps) {
                store.append(pieces.to_vec()).await.unwrap();
                sent.extend_from_slice(pieces);
                match step {
                    0 | 1 => store.settle().await.unwrap(),
                    2 => {
                        let left = after_crash(&folder);
                        store = Embedded::open(left.path()).unwrap();
                        folder = left;
                    }
                    _ => {}
                }
                assert_holds(&store, &sent).await;
            }
            store.rebuild().await.unwrap();
            assert_holds(&store, &evidence).await;
            store.close().await;
        });
    }
}

fn felt_slow(number: u32) -> Vec<Evidence> {
    evidence([turn(number).label("felt_slow", "true").with(|report| report.seq = 1)])
}

#[tokio::test]
async fn late_evidence_updates_a_settled_turn_and_the_files_then_hold_it_once() {
    let mut sent = evidence([turn(1), turn(2).with(|it| it.trace_id = TraceId::new(1)), turn(3)]);
    let (folder, store) = opened_with(sent.clone()).await;
    store.settle().await.unwrap();
    assert_eq!(parquet_rows(&folder), 3);

    let late = [felt_slow(1), vec![Evidence::Span(span(1, 1, Stage::Llm))]].concat();
    store.append(late.clone()).await.unwrap();
    sent.extend(late);
    assert_holds(&store, &sent).await;
    store.close().await;
    drop(store);
    assert_eq!(parquet_rows(&folder), 3);
    assert_holds(&Embedded::open(folder.path()).unwrap(), &sent).await;
}

#[tokio::test]
async fn a_file_that_only_covers_a_remade_turns_time_is_left_alone() {
    let (folder, store) = opened_with(evidence([turn(1), turn(3)])).await;
    let today = |n, ms| turn(n).with(|it| it.started_at = Timestamp(40_000 * DAY_MS + ms));
    store.append(evidence([today(4, 0), today(6, 9)])).await.unwrap();
    store.settle().await.unwrap();
    let settled = parquet_files(&folder);
    store.append(evidence([today(5, 5)])).await.unwrap();
    store.settle().await.unwrap();
    store.append(evidence([today(5, 5).with(|it| it.seq = 1)])).await.unwrap();
    store.close().await;
    assert!(settled.iter().all(|file| file.exists()));
    assert_eq!(parquet_rows(&folder), 5);
}

#[tokio::test]
async fn a_crash_at_any_step_of_a_checkpoint_loses_and_doubles_nothing() {
    let settled = evidence((1..=3).map(turn));
    let (folder, store) = opened_with(settled.clone()).await;
    store.settle().await.unwrap();
    let journalled = [felt_slow(2), evidence([turn(4)])].concat();
    store.append(journalled.clone()).await.unwrap();
    let before = after_crash(&folder);
    store.close().await;

    let while_writing = after_crash(&before);
    fs::write(while_writing.path().join("turns/.00000077.unfinished"), "PAR1").unwrap();
    let before_the_commit = after_crash(&before);
    copy_files(folder.path().join("turns"), before_the_commit.path().join("turns"));
    let before_old_files_go = after_crash(&folder);
    copy_files(before.path().join("turns"), before_old_files_go.path().join("turns"));

    for left in [while_writing, before_the_commit, before_old_files_go] {
        let store = Embedded::open(left.path()).unwrap();
        assert_holds(&store, &[&settled[..], &journalled].concat()).await;
        store.close().await;
        assert_eq!(parquet_rows(&left), 4);
    }
}

#[tokio::test]
async fn a_checkpoint_that_cannot_write_its_file_keeps_everything_for_the_next() {
    let sent = evidence((1..=3).map(turn));
    let (folder, store) = opened_with(sent[..2].to_vec()).await;
    fs::remove_dir(folder.path().join("turns")).unwrap();
    assert!(store.settle().await.is_err());
    store.append(sent.clone()).await.unwrap();
    assert_holds(&store, &sent).await;

    fs::create_dir(folder.path().join("turns")).unwrap();
    store.settle().await.unwrap();
    assert_eq!(parquet_rows(&folder), 3);
    assert_holds(&Embedded::open(after_crash(&folder).path()).unwrap(), &sent).await;
}

#[tokio::test]
async fn columns_that_are_kept_decoded_give_the_answers_of_the_turns_in_memory() {
    let outcome = |n: u32| if n.is_multiple_of(7) { Outcome::Error } else { Outcome::Ok };
    let report = |n: u32| turn(n).label("region", ["sg", "eu"][n as usize % 2]).visible(n % 997);
    let (_folder, store) =
        opened_with(evidence((1..=20_500).map(|n| report(n).with(|it| it.outcome = outcome(n)))))
            .await;
    let answer = async |by| {
        store.aggregate(filtered(&[("region", "sg")]), Metric::TtftVisible, by).await.unwrap()
    };
    let in_memory = answer(GroupBy::Nothing).await;
    assert_eq!((in_memory[0].1.count, in_memory[0].1.outcomes.error), (10_250, 1464));

    store.settle().await.unwrap();
    assert_eq!(answer(GroupBy::Nothing).await, in_memory);
    assert_eq!(answer(GroupBy::Dimension(Dimension::Region)).await[0].1, in_memory[0].1);
    store.append(felt_slow(20_000)).await.unwrap();
    assert_eq!(answer(GroupBy::Nothing).await[0].1.count, 10_249);
}

#[tokio::test]
async fn each_day_ends_up_in_a_file_of_its_own() {
    let on_day = |n, day| turn(n).with(|report| report.started_at = Timestamp(day * DAY_MS + 5));
    let (folder, store) = opened_with(Vec::new()).await;
    for round in 0..12 {
        store.append(evidence([on_day(2 * round + 1, 0), on_day(2 * round + 2, 1)])).await.unwrap();
        store.settle().await.unwrap();
        assert!(parquet_files(&folder).len() <= 2 * 6);
    }
    store.close().await;
    assert_eq!((parquet_files(&folder).len(), parquet_rows(&folder)), (2, 24));
}

#[tokio::test]
async fn dates_from_wrong_clocks_do_not_make_a_file_each() {
    let scattered = (1..=300).map(|n| turn(n).with(|it| it.started_at.0 = i64::from(n) * DAY_MS));
    let sent = evidence(scattered);
    let (folder, store) = opened_with(sent.clone()).await;
    store.settle().await.unwrap();
    assert!(parquet_files(&folder).len() <= 128);
    assert_holds(&store, &sent).await;
}
