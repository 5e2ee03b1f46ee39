//! `GET /api/v1/summary`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::Stats;
use tokenglass_model::{Dimension, Metric};
use tokenglass_store::{GroupBy, GroupKey, Groups};
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Summary {
    metric: Metric,
    by: Option<Dimension>,
    /// All groups, also those beyond the limit.
    total_groups: usize,
    /// Those with most turns come first.
    groups: Vec<Group>,
}

#[derive(Serialize, ToSchema)]
struct Group {
    /// Null for the single group, and for turns that lack the dimension.
    key: Option<String>,
    #[serde(flatten)]
    stats: Stats,
}

/// Nearest-rank percentiles of a metric, whole or for each value of a dimension.
#[utoipa::path(get, path = "/api/v1/summary",
    params(
        ("metric" = Option<String>, Query, description = "By default `ttft.visible`."),
        ("by" = Option<String>, Query, description = "A dimension."),
        ("limit" = Option<u32>, Query, description = "Groups to return: 100, and at most 10,000."),
        SelectionParams,
    ),
    responses((status = 200, body = Summary), (status = 400, body = ApiError)))]
pub(crate) async fn summary(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Summary>, ApiError> {
    let metric = params.metric()?;
    let by: Option<Dimension> = params.text("by")?.map(|name| name.parse()).transpose()?;
    let limit = params.number("limit", 1..=10_000)?.unwrap_or(100);
    let (store, selection) = (&collector.store, params.into_selection()?);

    let Groups { total, groups } = match by.clone() {
        Some(by) => store.largest_groups(selection, metric, by, limit as usize).await?,
        None => {
            let whole = store.aggregate(selection, metric, GroupBy::Nothing).await?.pop();
            Groups { total: 1, groups: vec![whole.unwrap_or((GroupKey::None, Stats::default()))] }
        }
    };
    let groups = (groups.into_iter())
        .map(|(key, stats)| match key {
            GroupKey::Label(label) => Group { key: Some(label), stats },
            _ => Group { key: None, stats },
        })
        .collect();
    Ok(Json(Summary { metric, by, total_groups: total, groups }))
}
