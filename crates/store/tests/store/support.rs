//! Makes evidence and stores.

use std::env;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;
use tokenglass_model::{
    ClientReport, Clock, DAY_MS, Evidence, Outcome, Span, SpanId, Stage, Timestamp, TraceId, Turn,
    TurnId, assemble,
};
use tokenglass_store::{
    Address, Appended, ClickHouse, Embedded, Pace, Selection, Store, TurnListing,
};

use crate::clickhouse_server;

/// Runs each of these functions as a test of each store.
macro_rules! on_both_stores {
    ($($test:ident),* $(,)?) => {
        on_both_stores!(embedded, Embedded: $($test)*);
        on_both_stores!(settled, Settled: $($test)*);
        on_both_stores!(clickhouse, ClickHouse: $($test)*);
    };
    ($module:ident, $kind:ident: $($test:ident)*) => {
        mod $module {$(
            #[tokio::test]
            async fn $test() {
                super::$test(crate::support::Kind::$kind).await;
            }
        )*}
    };
}

/// A report under construction.
pub struct Report(ClientReport);

/// The turn with id `number`, which starts `number` seconds after the epoch.
pub fn turn(number: u32) -> Report {
    Report(ClientReport::new(id(number), Timestamp(i64::from(number) * 1000), Outcome::Ok))
}

pub fn id(number: u32) -> TurnId {
    TurnId::new(number.into()).unwrap()
}

impl Report {
    pub fn visible(mut self, ms: impl Into<f64>) -> Self {
        self.0.marks.visible = Some(ms.into());
        self
    }

    pub fn label(mut self, dimension: &str, label: &str) -> Self {
        self.0.dimensions.insert(dimension.parse().unwrap(), label.into());
        self
    }

    pub fn on_day(mut self, day: i64) -> Self {
        self.0.started_at = self.0.started_at.plus_ms(day * DAY_MS);
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut ClientReport)) -> Self {
        change(&mut self.0);
        self
    }
}

pub fn evidence(reports: impl IntoIterator<Item = Report>) -> Vec<Evidence> {
    reports.into_iter().map(|Report(report)| Evidence::Client(report)).collect()
}

/// It starts 5 seconds after the epoch.
pub fn span(trace: u128, id: u64, stage: Stage) -> Evidence {
    let (trace, id) = (TraceId::new(trace).unwrap(), SpanId::new(id).unwrap());
    Evidence::Span(Span { stage, ..Span::new(trace, id, Clock(0), 5_000_000_000, 900.0) })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Embedded,
    /// The embedded store, with all moved to its files after each append.
    Settled,
    ClickHouse,
}

pub struct TestStore {
    store: Arc<dyn Store>,
    to_settle: Option<Arc<Embedded>>,
    _folder: TempDir,
}

impl Deref for TestStore {
    type Target = dyn Store;

    fn deref(&self) -> &Self::Target {
        &*self.store
    }
}

impl TestStore {
    /// Returns once queries show it.
    pub async fn add(&self, pieces: Vec<Evidence>) -> Appended {
        let appended = self.append(pieces).await.unwrap();
        self.catch_up().await.unwrap();
        if let Some(embedded) = &self.to_settle {
            embedded.settle().await.unwrap();
        }
        appended
    }
}

impl Kind {
    pub async fn store_with(self, reports: impl IntoIterator<Item = Report>) -> TestStore {
        self.holding(evidence(reports)).await
    }

    pub async fn holding(self, pieces: Vec<Evidence>) -> TestStore {
        let folder = TempDir::new().unwrap();
        let (store, to_settle): (Arc<dyn Store>, _) = if self == Self::ClickHouse {
            (Arc::new(collector(&clickhouse_server::new_database())), None)
        } else {
            let embedded = Arc::new(Embedded::open(folder.path()).unwrap());
            (embedded.clone(), (self == Self::Settled).then_some(embedded))
        };
        let store = TestStore { store, to_settle, _folder: folder };
        if !pieces.is_empty() {
            store.add(pieces).await;
        }
        store
    }
}

pub fn address(database: &str) -> Address {
    let mut address: Address =
        format!("{}/{database}", clickhouse_server::origin()).parse().unwrap();
    address.user = env::var("TOKENGLASS_STORE_USER").ok();
    address.password = env::var("TOKENGLASS_STORE_PASSWORD").ok();
    address
}

/// One that assembles only when it is told to catch up.
pub fn collector(database: &str) -> ClickHouse {
    ClickHouse::open(address(database), Pace { inserts: Duration::ZERO, sweeps: None }).unwrap()
}

/// The store has exactly the turns that `evidence` makes.
pub async fn assert_holds(store: &dyn Store, evidence: &[Evidence]) {
    let expected = Vec::from_iter(assemble(evidence).into_iter().map(|detail| detail.turn));
    let mut turns = all_turns(store).await;
    turns.sort_by_key(|turn| turn.id);
    turns.iter().zip(&expected).for_each(|(turn, expected)| assert_eq!(turn, expected));
    assert_eq!(turns.len(), expected.len());
}

pub fn filtered(filters: &[(&str, &str)]) -> Selection {
    let mut selection = Selection::everything();
    for &(dimension, label) in filters {
        selection.filters.entry(dimension.parse().unwrap()).or_default().push(label.into());
    }
    selection
}

pub fn oldest_first() -> TurnListing {
    TurnListing { ascending: true, limit: 10_000, ..TurnListing::default() }
}

pub async fn all_turns(store: &dyn Store) -> Vec<Turn> {
    store.turns(Selection::everything(), oldest_first()).await.unwrap().turns
}

pub async fn numbers(store: &dyn Store, selection: Selection, listing: TurnListing) -> Vec<u128> {
    let page = store.turns(selection, listing).await.unwrap();
    page.turns.iter().map(|turn| turn.id.get()).collect()
}
