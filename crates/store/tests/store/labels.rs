//! Hostile labels are data to every query, in every dimension.

use tokenglass_model::{Dimension, Metric};
use tokenglass_store::{GroupBy, GroupKey, Selection, TurnListing};

use crate::hostile::{everywhere, labels};
use crate::support::{Kind, assert_holds, evidence, numbers, oldest_first, turn};

on_both_stores![each_label_is_kept_found_and_forgotten_as_it_is];

async fn each_label_is_kept_found_and_forgotten_as_it_is(on: Kind) {
    let labels = labels();
    let labelled = |(label, number): (&String, u32)| {
        turn(number).visible(500).with(|report| report.dimensions = everywhere(label))
    };
    let pieces = evidence(labels.iter().zip(1..).map(labelled));
    let store = on.holding(pieces.clone()).await;
    assert_holds(&*store, &pieces).await;

    let mut sorted = labels.clone();
    sorted.sort();
    for dimension in everywhere("").into_keys() {
        let by = GroupBy::Dimension(dimension.clone());
        let groups = store.aggregate(Selection::everything(), Metric::TtftVisible, by).await;
        let keys = groups.unwrap().into_iter().map(|(key, _)| key);
        assert!(keys.eq(sorted.iter().cloned().map(GroupKey::Label)), "{dimension}");
    }
    let releases = store.releases(Selection::everything()).await.unwrap();
    assert_eq!(Vec::from_iter(releases.into_iter().map(|release| release.name)), labels);

    for (label, number) in labels.iter().zip(1..) {
        let filters = everywhere(label).into_iter().map(|(name, label)| (name, vec![label]));
        let selection = Selection { filters: filters.collect(), ..Selection::everything() };
        assert_eq!(numbers(&*store, selection, oldest_first()).await, [number], "{label:?}");

        let search = TurnListing { search: Some(label.clone()), ..oldest_first() };
        let holds_it = |other: &String| other.to_lowercase().contains(&label.to_lowercase());
        let holders = labels.iter().zip(1..).filter(|(other, _)| holds_it(other));
        let holders: Vec<u128> = holders.map(|(_, number)| number).collect();
        assert_eq!(numbers(&*store, Selection::everything(), search).await, holders, "{label:?}");
    }

    let forgotten = [labels[0].as_str(), "%", "\\"];
    for user in forgotten {
        assert_eq!(store.forget(user.into()).await.unwrap().turns, 1, "{user:?}");
    }
    let mut kept = pieces;
    kept.retain(|piece| !forgotten.contains(&&*piece.dimensions()[&Dimension::User]));
    assert_holds(&*store, &kept).await;
}
