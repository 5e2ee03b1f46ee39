//! A span as evidence: its place in a trace, its timing, and what its convention says it did.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Dimensions, Dropped, Metrics, Outcome, SpanId, Timestamp, TraceId};

/// A trace may hold this many spans. Every late span makes its whole trace be assembled again.
pub const SPANS_PER_TRACE: usize = 10_000;
/// Each voice exchange makes room for this many more, as a late span remakes only its exchange.
pub const SPANS_PER_EXCHANGE: usize = 200;
/// No trace holds more, however many exchanges it has.
pub const SPANS_PER_CONVERSATION: usize = 250_000;
/// An exchange takes the dimensions that it lacks from this many spans above it.
pub const EXCHANGE_ANCESTORS: usize = 8;

/// The name that the sender gave a span is not here, because it can hold content.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub trace_id: TraceId,
    pub id: SpanId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<SpanId>,
    pub clock: Clock,
    /// Nanoseconds since the Unix epoch, on `clock`.
    pub start_ns: u64,
    /// In milliseconds.
    pub duration: f64,
    pub stage: Stage,
    /// Whether it answers a request from another process, as OpenTelemetry's SERVER kind does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_server: bool,
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub http_status: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_output: Option<FirstOutput>,
    /// Milliseconds from the span's start to the first answer text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_answer: Option<f64>,
    #[serde(default, skip_serializing_if = "Moments::is_empty")]
    pub moments: Moments,
    /// The span's own figures. Its `phase.*` and `connect.*` are those of its upstream call.
    #[serde(default, skip_serializing_if = "Metrics::is_empty")]
    pub measures: Metrics,
    #[serde(default, skip_serializing_if = "Dimensions::is_empty")]
    pub dimensions: Dimensions,
    /// What was left out on arrival.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Dropped>,
}

impl Span {
    pub fn new(trace_id: TraceId, id: SpanId, clock: Clock, start_ns: u64, duration: f64) -> Self {
        Self {
            trace_id,
            id,
            parent_id: None,
            clock,
            start_ns,
            duration,
            stage: Stage::Other,
            is_server: false,
            outcome: Outcome::Ok,
            http_status: None,
            service: None,
            tool: None,
            first_output: None,
            first_answer: None,
            moments: Moments::default(),
            measures: Metrics::new(),
            dimensions: Dimensions::new(),
            dropped: Vec::new(),
        }
    }

    pub fn started_at(&self) -> Timestamp {
        Timestamp((self.start_ns / 1_000_000) as i64)
    }

    /// Milliseconds from the start of `earlier` to this one's. Unknown between two clocks.
    pub(crate) fn start_since(&self, earlier: &Self) -> Option<f64> {
        let ns = i128::from(self.start_ns) - i128::from(earlier.start_ns);
        (self.clock == earlier.clock).then_some(ns as f64 / 1e6)
    }

    pub(crate) fn failed_before_output(&self) -> bool {
        self.outcome == Outcome::Error && self.first_output.is_none()
    }
}

/// What a span knows of its voice exchange, in milliseconds from its own start. A moment may lie
/// outside the span.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Moments {
    /// The person stopped speaking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speech_end: Option<f64>,
    /// The agent took its turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<f64>,
    /// The reply's first audio left the agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio_sent: Option<f64>,
}

impl Moments {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A digest of the resource that timed a span. Timestamps compare only where it is equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clock(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// A server's handling of a request, of which no convention says more.
    Request,
    /// A chat request to the app's backend, by a witness that sees the reply's content.
    Backend,
    /// An agent, chain, workflow or step: something that holds model calls and is not one.
    Agent,
    Llm,
    /// Search, reranking or embedding.
    Retrieval,
    Tool,
    /// An outgoing HTTP request.
    Http,
    /// A pause to collect garbage.
    Gc,
    /// One utterance and its reply. With the spans beneath it, it is a voice turn.
    Exchange,
    /// Deciding that the speaker has finished.
    Vad,
    /// Speech recognition. It ends with the final transcript.
    Asr,
    /// Speech synthesis. Its first output is audio.
    Tts,
    /// The person or the agent speaking, which is no wait.
    Speech,
    Other,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Request => "request",
            Self::Backend => "backend",
            Self::Agent => "agent",
            Self::Llm => "llm",
            Self::Retrieval => "retrieval",
            Self::Tool => "tool",
            Self::Http => "http",
            Self::Gc => "gc",
            Self::Exchange => "exchange",
            Self::Vad => "vad",
            Self::Asr => "asr",
            Self::Tts => "tts",
            Self::Speech => "speech",
            Self::Other => "other",
        }
    }

    /// Whether a convention gave the span its stage, and not only its kind.
    pub(crate) fn is_recognised(self) -> bool {
        !matches!(self, Self::Request | Self::Http | Self::Speech | Self::Other)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FirstOutput {
    /// From the span's start.
    pub ms: f64,
    pub basis: Basis,
}

/// How exact a server's figure is, the most exact first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Engine,
    FirstToken,
    /// The first frame of the stream, which may hold only a role.
    FirstChunk,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::FirstToken => "first_token",
            Self::FirstChunk => "first_chunk",
        }
    }

    pub(crate) fn is_content(self) -> bool {
        self != Self::FirstChunk
    }
}
