//! The same simulated evidence gives the same counts, quantiles and findings in both stores.

use std::fmt::Debug;

use tokenglass_analysis::{Subject, diagnose, dimensions_for_diagnosis};
use tokenglass_model::{DAY_MS, Dimension, HOUR_MS, Metric, Timestamp};
use tokenglass_store::{GroupBy, Selection, SortKey, Store, TableQuery, TurnListing};

use crate::support::{Kind, filtered};

async fn agreed<T: PartialEq + Debug>(
    stores: [&dyn Store; 2],
    ask: impl AsyncFn(&dyn Store) -> tokenglass_store::Result<T>,
) -> T {
    let answer = ask(stores[0]).await.unwrap();
    assert_eq!(ask(stores[1]).await.unwrap(), answer);
    answer
}

#[tokio::test]
async fn both_stores_give_the_same_counts_quantiles_and_findings() {
    let start = Timestamp(1_800_000_000_000);
    let history = tokenglass_demo::history(start, start.plus_ms(DAY_MS), start.plus_ms(DAY_MS / 2));
    let embedded = Kind::Settled.holding(history.clone()).await;
    let clickhouse = Kind::ClickHouse.store_with([]).await;
    // In another order, with some repeated.
    for pieces in [&history[history.len() / 2..], &history[..history.len() * 2 / 3]] {
        clickhouse.add(pieces.iter().rev().cloned().collect()).await;
    }
    let (stores, all) = ([&*embedded, &*clickhouse], Selection::everything);

    let some = || Selection { from: start.plus_ms(HOUR_MS), ..filtered(&[("outcome", "ok")]) };
    let hourly = GroupBy::Time { step_ms: HOUR_MS };
    for (metric, selection, by) in [
        (Metric::TtftVisible, all(), GroupBy::Nothing),
        (Metric::TtftVisible, some(), GroupBy::Dimension(Dimension::Region)),
        (Metric::TtftServer, all(), hourly),
        (Metric::E2eFirstAudio, all(), GroupBy::Dimension(Dimension::Outcome)),
        (Metric::TokensOutput, some(), GroupBy::Dimension(Dimension::User)),
    ] {
        let groups =
            agreed(stores, async |it| it.aggregate(selection.clone(), metric, by.clone()).await);
        assert!(groups.await.iter().any(|(_, stats)| stats.p99.is_some()), "{metric}");
    }

    for total in [Metric::TtftVisible, Metric::E2eFirstAudio] {
        assert!(agreed(stores, async |it| it.breakdown(all(), total).await).await.slow.is_some());
    }
    let sort = SortKey::Metric(Metric::Total);
    let slowest = TurnListing { sort, limit: 50, offset: 3, ..TurnListing::default() };
    let page = async |it: &dyn Store| it.turns(some(), slowest.clone()).await.map(|it| it.turns);
    assert_eq!(agreed(stores, page).await.len(), 50);

    // From all turns, and from a sample of them.
    let subject = Subject::of(Metric::TtftVisible).unwrap();
    for about_most in [100_000, 1500] {
        let (metrics, dimensions) = (subject.metrics(), dimensions_for_diagnosis());
        let query = TableQuery { metrics, dimensions, about_most };
        let diagnosis = agreed(stores, async |it| {
            let table = it.table(all(), query.clone()).await?;
            Ok(serde_json::to_value(diagnose(&table, &subject))?)
        });
        assert!(diagnosis.await["findings"][0].is_object());
    }
}
