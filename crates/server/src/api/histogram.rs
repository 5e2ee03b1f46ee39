//! `GET /api/v1/histogram`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::Bucket;
use tokenglass_model::Metric;
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Histogram {
    metric: Metric,
    /// Turns that have the metric.
    count: usize,
    buckets: Vec<Bucket>,
}

/// The distribution of a metric, in ten buckets for each power of ten.
#[utoipa::path(get, path = "/api/v1/histogram",
    params(
        ("metric" = Option<String>, Query, description = "By default `ttft.visible`."),
        SelectionParams,
    ),
    responses((status = 200, body = Histogram), (status = 400, body = ApiError)))]
pub(crate) async fn histogram(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Histogram>, ApiError> {
    let metric = params.metric()?;
    let mut selection = params.into_selection()?;
    selection.having.push(metric);
    let turns = collector.store.columns(selection, vec![metric]).await?;
    let count = turns.len();
    let values = turns.into_iter().flat_map(|(_, metrics)| metrics.into_values());
    let buckets = tokenglass_analysis::histogram(values, metric.unit());
    Ok(Json(Histogram { metric, count, buckets }))
}
