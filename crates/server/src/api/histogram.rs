//! `GET /api/v1/histogram`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::{Bucket, CountQuery, buckets, histogram_scale, valued};
use tokenglass_model::Metric;
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Histogram {
    metric: Metric,
    /// Turns that have the metric.
    count: u64,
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
    let scale = histogram_scale(metric);
    let query = CountQuery { dimensions: Vec::new(), scales: vec![scale.clone()] };
    let counts = collector.store.count(selection, query).await?;
    let count = valued(&counts, 0).map(|(_, cell)| cell.turns).sum();
    let buckets = buckets(&scale, valued(&counts, 0).map(|(bucket, cell)| (bucket, cell.turns)));
    Ok(Json(Histogram { metric, count, buckets }))
}
