//! `GET /api/v1/summary`

use std::cmp::Reverse;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::Stats;
use tokenglass_model::{Dimension, Metric};
use tokenglass_store::{GroupBy, GroupKey};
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

#[derive(Default, Serialize, ToSchema)]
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
    let grouping = by.clone().map_or(GroupBy::Nothing, GroupBy::Dimension);

    let found = collector.store.aggregate(params.into_selection()?, metric, grouping).await?;
    let mut groups: Vec<Group> = (found.into_iter())
        .map(|(key, stats)| match key {
            GroupKey::Label(label) => Group { key: Some(label), stats },
            _ => Group { key: None, stats },
        })
        .collect();
    if by.is_none() && groups.is_empty() {
        groups.push(Group::default());
    }
    let total_groups = groups.len();
    groups.sort_by_key(|group| Reverse(group.stats.turns));
    groups.truncate(limit as usize);
    Ok(Json(Summary { metric, by, total_groups, groups }))
}
