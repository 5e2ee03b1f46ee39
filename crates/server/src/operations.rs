//! Routes for operators.

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Shared;
use crate::error::ApiError;

/// Answers 200 while the store can be read.
#[utoipa::path(get, path = "/healthz", security(()),
    responses((status = 200, body = str), (status = 503, body = ApiError)))]
pub(crate) async fn health(State(collector): Shared) -> Result<&'static str, ApiError> {
    collector.store.overview().await?;
    Ok("ok\n")
}

/// The collector's own counters and histograms of turns, for Prometheus.
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = str)))]
pub(crate) async fn metrics(State(collector): Shared) -> Result<impl IntoResponse, ApiError> {
    let turns = collector.histograms.catch_up(&*collector.store, crate::now()).await?;
    let text = collector.counters.render().map(|counters| format!("{counters}{turns}"));
    let text = text.map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error))?;
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Rebuilt {
    turns: u64,
}

/// Remakes every turn from the evidence. Needs an admin token.
#[utoipa::path(post, path = "/api/v1/rebuild", responses((status = 200, body = Rebuilt)))]
pub(crate) async fn rebuild(State(collector): Shared) -> Result<Json<Rebuilt>, ApiError> {
    Ok(Json(Rebuilt { turns: collector.store.rebuild().await? }))
}

/// In a body, because proxies log addresses.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Forget {
    /// A value of the dimension `user`.
    user: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Forgotten {
    turns: u64,
    /// Reports and spans.
    pieces: u64,
}

/// Deletes one user's turns and evidence. Needs an admin token.
#[utoipa::path(post, path = "/api/v1/forget", request_body = Forget,
    responses((status = 200, body = Forgotten)))]
pub(crate) async fn forget(
    State(collector): Shared,
    body: Result<Json<Forget>, JsonRejection>,
) -> Result<Json<Forgotten>, ApiError> {
    let Json(Forget { user }) = body?;
    if user.is_empty() {
        return Err(ApiError::bad_request("user: is empty"));
    }
    let tokenglass_store::Forgotten { turns, pieces } = collector.store.forget(user).await?;
    tracing::info!("deleted {turns} turns of one user");
    Ok(Json(Forgotten { turns, pieces }))
}
