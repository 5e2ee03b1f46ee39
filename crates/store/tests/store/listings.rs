//! Filters, search, order and pages.

use tokenglass_model::{Metric, Timestamp, TraceId, TurnId};
use tokenglass_store::{Selection, SortKey, TurnListing};

use crate::support::{Kind, filtered, numbers, oldest_first, turn};

on_both_stores![
    values_of_one_dimension_are_alternatives_and_dimensions_all_apply,
    a_range_holds_its_start_and_not_its_end,
    a_turn_whose_metric_is_zero_has_that_metric,
    search_finds_part_of_any_id_in_any_case_and_knows_no_wildcards,
    turns_without_the_sorted_metric_come_last_in_either_direction,
    a_page_tells_how_many_turns_match_in_all,
    a_sample_is_drawn_by_the_end_of_the_id_from_the_selected_turns,
];

async fn values_of_one_dimension_are_alternatives_and_dimensions_all_apply(on: Kind) {
    let store = on
        .store_with([
            turn(1).label("region", "sg").label("app", "shop"),
            turn(2).label("region", "eu").label("app", "shop"),
            turn(3).label("region", "sg").label("source", "probe"),
            turn(4).label("app", "shop"),
        ])
        .await;
    let passing = async |filters| numbers(&*store, filtered(filters), oldest_first()).await;
    assert_eq!(passing(&[("region", "sg"), ("region", "eu")]).await, [1, 2, 3]);
    assert_eq!(passing(&[("region", "sg"), ("app", "shop")]).await, [1]);
    assert_eq!(passing(&[("region", ""), ("region", "eu")]).await, [2, 4]);
    assert_eq!(passing(&[("source", "probe"), ("outcome", "ok")]).await, [3]);
}

async fn a_range_holds_its_start_and_not_its_end(on: Kind) {
    let store = on.store_with((1..=4).map(turn)).await;
    let range = Selection { from: Timestamp(2000), to: Timestamp(4000), ..Selection::everything() };
    assert_eq!(numbers(&*store, range, oldest_first()).await, [2, 3]);
}

async fn a_turn_whose_metric_is_zero_has_that_metric(on: Kind) {
    let store = on.store_with([turn(1), turn(2).visible(0)]).await;
    let having = Selection { having: vec![Metric::TtftVisible], ..Selection::everything() };
    assert_eq!(numbers(&*store, having, oldest_first()).await, [2]);
}

async fn search_finds_part_of_any_id_in_any_case_and_knows_no_wildcards(on: Kind) {
    let store = on
        .store_with([
            turn(1).label("user", "Maria"),
            turn(2).label("session", "visit-100%"),
            turn(3).with(|report| report.trace_id = TraceId::new(0xfeed)),
            turn(4).label("app", "maria"),
            turn(0xbeef),
        ])
        .await;
    for (text, number) in [("mARi", 1), ("%", 2), ("FEED", 3), ("0beef", 0xbeef)] {
        let search = TurnListing { search: Some(text.into()), ..oldest_first() };
        assert_eq!(numbers(&*store, Selection::everything(), search).await, [number], "{text}");
    }
}

async fn turns_without_the_sorted_metric_come_last_in_either_direction(on: Kind) {
    let store = on.store_with([turn(1), turn(2).visible(90), turn(3).visible(100)]).await;
    for (ascending, expected) in [(true, [2, 3, 1]), (false, [3, 2, 1])] {
        let sort = SortKey::Metric(Metric::TtftVisible);
        let listing = TurnListing { sort, ascending, ..oldest_first() };
        assert_eq!(numbers(&*store, Selection::everything(), listing).await, expected);
    }
}

async fn a_page_tells_how_many_turns_match_in_all(on: Kind) {
    let store = on.store_with((1..=5).map(turn)).await;
    let page = TurnListing { limit: 2, offset: 1, ..TurnListing::default() };
    assert_eq!(numbers(&*store, Selection::everything(), page.clone()).await, [4, 3]);
    assert_eq!(store.turns(Selection::everything(), page).await.unwrap().total, 5);
}

async fn a_sample_is_drawn_by_the_end_of_the_id_from_the_selected_turns(on: Kind) {
    let report = |high: u32, low: u32| {
        let id = TurnId::new(u128::from(high) << 96 | u128::from(low)).unwrap();
        turn(high).visible(high).with(|report| report.id = id)
    };
    let unselected = report(5, 1).label("app", "other");
    let store =
        on.store_with([report(1, 9), report(2, 3), report(3, 8), report(4, 2), unselected]).await;
    let sample = store.sample(filtered(&[("app", "")]), 2).await.unwrap();
    let mut waits = Vec::from_iter(sample.iter().map(|(_, metrics)| metrics[&Metric::TtftVisible]));
    waits.sort_by(f64::total_cmp);
    assert_eq!(waits, [2.0, 4.0]);
}
