//! The reference voice agent. It takes a page's microphone over a WebSocket, and answers through
//! OpenAI-compatible speech-to-text, chat and text-to-speech endpoints. Each remedy of
//! `tokenglass-voice` has a switch, and each exchange is exported in the plain span convention.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod conversation;
mod exchange;
mod link;
mod messages;
mod reply;
mod services;
mod settings;
mod sockets;
mod spans;
mod switches;
mod trail;
mod transcriber;

use std::sync::Arc;

use axum::routing::{MethodRouter, get};
use tokenglass_export::{Exporter, Span, SpanQueue};

pub use settings::{Service, Settings};
pub use switches::DELAYS_HEADER;

/// What all conversations share.
struct Agent {
    services: services::Services,
    spans: SpanQueue<Vec<Span>>,
    streams: sockets::Streams,
    settings: Settings,
}

/// The route of the agent's WebSocket. It admits everyone, so put it behind a guard.
pub fn route(settings: Settings) -> MethodRouter {
    let (_, spans) = Exporter::start(settings.collector.clone(), spans::Finished::new(&settings));
    let services = services::Services::new(&settings);
    let agent = Agent { services, spans, streams: Default::default(), settings };
    get(sockets::accept).with_state(Arc::new(agent))
}
