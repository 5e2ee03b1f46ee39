//! Repeats, resends, documents and closing.

use tokenglass_model::{DAY_MS, Metric, Timestamp, assemble};
use tokenglass_store::{Document, Selection, StoreError};

use crate::support::{Kind, all_turns, evidence, filtered, id, turn};

on_both_stores![
    a_repeat_makes_no_second_turn_and_a_new_turn_changes_the_revision,
    the_highest_seq_wins_however_late_the_others_come,
    reports_with_one_seq_give_the_assembled_turn_in_either_order,
    the_store_knows_the_sources_and_tags_that_it_holds,
    closing_finishes_waiting_writes_and_refuses_later_ones,
    a_late_report_updates_its_turn_and_moves_it_to_the_day_that_it_gives,
    a_release_is_listed_where_its_first_turn_lies,
    a_document_is_replaced_whole_and_leaves_the_others,
];

async fn a_repeat_makes_no_second_turn_and_a_new_turn_changes_the_revision(on: Kind) {
    let store = on.store_with([turn(1), turn(1)]).await;
    store.add(evidence([turn(1)])).await;
    assert_eq!(all_turns(&*store).await.len(), 1);

    let revision = async || store.overview().await.unwrap().revision;
    let before = revision().await;
    store.add(evidence([turn(2)])).await;
    assert_ne!(revision().await, before);
}

async fn the_highest_seq_wins_however_late_the_others_come(on: Kind) {
    let store = on.store_with([]).await;
    for seq in [1, 10, 2] {
        let report = turn(1).visible(seq).with(|report| report.seq = seq);
        store.add(evidence([report])).await;
    }
    let turns = all_turns(&*store).await;
    assert_eq!((turns.len(), turns[0].metrics[&Metric::TtftVisible]), (1, 10.0));
}

async fn reports_with_one_seq_give_the_assembled_turn_in_either_order(on: Kind) {
    for waits in [[0.1, 200.0], [200.0, 0.1]] {
        let store = on.store_with([]).await;
        let reports = evidence(waits.map(|ms| turn(1).visible(ms)));
        for report in &reports {
            store.add(vec![report.clone()]).await;
        }
        let expected = assemble(&reports).remove(0);
        assert_eq!(all_turns(&*store).await, std::slice::from_ref(&expected.turn));
        assert_eq!(store.turn(id(1)).await.unwrap(), Some(expected));
    }
}

async fn the_store_knows_the_sources_and_tags_that_it_holds(on: Kind) {
    let store =
        on.store_with([turn(1).label("tag.plan", "pro"), turn(2).label("source", "probe")]).await;
    assert_eq!(store.overview().await.unwrap().sources, ["user", "probe"]);
    assert_eq!(store.tags().await.unwrap(), ["tag.plan".parse().unwrap()]);
}

async fn closing_finishes_waiting_writes_and_refuses_later_ones(on: Kind) {
    let store = on.store_with([]).await;
    let (waiting, ()) = tokio::join!(biased; store.append(evidence([turn(1)])), store.close());
    assert!(waiting.is_ok());
    assert!(matches!(store.append(evidence([turn(2)])).await, Err(StoreError::Closed)));
    assert!(matches!(store.overview().await, Err(StoreError::Closed)));
}

async fn a_late_report_updates_its_turn_and_moves_it_to_the_day_that_it_gives(on: Kind) {
    let store = on.store_with([turn(1).visible(10).on_day(3)]).await;
    let late = turn(1).visible(10).label("felt_slow", "true").with(|report| report.seq = 1);
    store.add(evidence([late.on_day(2)])).await;
    let [only] = &all_turns(&*store).await[..] else { panic!("expected one turn") };
    assert_eq!(only.started_at.day(), Timestamp(2 * DAY_MS));
    // The earlier version passes this filter, and must not come back through it.
    let unmarked = store.turns(filtered(&[("felt_slow", "")]), Default::default());
    assert_eq!(unmarked.await.unwrap().total, 0);
}

async fn a_release_is_listed_where_its_first_turn_lies(on: Kind) {
    let of = |number, app, release| turn(number).label("app", app).label("release", release);
    let store = on
        .store_with([
            of(1, "shop", "1"),
            of(2, "shop", "2"),
            of(3, "shop", "1"),
            of(4, "docs", "1"),
        ])
        .await;
    let since_2 = |selection| Selection { from: Timestamp(2000), ..selection };
    let listed = async |selection| {
        let releases = store.releases(since_2(selection)).await.unwrap().into_iter();
        Vec::from_iter(
            releases.map(|it| format!("{} {} {}", it.app.unwrap(), it.name, it.first_seen.0)),
        )
    };
    assert_eq!(listed(filtered(&[("region", "sg")])).await, ["shop 2 2000", "docs 1 4000"]);
    assert_eq!(listed(filtered(&[("app", "docs")])).await, ["docs 1 4000"]);
}

async fn a_document_is_replaced_whole_and_leaves_the_others(on: Kind) {
    let store = on.store_with([]).await;
    for body in ["語".repeat(100_000), "b".into(), "a".into()] {
        store.save_document(Document::Alerts, body.clone()).await.unwrap();
        assert_eq!(store.document(Document::Alerts).await.unwrap(), Some(body));
    }
    assert_eq!(store.document(Document::Mute).await.unwrap(), None);
}
