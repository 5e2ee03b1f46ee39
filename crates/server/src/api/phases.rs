//! `GET /api/v1/phases`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::Breakdown;
use tokenglass_model::Metric;
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Phases {
    metric: Metric,
    #[serde(flatten)]
    bands: Breakdown,
}

/// Where the time goes in a typical turn and in a slow one.
#[utoipa::path(get, path = "/api/v1/phases",
    params(
        ("metric" = Option<String>, Query, description = "The total: `ttft.visible` or an `e2e.*` metric."),
        SelectionParams,
    ),
    responses((status = 200, body = Phases), (status = 400, body = ApiError)))]
pub(crate) async fn phases(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Phases>, ApiError> {
    let metric = params.metric()?;
    if metric.phases().is_empty() {
        let message = "metric: phases add up to ttft.visible and to the e2e.* metrics only";
        return Err(ApiError::bad_request(message));
    }
    let bands = collector.store.breakdown(params.into_selection()?, metric).await?;
    Ok(Json(Phases { metric, bands }))
}
