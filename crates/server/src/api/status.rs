//! `GET /api/v1/status`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_store::Overview;
use utoipa::ToSchema;

use crate::Shared;
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Status {
    version: &'static str,
    /// Whether the demo's chat page is served at `/demo/`.
    demo: bool,
    /// Whether reading needs a token.
    login: bool,
    /// Changes whenever an answer to any query may have changed.
    revision: String,
    /// The values of `source` that any turn has.
    sources: Vec<String>,
    /// Where another tool shows a trace, with `{trace_id}` to fill in. Null unless configured.
    trace_url: Option<String>,
}

/// What the collector holds. Cheap enough to poll.
#[utoipa::path(get, path = "/api/v1/status", responses((status = 200, body = Status)))]
pub(crate) async fn status(State(collector): Shared) -> Result<Json<Status>, ApiError> {
    let Overview { revision, sources } = collector.store.overview().await?;
    Ok(Json(Status {
        version: env!("CARGO_PKG_VERSION"),
        demo: collector.is_demo,
        login: collector.config.access.are_configured(),
        revision,
        sources,
        trace_url: collector.config.dashboard.trace_url.as_ref().map(|url| url.0.clone()),
    }))
}
