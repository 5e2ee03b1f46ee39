//! Export, retention and the deletion of a user's data.

use std::collections::BTreeSet;

use tokenglass_model::{DAY_MS, Dimension, Evidence, SpanId, Stage, Timestamp, TraceId};
use tokenglass_store::{Forgotten, Selection, Store};

use crate::support::{Kind, Report, assert_holds, evidence, id, span, turn};

on_both_stores![
    an_export_holds_all_that_was_acknowledged_in_its_range,
    expiry_removes_turns_and_evidence_before_the_cutoff_and_nothing_after_it,
    forgetting_removes_one_users_data_and_remakes_the_turns_around_it,
];

fn lines(evidence: &[Evidence]) -> BTreeSet<String> {
    evidence.iter().map(|piece| serde_json::to_string(piece).unwrap()).collect()
}

async fn exported(store: &dyn Store, from: i64, to: i64) -> BTreeSet<String> {
    let mut export = store.export(Timestamp(from), Timestamp(to)).await.unwrap();
    let mut lines = BTreeSet::new();
    while let Some(some) = export.lines.recv().await {
        lines.extend(String::from_utf8(some.unwrap()).unwrap().lines().map(String::from));
    }
    lines
}

/// In its turns and in its evidence.
async fn assert_has_only(store: &dyn Store, kept: &[Evidence]) {
    assert_holds(store, kept).await;
    assert_eq!(exported(store, i64::MIN, i64::MAX).await, lines(kept));
}

fn joining(report: Report, trace: u128, span: u64) -> Report {
    report.with(|it| (it.trace_id, it.span_id) = (TraceId::new(trace), SpanId::new(span)))
}

async fn an_export_holds_all_that_was_acknowledged_in_its_range(on: Kind) {
    // More in one millisecond than a page holds.
    let at_once = (1..=5100).map(|n| turn(n).with(|it| it.started_at = Timestamp(DAY_MS)));
    let mut inside = evidence(at_once.chain([turn(1).label("app", "a\n\"語\\").on_day(2)]));
    inside.push(span(1, 1, Stage::Llm));
    let outside = evidence([turn(4), turn(6000).with(|it| it.started_at = Timestamp(3 * DAY_MS))]);

    let store = on.store_with([]).await;
    store.append([&inside[..], &outside].concat()).await.unwrap();
    assert!(exported(&*store, 5000, 3 * DAY_MS).await == lines(&inside));
    assert!(exported(&*store, 0, 1000).await.is_empty());
}

async fn expiry_removes_turns_and_evidence_before_the_cutoff_and_nothing_after_it(on: Kind) {
    let mut old = evidence([turn(1).label("source", "probe"), turn(2).on_day(39)]);
    old.extend([span(1, 1, Stage::Llm), span(1, 2, Stage::Tool), span(2, 1, Stage::Llm)]);
    let at_cutoff = turn(3).with(|report| report.started_at = Timestamp(40 * DAY_MS));
    let mut kept = evidence([at_cutoff, turn(4).on_day(41)]);
    let straddling = |seq| joining(turn(5), 1, 1).on_day(41).with(|report| report.seq = seq);
    kept.extend(evidence([straddling(0)]));
    let store = on.holding([&old[..], &kept].concat()).await;
    let before = store.overview().await.unwrap().revision;

    for _ in 0..2 {
        store.expire(Timestamp(40 * DAY_MS)).await.unwrap();
    }
    let overview = store.overview().await.unwrap();
    assert_ne!(overview.revision, before);
    assert_eq!(overview.sources, ["user"]);
    assert_eq!(store.turn(id(2)).await.unwrap(), None);

    // A turn that has lost evidence still takes more.
    kept.extend(evidence([straddling(1).visible(7)]));
    store.add(kept.clone()).await;
    assert_has_only(&*store, &kept).await;
}

async fn forgetting_removes_one_users_data_and_remakes_the_turns_around_it(on: Kind) {
    const ADA: &str = "ada'\\";
    let of_ada = |mut piece| {
        let Evidence::Span(span) = &mut piece else { unreachable!() };
        span.dimensions.insert(Dimension::User, ADA.into());
        piece
    };
    let mut theirs = evidence([
        joining(turn(1), 1, 1).label("user", ADA).label("tag.hers", "1").label("release", "9"),
        turn(2).label("user", ADA),
        turn(2).on_day(1).with(|report| report.seq = 1),
        // The spans that it joins name her.
        joining(turn(3), 2, 1),
        joining(turn(4), 4, 1).label("user", ADA),
    ]);
    theirs.extend([span(1, 1, Stage::Llm), of_ada(span(2, 1, Stage::Llm))]);
    theirs.extend([of_ada(span(3, 1, Stage::Llm)), of_ada(span(5, 1, Stage::Llm))]);
    // Bob shares two traces with her. One's span becomes a server turn, and he loses the other's.
    let bob = |number, trace, span| joining(turn(number), trace, span).label("user", "bob");
    let mut kept = evidence([bob(5, 4, 9), bob(6, 5, 1), turn(7)]);
    kept.push(span(4, 1, Stage::Llm));

    let store = on.store_with([]).await;
    store.append([&theirs[..], &kept].concat()).await.unwrap();
    assert_eq!(store.forget(ADA.into()).await.unwrap(), Forgotten { turns: 5, pieces: 9 });
    assert_has_only(&*store, &kept).await;
    assert_eq!(store.turn(id(1)).await.unwrap(), None);
    assert_eq!(store.tags().await.unwrap(), []);
    assert!(store.releases(Selection::everything()).await.unwrap().is_empty());
    assert_eq!(store.forget(ADA.into()).await.unwrap(), Forgotten::default());

    // What is sent again is new.
    store.add(theirs.clone()).await;
    assert_has_only(&*store, &[theirs, kept].concat()).await;
}
