//! Turns as columns.

use tokenglass_model::{Dimension, Metric};
use tokenglass_store::{Selection, TableQuery};

use crate::support::{Kind, filtered, id, turn};

on_both_stores![a_table_is_oldest_first_and_leaves_the_unknown_absent, a_sample_is_even_over_time,];

fn query(about_most: u64) -> TableQuery {
    TableQuery {
        metrics: vec![Metric::TtftVisible],
        dimensions: vec![Dimension::Region],
        about_most,
    }
}

async fn a_table_is_oldest_first_and_leaves_the_unknown_absent(on: Kind) {
    let odd = "\"中\\";
    let store = on
        .store_with([turn(3), turn(2).visible(0).label("region", odd), turn(1).label("os", "iOS")])
        .await;
    let table = store.table(Selection::everything(), query(10)).await.unwrap();
    let row = |row| {
        (
            table.id(row),
            table.figure(row, Metric::TtftVisible),
            table.label(row, &Dimension::Region),
        )
    };
    assert_eq!(
        [0, 1, 2].map(row),
        [(id(1), None, None), (id(2), Some(0.0), Some(odd)), (id(3), None, None)]
    );
    assert_eq!(table.label(0, &Dimension::Os), None);
    assert_eq!(store.table(filtered(&[("region", odd)]), query(10)).await.unwrap().len(), 1);
}

async fn a_sample_is_even_over_time(on: Kind) {
    let store = on.store_with((1..=1000).map(turn)).await;
    let table = store.table(Selection::everything(), query(200)).await.unwrap();
    let early = (0..table.len()).filter(|&row| table.id(row) <= id(500)).count();
    assert_eq!(table.selected, 1000);
    assert!(
        (180..220).contains(&table.len()) && (85..115).contains(&early),
        "{early} of {}",
        table.len()
    );
}
