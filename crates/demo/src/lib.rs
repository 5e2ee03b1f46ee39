//! Simulated services with switchable faults, and simulated history. Nothing here is a real model.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod anthropic;
mod events;
mod history;
mod model;
mod openai;
mod voice;

pub use history::history;
pub use voice::voice_routes;

/// The simulated model's routes, to be nested under a prefix.
pub fn routes() -> axum::Router {
    axum::Router::new()
        .route("/v1/chat/completions", axum::routing::post(openai::complete))
        .route("/v1/messages", axum::routing::post(anthropic::create))
}
