//! A span as a turn's page shows it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Metrics, Outcome, SpanId, Stage};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TurnSpan {
    pub id: SpanId,
    /// Absent where the parent is not among the turn's spans.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<SpanId>,
    /// The stage, with the model's or the tool's name. Never the sender's own name for the span.
    pub name: String,
    pub stage: Stage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    pub depth: usize,
    /// Milliseconds from the start of the turn.
    pub start: f64,
    pub duration: f64,
    pub placed: Placed,
    /// Milliseconds from the start of the span.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_output: Option<f64>,
    /// Milliseconds from the start of the span.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_answer: Option<f64>,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http_status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The span's own figures. Its `phase.*` and `connect.*` are those of its upstream call.
    #[schema(value_type = BTreeMap<String, f64>)]
    pub metrics: Metrics,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Placed {
    /// By timestamps of the same resource as the turn's outermost span.
    Clock,
    /// By parentage and duration.
    Estimated,
}
