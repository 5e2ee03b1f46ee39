//! Writes the turns table. Its columns come from the catalogue, so rows are encoded here.

use std::sync::LazyLock;

use tokenglass_model::{Dimension, Dimensions, Metric, Metrics, Turn};

use super::engine::Engine;
use super::schema;
use crate::Result;

static INSERT: LazyLock<String> = LazyLock::new(|| {
    let columns: String = schema::catalogue().map(|(name, _)| format!(", `{name}`")).collect();
    format!("INSERT INTO turns (id, started_at, version, is_gone, tags{columns}) FORMAT RowBinary")
});

/// Of the rows with one start and id, the one with the highest version counts.
#[derive(Clone, Copy)]
pub(super) struct Version(pub u128);

impl Version {
    /// `counts` are of the evidence behind a row. The first is the weightier.
    pub fn new(epoch: u32, counts: (usize, usize)) -> Self {
        Self(u128::from(epoch) << 96 | (counts.0 as u128) << 48 | (counts.1 as u128) << 1)
    }

    /// During an upgrade, one collector may be unable to read a piece that another can.
    pub fn having_read(self, all: bool) -> Self {
        Self(self.0 | u128::from(all))
    }

    /// Above all rows of earlier epochs, and below all that evidence makes in this one.
    pub fn first_of(epoch: u32) -> Self {
        Self::new(epoch, (0, 0))
    }
}

/// In ClickHouse's RowBinary format.
#[derive(Default)]
pub(super) struct Rows(Vec<u8>);

impl Rows {
    pub fn add(&mut self, turn: &Turn, version: Version) {
        self.begin(turn.id.get(), turn.started_at.0, version, false);
        self.values(&turn.dimensions, &turn.metrics);
    }

    pub fn add_tombstone(&mut self, id: u128, started_at: i64, version: Version) {
        self.begin(id, started_at, version, true);
        self.values(&Dimensions::new(), &Metrics::new());
    }

    pub async fn insert(self, engine: &Engine) -> Result<()> {
        engine.insert_encoded(&INSERT, self.0).await
    }

    fn begin(&mut self, id: u128, started_at: i64, version: Version, is_gone: bool) {
        self.0.extend(id.to_le_bytes());
        self.0.extend(started_at.to_le_bytes());
        self.0.extend(version.0.to_le_bytes());
        self.0.push(is_gone.into());
    }

    fn values(&mut self, dimensions: &Dimensions, metrics: &Metrics) {
        let tags = dimensions.iter().filter(|(dimension, _)| dimension.is_tag());
        self.length(tags.clone().count());
        for (tag, label) in tags {
            self.text(tag.name());
            self.text(label);
        }
        for dimension in Dimension::BUILT_IN {
            self.text(dimensions.get(dimension).map_or("", String::as_str));
        }
        for metric in Metric::ALL {
            let value = metrics.get(metric);
            self.0.push(value.is_none().into());
            self.0.extend(value.into_iter().flat_map(|value| value.to_le_bytes()));
        }
    }

    fn text(&mut self, text: &str) {
        self.length(text.len());
        self.0.extend(text.as_bytes());
    }

    /// LEB128.
    fn length(&mut self, mut length: usize) {
        while length >= 0x80 {
            self.0.push(length as u8 | 0x80);
            length >>= 7;
        }
        self.0.push(length as u8);
    }
}
