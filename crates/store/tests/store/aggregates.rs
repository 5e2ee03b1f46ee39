//! Percentiles and groups.

use tokenglass_analysis::{Outcomes, Stats};
use tokenglass_model::{Dimension, Metric, Outcome, Timestamp};
use tokenglass_store::{GroupBy, GroupKey, Selection, Store};

use crate::support::{Kind, filtered, turn};

on_both_stores![
    percentiles_are_nearest_rank_with_failed_turns_counted_beside_them,
    turns_without_the_dimension_have_a_group_of_their_own,
    steps_of_time_count_from_the_epoch,
    any_label_can_be_filtered_and_grouped_by_as_it_was_sent,
    a_server_metric_counts_only_the_turns_that_could_have_it,
];

async fn longest_waits(store: &dyn Store, of: Selection, by: GroupBy) -> Vec<(GroupKey, f64)> {
    let groups = store.aggregate(of, Metric::TtftVisible, by).await.unwrap();
    groups.into_iter().map(|(key, stats)| (key, stats.max.unwrap())).collect()
}

async fn percentiles_are_nearest_rank_with_failed_turns_counted_beside_them(on: Kind) {
    let failed = turn(101).with(|report| report.outcome = Outcome::Error);
    let store = on.store_with((1..=100).map(|n| turn(n).visible(n)).chain([failed])).await;
    let groups = store.aggregate(Selection::everything(), Metric::TtftVisible, GroupBy::Nothing);
    let stats = Stats {
        count: 100,
        min: Some(1.0),
        p50: Some(50.0),
        p90: Some(90.0),
        p95: Some(95.0),
        p99: Some(99.0),
        max: Some(100.0),
        mean: Some(50.5),
        turns: 101,
        outcomes: Outcomes { ok: 100, error: 1, ..Outcomes::default() },
    };
    assert_eq!(groups.await.unwrap(), [(GroupKey::None, stats)]);
}

async fn turns_without_the_dimension_have_a_group_of_their_own(on: Kind) {
    let store = on
        .store_with([
            turn(1).visible(10).label("region", "sg"),
            turn(2).visible(20).label("region", "eu"),
            turn(3).visible(30),
        ])
        .await;
    let by = GroupBy::Dimension(Dimension::Region);
    assert_eq!(
        longest_waits(&*store, Selection::everything(), by).await,
        [
            (GroupKey::Label("eu".into()), 20.0),
            (GroupKey::Label("sg".into()), 10.0),
            (GroupKey::None, 30.0),
        ]
    );
}

async fn steps_of_time_count_from_the_epoch(on: Kind) {
    let store = on.store_with([9, 10, 19, 35].map(|n| turn(n).visible(n))).await;
    let by = GroupBy::Time { step_ms: 10_000 };
    let expected = [(0, 9.0), (10_000, 19.0), (30_000, 35.0)];
    assert_eq!(
        longest_waits(&*store, Selection::everything(), by).await,
        expected.map(|(time, ms)| (GroupKey::Time(Timestamp(time)), ms))
    );
}

async fn any_label_can_be_filtered_and_grouped_by_as_it_was_sent(on: Kind) {
    let labels =
        ["it's", r#"a "b" \ c"#, "<b>&amp;</b>", "') OR 1 --", "100%_?", "007", "null", "語\n🙂"];
    let turns = labels.iter().zip(1..).map(|(label, n)| turn(n).visible(n).label("tag.x-y", label));
    let store = on.store_with(turns).await;
    for (label, n) in labels.into_iter().zip(1..) {
        let by = GroupBy::Dimension("tag.x-y".parse().unwrap());
        let found = longest_waits(&*store, filtered(&[("tag.x-y", label)]), by).await;
        assert_eq!(found, [(GroupKey::Label(label.into()), f64::from(n))]);
    }
}

async fn a_server_metric_counts_only_the_turns_that_could_have_it(on: Kind) {
    let parts = [(Metric::PhaseQueue, 40.0), (Metric::PhasePrefill, 400.0)];
    let store =
        on.store_with([turn(1).with(|report| report.measures.extend(parts)), turn(2)]).await;
    let groups = store.aggregate(Selection::everything(), Metric::TtftServer, GroupBy::Nothing);
    let (_, stats) = groups.await.unwrap().remove(0);
    assert_eq!((stats.turns, stats.p50), (1, Some(440.0)));
}
