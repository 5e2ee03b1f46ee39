//! Makes evidence and stores.

use std::ops::Deref;

use tempfile::TempDir;
use tokenglass_model::{ClientReport, Evidence, Outcome, Timestamp, Turn, TurnId};
use tokenglass_store::{Embedded, Selection, Store, TurnListing};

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

    pub fn with(mut self, change: impl FnOnce(&mut ClientReport)) -> Self {
        change(&mut self.0);
        self
    }
}

pub fn evidence(reports: impl IntoIterator<Item = Report>) -> Vec<Evidence> {
    reports.into_iter().map(|Report(report)| Evidence::Client(report)).collect()
}

pub struct TestStore {
    store: Box<dyn Store>,
    _folder: TempDir,
}

impl Deref for TestStore {
    type Target = dyn Store;

    fn deref(&self) -> &Self::Target {
        &*self.store
    }
}

pub async fn store_with(reports: impl IntoIterator<Item = Report>) -> TestStore {
    let folder = TempDir::new().unwrap();
    let store = Box::new(Embedded::open(folder.path()).unwrap());
    store.append(evidence(reports)).await.unwrap();
    TestStore { store, _folder: folder }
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
