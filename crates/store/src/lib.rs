//! Keeps evidence durably, and answers described queries over the turns made from it.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod clickhouse;
mod embedded;
mod error;
pub mod forgetting;
mod query;

use async_trait::async_trait;
use tokenglass_analysis::{Breakdown, Clause, CountQuery, Counted, Ranking, Stats, Table};
use tokenglass_model::{Dimension, Evidence, Metric, Metrics, Timestamp, Turn, TurnDetail, TurnId};

pub use self::clickhouse::{Address, BadAddress, ClickHouse, Pace};
pub use embedded::Embedded;
pub use error::StoreError;
pub use query::{
    GroupBy, GroupKey, Groups, Overview, Release, Selection, SortKey, TableQuery, TurnListing,
    TurnPage,
};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Appended {
    /// Spans that were not stored, because their trace has [`tokenglass_model::SPANS_PER_TRACE`].
    pub refused_spans: usize,
}

/// What the deletion of a user's data removed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Forgotten {
    pub turns: u64,
    /// Reports and spans.
    pub pieces: u64,
}

/// Evidence on its way out of a store. Dropping it ends the reading.
pub struct Export {
    /// About how many lines will come, for a progress bar.
    pub about_pieces: u64,
    /// Whole lines, each an [`Evidence`] as JSON. Their order means nothing, and some may repeat.
    pub lines: tokio::sync::mpsc::Receiver<Result<Vec<u8>>>,
}

/// What the collector keeps beside evidence. Each is small, and is replaced whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Document {
    /// Only the collector that sends alerts writes this.
    Alerts,
    /// Any collector may write this, so it is apart.
    Mute,
    /// How long data is kept, which a config may shorten only with a confirmation.
    Retention,
}

impl Document {
    pub fn name(self) -> &'static str {
        match self {
            Self::Alerts => "alerts",
            Self::Mute => "mute",
            Self::Retention => "retention",
        }
    }
}

#[async_trait]
pub trait Store: Send + Sync {
    /// Returns once the evidence is durable. Evidence that is already there is ignored.
    async fn append(&self, evidence: Vec<Evidence>) -> Result<Appended>;

    /// Returns once queries show all evidence that was acknowledged before the call.
    async fn catch_up(&self) -> Result<()>;

    /// The evidence that started in `from..to`, with all that was acknowledged before the call.
    async fn export(&self, from: Timestamp, to: Timestamp) -> Result<Export>;

    /// Removes the turns and the evidence that started before `cutoff`.
    async fn expire(&self, cutoff: Timestamp) -> Result<()>;

    /// Removes what [`forgetting::divide`] finds to be the user's, and remakes the turns around it.
    async fn forget(&self, user: String) -> Result<Forgotten>;

    /// The statistics of `metric` for each group that has a turn, ordered by key.
    async fn aggregate(
        &self,
        selection: Selection,
        metric: Metric,
        by: GroupBy,
    ) -> Result<Vec<(GroupKey, Stats)>>;

    /// As [`Self::aggregate`], for the `most` groups with most turns. There may be millions.
    async fn largest_groups(
        &self,
        selection: Selection,
        metric: Metric,
        dimension: Dimension,
        most: usize,
    ) -> Result<Groups>;

    /// What [`CountQuery::answer`] gives for the selected turns.
    async fn count(&self, selection: Selection, query: CountQuery) -> Result<Vec<Counted>>;

    /// What [`Ranking::answer`] gives for the values of the selected turns.
    async fn quantile(&self, selection: Selection, ranking: Ranking) -> Result<Option<f64>>;

    /// What [`tokenglass_analysis::breakdown`] gives for the selected turns. `total` has phases.
    async fn breakdown(&self, selection: Selection, total: Metric) -> Result<Breakdown>;

    /// The [`tokenglass_analysis::alerts::count_clients`] of the selected turns that pass a clause.
    async fn clients(&self, selection: Selection, any_of: Vec<Clause>) -> Result<u64>;

    /// The start of the `n`th newest of the selected turns that pass a clause, counted from 1.
    async fn nth_latest(
        &self,
        selection: Selection,
        any_of: Vec<Clause>,
        n: u32,
    ) -> Result<Option<Timestamp>>;

    /// The selected turns as columns, oldest first.
    async fn table(&self, selection: Selection, query: TableQuery) -> Result<Table>;

    /// The selected turns, oldest first, with only the named metrics and dimensions.
    async fn rows(
        &self,
        selection: Selection,
        metrics: Vec<Metric>,
        dimensions: Vec<Dimension>,
    ) -> Result<Vec<Turn>>;

    async fn turns(&self, selection: Selection, listing: TurnListing) -> Result<TurnPage>;

    async fn turn(&self, id: TurnId) -> Result<Option<TurnDetail>>;

    /// Cheap enough to ask every second.
    async fn overview(&self) -> Result<Overview>;

    /// The apps' own tags that have been seen.
    async fn tags(&self) -> Result<Vec<Dimension>>;

    async fn document(&self, which: Document) -> Result<Option<String>>;

    /// Returns once `body` is durable.
    async fn save_document(&self, which: Document, body: String) -> Result<()>;

    /// All metrics of at most `most` selected turns. They are drawn by id, so fairly and repeatably.
    async fn sample(&self, selection: Selection, most: u32) -> Result<Vec<(TurnId, Metrics)>>;

    /// The releases whose first turn ever lies in the range, oldest first. Only filters on source,
    /// app, environment and release apply.
    async fn releases(&self, selection: Selection) -> Result<Vec<Release>>;

    /// Remakes every turn from the evidence, and returns how many turns there are.
    async fn rebuild(&self) -> Result<u64>;

    /// Finishes the writes that are waiting, and refuses later ones.
    async fn close(&self);
}
