//! The voice agent's simulated services, behind OpenAI's interfaces. They understand nothing.

mod chat;
mod delays;
mod recogniser;
mod search;
mod synthesizer;

use axum::Router;
use axum::routing::post;

/// To be nested under a prefix.
pub fn voice_routes() -> Router {
    Router::new()
        .route("/v1/audio/transcriptions", post(recogniser::transcribe))
        .route("/v1/vector_stores/{id}/search", post(search::search))
        .route("/v1/chat/completions", post(chat::complete).with_state(Default::default()))
        .route("/v1/audio/speech", post(synthesizer::speak))
}
