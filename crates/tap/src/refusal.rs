//! The errors that the tap itself answers with.

use http::{HeaderValue, Response, StatusCode, header};
use serde_json::json;
use tokenglass_client::{Body, ClientError, full};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the tap is not a forward proxy; use its address as the base URL")]
    ForwardProxy,
    #[error("the path must begin with / and may not hold a .. segment")]
    Path,
    /// The cause names an inner address, so only the log has it.
    #[error("the tap got no answer from its upstream; its log says why")]
    Upstream(#[from] ClientError),
}

impl Refusal {
    /// In the shape that the vendors' clients show to their callers.
    pub fn into_response(self) -> Response<Body> {
        let body = json!({"error": {"type": "tokenglass_tap_error", "message": self.to_string()}});
        let mut response = Response::new(full(body.to_string()));
        *response.status_mut() = match self {
            Self::ForwardProxy | Self::Path => StatusCode::BAD_REQUEST,
            Self::Upstream(cause) => {
                tracing::warn!("{cause}");
                StatusCode::BAD_GATEWAY
            }
        };
        let json = HeaderValue::from_static("application/json");
        response.headers_mut().insert(header::CONTENT_TYPE, json);
        response
    }
}
