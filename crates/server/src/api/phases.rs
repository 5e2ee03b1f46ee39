//! `GET /api/v1/phases`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::{Breakdown, breakdown};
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
    let phases = metric.phases();
    if phases.is_empty() {
        let message = "metric: phases add up to ttft.visible and to the e2e.* metrics only";
        return Err(ApiError::bad_request(message));
    }
    let mut selection = params.into_selection()?;
    selection.having.push(metric);
    let columns = phases.into_iter().chain([metric]).collect();
    let turns = collector.store.columns(selection, columns).await?;
    Ok(Json(Phases { metric, bands: breakdown(&turns, metric) }))
}
