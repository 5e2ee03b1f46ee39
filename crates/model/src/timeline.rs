//! What happened while a reply streamed, in a form whose size does not grow with the stream.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Timeline {
    /// Where the first bucket begins, in milliseconds from the start of the turn.
    #[serde(default)]
    pub start: f64,
    pub bucket_ms: f64,
    /// Arrivals of content in each bucket.
    #[serde(default)]
    pub arrivals: Vec<u32>,
    /// The frame rate in each bucket; null where frames were not counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fps: Vec<Option<f64>>,
    /// The longest tasks, each as its start and duration.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Vec<f64>>)]
    pub long_tasks: Vec<(f64, f64)>,
    /// The longest stalls, each as its start, duration and cause (`network` or `main_thread`).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Vec<Value>>)]
    pub stalls: Vec<(f64, f64, StallCause)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StallCause {
    Network,
    MainThread,
}

/// The script that ran longest in the turn's longest frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SlowScript {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invoker: Option<String>,
    pub duration: f64,
}
