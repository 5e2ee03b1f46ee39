//! `GET /api/v1/catalogue`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_model::{Dimension, Metric, MetricGroup, Unit};
use utoipa::ToSchema;

use crate::Shared;
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Catalogue {
    /// Phases are listed in the order that they happen.
    metrics: Vec<MetricEntry>,
    dimensions: Vec<DimensionEntry>,
}

#[derive(Serialize, ToSchema)]
struct MetricEntry {
    name: Metric,
    title: &'static str,
    unit: Unit,
    group: MetricGroup,
    meaning: &'static str,
}

#[derive(Serialize, ToSchema)]
struct DimensionEntry {
    name: Dimension,
    title: String,
    meaning: &'static str,
    /// Whether it has a value for each person or turn.
    identifier: bool,
}

/// Every metric and dimension, with the apps' own tags.
#[utoipa::path(get, path = "/api/v1/catalogue", responses((status = 200, body = Catalogue)))]
pub(crate) async fn catalogue(State(collector): Shared) -> Result<Json<Catalogue>, ApiError> {
    let tags = collector.store.tags().await?;
    let metrics = Metric::ALL.iter().map(|&metric| MetricEntry {
        name: metric,
        title: metric.title(),
        unit: metric.unit(),
        group: metric.group(),
        meaning: metric.meaning(),
    });
    let dimensions = Dimension::BUILT_IN.iter().chain(&tags).map(|dimension| DimensionEntry {
        name: dimension.clone(),
        title: dimension.title().to_owned(),
        meaning: dimension.meaning(),
        identifier: dimension.is_identifier(),
    });
    Ok(Json(Catalogue { metrics: metrics.collect(), dimensions: dimensions.collect() }))
}
