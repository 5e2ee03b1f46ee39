//! A pass-through proxy that times streamed replies, and exports one OTLP span for each model call.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod call;
mod counters;
mod gunzip;
mod headers;
mod model_paths;
mod prompt;
mod proxy;
mod refusal;
mod reply;
mod serve;
mod settings;
mod span;
mod standby;
mod target;
mod trace;
mod websocket;

pub use serve::serve;
pub use settings::{Role, Settings, StandbySettings};
pub use tokenglass_export::SpanCounts;
