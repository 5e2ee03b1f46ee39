//! The vocabulary of Tokenglass: the catalogue, evidence, turns, and [`assemble`], which makes
//! turns from evidence. Nothing here does I/O.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod assemble;
pub mod beacon;
mod catalogue;
mod dropped;
mod evidence;
mod id;
mod printable;
mod span;
mod text;
mod time;
mod timeline;
mod turn;
mod turn_span;

pub use assemble::{assemble, is_better_copy, latest_reports, supersedes};
pub use catalogue::{Dimension, Metric, MetricGroup, SeenBy, Unit, UnknownName};
pub use dropped::{DropReason, Dropped};
pub use evidence::{ClientReport, Evidence, Marks};
pub use id::{SpanId, TraceId, TurnId};
pub use printable::printable;
pub use span::{
    Basis, Clock, EXCHANGE_ANCESTORS, FirstOutput, Moments, SPANS_PER_CONVERSATION,
    SPANS_PER_EXCHANGE, SPANS_PER_TRACE, Span, Stage,
};
pub use time::{DAY_MS, HOUR_MS, Timestamp};
pub use timeline::{SlowScript, StallCause, Timeline};
pub use turn::{Dimensions, Metrics, Outcome, Turn, TurnDetail};
pub use turn_span::{Placed, TurnSpan};
