//! What a tap is told at its start.

use std::time::Duration;

use http::{HeaderName, HeaderValue};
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
    pub standby: Option<StandbySettings>,
}

/// A second vendor that takes the same requests.
pub struct StandbySettings {
    pub upstream: Endpoint,
    /// Without a scheme such as `Bearer`.
    pub key: Option<HeaderValue>,
    /// The one that is usual for the request's path, where absent.
    pub key_header: Option<HeaderName>,
    /// Replaces the request's model.
    pub model: Option<String>,
    /// Guessed from the host where absent.
    pub provider: Option<String>,
    /// The primary is slow when its median first token takes longer.
    pub threshold: Duration,
    /// Of calls, that move while it is slow.
    pub percent: u8,
    /// How long the standby may take to begin a streamed answer.
    pub patience: Duration,
}
