//! What an agent is told at its start.

use axum::http::HeaderValue;
use tokenglass_client::Endpoint;
use tokenglass_export::Collector;

#[derive(Clone)]
pub struct Service {
    /// Up to and including `/v1`. For retrieval, the URL of a vector store.
    pub endpoint: Endpoint,
    pub model: String,
    /// The `Authorization` header, which goes to this service and no other.
    pub authorization: Option<HeaderValue>,
}

pub struct Settings {
    pub asr: Service,
    pub retrieval: Option<Service>,
    pub llm: Service,
    pub tts: Service,
    pub voice: String,
    pub system_prompt: String,
    pub collector: Collector,
    pub app: String,
    /// Only then may a page plant delays.
    pub is_simulated: bool,
}
