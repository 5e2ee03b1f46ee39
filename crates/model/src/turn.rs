//! A turn: one wait, as assembled from all its evidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Dimension, Dropped, Marks, Metric, SlowScript, Timeline, Timestamp, TurnId, TurnSpan};

pub type Dimensions = BTreeMap<Dimension, String>;

/// A metric that was not measured is absent.
pub type Metrics = BTreeMap<Metric, f64>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok,
    Error,
    Truncated,
    Cancelled,
    Interrupted,
}

impl Outcome {
    pub const ALL: [Self; 5] =
        [Self::Ok, Self::Error, Self::Truncated, Self::Cancelled, Self::Interrupted];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Truncated => "truncated",
            Self::Cancelled => "cancelled",
            Self::Interrupted => "interrupted",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Turn {
    pub id: TurnId,
    pub started_at: Timestamp,
    pub outcome: Outcome,
    #[schema(value_type = BTreeMap<String, String>)]
    pub dimensions: Dimensions,
    #[schema(value_type = BTreeMap<String, f64>)]
    pub metrics: Metrics,
}

/// A turn with the parts that only its own page needs.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TurnDetail {
    #[serde(flatten)]
    pub turn: Turn,
    pub marks: Marks,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeline: Option<Timeline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_script: Option<SlowScript>,
    pub dropped: Vec<Dropped>,
    /// In tree order, and at most 500.
    pub spans: Vec<TurnSpan>,
    /// All the turn's spans, also those that are not listed.
    pub spans_total: usize,
}
