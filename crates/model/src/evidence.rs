//! What witnesses report. This is the stored format, so a field's name and meaning never change.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Dimension, Dimensions, Dropped, Metrics, Outcome, SlowScript, Span, SpanId, Timeline,
    Timestamp, TraceId, TurnId,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "both are large, and a box costs an allocation each")]
pub enum Evidence {
    Client(ClientReport),
    Span(Span),
}

impl Evidence {
    pub fn started_at(&self) -> Timestamp {
        match self {
            Self::Client(report) => report.started_at,
            Self::Span(span) => span.started_at(),
        }
    }

    /// Only a report names its turn.
    pub fn turn_id(&self) -> Option<TurnId> {
        match self {
            Self::Client(report) => Some(report.id),
            Self::Span(_) => None,
        }
    }

    pub fn trace_id(&self) -> Option<TraceId> {
        match self {
            Self::Client(report) => report.trace_id,
            Self::Span(span) => Some(span.trace_id),
        }
    }

    pub fn dimensions(&self) -> &Dimensions {
        match self {
            Self::Client(report) => &report.dimensions,
            Self::Span(span) => &span.dimensions,
        }
    }
}

/// One turn as a page or a probe saw it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClientReport {
    pub id: TurnId,
    /// Of several reports with one id, the highest wins.
    pub seq: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace_id: Option<TraceId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span_id: Option<SpanId>,
    /// On the collector's clock.
    pub started_at: Timestamp,
    pub outcome: Outcome,
    pub dimensions: Dimensions,
    pub marks: Marks,
    pub measures: Metrics,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeline: Option<Timeline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slow_script: Option<SlowScript>,
    /// What was left out on arrival.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Dropped>,
}

impl ClientReport {
    pub fn new(id: TurnId, started_at: Timestamp, outcome: Outcome) -> Self {
        Self {
            id,
            seq: 0,
            trace_id: None,
            span_id: None,
            started_at,
            outcome,
            dimensions: Dimensions::new(),
            marks: Marks::default(),
            measures: Metrics::new(),
            timeline: None,
            slow_script: None,
            dropped: Vec::new(),
        }
    }

    pub fn is_voice(&self) -> bool {
        let kind = self.dimensions.get(&Dimension::Kind);
        kind.map_or(self.marks.audible.is_some(), |kind| kind == "voice")
    }

    pub(crate) fn has_clock_jump(&self) -> bool {
        self.dimensions.get(&Dimension::ClockJump).is_some_and(|flag| flag == "true")
    }
}

/// Moments of a turn, in milliseconds from its start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Marks {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_output: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_answer: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dom: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<f64>,
    /// Voice: the last frame of speech left the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_frame_sent: Option<f64>,
    /// Voice: the reply's first audio reached the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio_received: Option<f64>,
    /// Voice: the reply became audible.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audible: Option<f64>,
}

impl Marks {
    pub(crate) const NAMES: [&str; 10] = [
        "feedback",
        "request",
        "first_output",
        "first_answer",
        "dom",
        "visible",
        "end",
        "last_frame_sent",
        "audio_received",
        "audible",
    ];

    pub(crate) fn by_name(&mut self, name: &str) -> Option<&mut Option<f64>> {
        Some(match name {
            "feedback" => &mut self.feedback,
            "request" => &mut self.request,
            "first_output" => &mut self.first_output,
            "first_answer" => &mut self.first_answer,
            "dom" => &mut self.dom,
            "visible" => &mut self.visible,
            "end" => &mut self.end,
            "last_frame_sent" => &mut self.last_frame_sent,
            "audio_received" => &mut self.audio_received,
            "audible" => &mut self.audible,
            _ => return None,
        })
    }
}
