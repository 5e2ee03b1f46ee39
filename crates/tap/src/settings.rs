//! What a tap is told at its start.

use http::HeaderValue;
use tokenglass_client::Endpoint;

/// What stands behind the tap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Model,
    /// The app's own backend, which does more than call a model.
    Backend,
}

pub struct Settings {
    pub upstream: Endpoint,
    pub role: Role,
    pub collector: Endpoint,
    /// The `Authorization` header for the collector.
    pub authorization: Option<HeaderValue>,
    pub app: Option<String>,
    /// Guessed from the upstream's host where absent.
    pub provider: Option<String>,
    /// Endings of paths that take model calls, beside those of the known vendors.
    pub model_paths: Vec<String>,
}
