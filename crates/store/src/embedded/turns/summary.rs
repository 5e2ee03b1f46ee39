//! What is known of a segment without reading it.

use std::collections::{BTreeMap, BTreeSet};

use arrow_array::Array;
use serde::{Deserialize, Serialize};
use tokenglass_model::{Dimension, Timestamp};

use super::batch::Batch;

/// What a release is known by.
pub const RELEASE_KEY: [Dimension; 4] =
    [Dimension::Source, Dimension::App, Dimension::Environment, Dimension::Release];
const MOST_RELEASES: usize = 200;

/// When each release was first seen. A label that is not set is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<([String; 4], Timestamp)>", into = "Vec<([String; 4], Timestamp)>")]
pub struct FirstSeen(pub BTreeMap<[String; 4], Timestamp>);

impl FirstSeen {
    pub fn note(&mut self, key: [String; 4], at: Timestamp) {
        self.0.entry(key).and_modify(|first| *first = at.min(*first)).or_insert(at);
    }

    pub fn note_all(&mut self, batch: &Batch) {
        let columns = RELEASE_KEY.map(|dimension| batch.labels(&dimension));
        let mut by_codes: BTreeMap<[usize; 4], i64> = BTreeMap::new();
        for (row, &start) in batch.starts().iter().enumerate() {
            let first = by_codes.entry(columns.map(|labels| labels.code(row))).or_insert(start);
            *first = start.min(*first);
        }
        for (codes, first) in by_codes {
            let key = [0, 1, 2, 3].map(|n| columns[n].text(codes[n]).unwrap_or("").to_owned());
            self.note(key, Timestamp(first));
        }
    }
}

impl From<Vec<([String; 4], Timestamp)>> for FirstSeen {
    fn from(entries: Vec<([String; 4], Timestamp)>) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl From<FirstSeen> for Vec<([String; 4], Timestamp)> {
    fn from(FirstSeen(entries): FirstSeen) -> Self {
        entries.into_iter().collect()
    }
}

/// It counts superseded rows too.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub rows: usize,
    pub earliest: Timestamp,
    pub latest: Timestamp,
    /// Those in which any row has a value.
    pub columns: BTreeSet<String>,
    pub sources: BTreeSet<String>,
    /// Absent where there are too many to keep in memory.
    pub releases: Option<FirstSeen>,
}

impl Summary {
    pub fn empty() -> Self {
        Self {
            rows: 0,
            earliest: Timestamp(i64::MAX),
            latest: Timestamp(i64::MIN),
            columns: BTreeSet::new(),
            sources: BTreeSet::new(),
            releases: Some(FirstSeen::default()),
        }
    }

    pub fn add(&mut self, batch: &Batch) {
        self.rows += batch.len();
        for &start in batch.starts() {
            self.earliest = self.earliest.min(Timestamp(start));
            self.latest = self.latest.max(Timestamp(start));
        }
        for (field, column) in batch.0.schema_ref().fields().iter().zip(batch.0.columns()) {
            if column.null_count() < column.len() && !self.columns.contains(field.name()) {
                self.columns.insert(field.name().clone());
            }
        }
        let is_whole = self.releases.is_some();
        let mut releases = self.releases.take().unwrap_or_default();
        releases.note_all(batch);
        self.sources.extend(releases.0.keys().map(|[source, ..]| source.clone()));
        self.releases = Some(releases).filter(|it| is_whole && it.0.len() <= MOST_RELEASES);
    }

    pub fn covers(&self, at: Timestamp) -> bool {
        (self.earliest..=self.latest).contains(&at)
    }

    pub fn tags(&self) -> impl Iterator<Item = Dimension> {
        self.columns.iter().filter_map(|name| Dimension::named(name)).filter(Dimension::is_tag)
    }
}
