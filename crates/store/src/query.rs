//! Descriptions of queries, in terms that any engine can carry out.

use std::collections::BTreeMap;

use tokenglass_analysis::Stats;
use tokenglass_model::{Dimension, Metric, Timestamp, Turn};

/// The turns that started in `from..to` and pass every filter.
#[derive(Debug, Clone, PartialEq)]
pub struct Selection {
    pub from: Timestamp,
    pub to: Timestamp,
    /// Each dimension must have one of its values. An empty value stands for having none.
    pub filters: BTreeMap<Dimension, Vec<String>>,
    /// Metrics that a turn must have.
    pub having: Vec<Metric>,
}

impl Selection {
    pub fn everything() -> Self {
        Self {
            from: Timestamp(i64::MIN),
            to: Timestamp(i64::MAX),
            filters: BTreeMap::new(),
            having: Vec::new(),
        }
    }
}

#[derive(Debug, Clone)]
pub enum GroupBy {
    Nothing,
    Dimension(Dimension),
    /// Steps that are counted from the Unix epoch.
    Time {
        step_ms: i64,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum GroupKey {
    Label(String),
    Time(Timestamp),
    /// All turns, or those that lack the dimension.
    None,
}

#[derive(Debug, PartialEq)]
pub struct Groups {
    /// All groups, also those that are not listed.
    pub total: usize,
    /// Those with most turns come first, and equal ones are ordered by key.
    pub groups: Vec<(GroupKey, Stats)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub enum SortKey {
    #[default]
    StartedAt,
    /// Turns without the metric come last.
    Metric(Metric),
}

#[derive(Debug, Clone, Default)]
pub struct TurnListing {
    pub sort: SortKey,
    pub ascending: bool,
    pub limit: u32,
    pub offset: u32,
    /// Part of a turn, session, user or trace id, in any case of ASCII letters.
    pub search: Option<String>,
}

/// Every store draws a table's sample by the millisecond of the start, and so draws the same turns.
/// Both are primes, so that neither a coarse clock nor a regular sender falls in step with it.
pub(crate) const LOTS: u64 = 10_007;
pub(crate) const SHUFFLE: u64 = 3821;

#[derive(Debug, Clone)]
pub struct TableQuery {
    pub metrics: Vec<Metric>,
    pub dimensions: Vec<Dimension>,
    /// Of more turns, a store gives a sample of about this many. The sample is even over time, and
    /// depends neither on a turn's figures nor on the order of arrival.
    pub about_most: u64,
}

#[derive(Debug)]
pub struct TurnPage {
    /// All matching turns, not only this page's.
    pub total: u64,
    pub turns: Vec<Turn>,
}

#[derive(Debug)]
pub struct Release {
    pub name: String,
    pub app: Option<String>,
    pub first_seen: Timestamp,
}

#[derive(Debug)]
pub struct Overview {
    /// Changes whenever an answer to any query may have changed.
    pub revision: String,
    /// The values of `source` that any turn has.
    pub sources: Vec<String>,
}
