//! `GET /api/v1/series`

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::Stats;
use tokenglass_model::{Metric, Timestamp};
use tokenglass_store::{GroupBy, GroupKey};
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::error::ApiError;

const MOST_STEPS: i64 = 120;
const DAY_S: i64 = 86_400;
const ROUND_STEPS_S: [i64; 14] =
    [1, 5, 10, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

#[derive(Serialize, ToSchema)]
pub(crate) struct Series {
    metric: Metric,
    from: Timestamp,
    to: Timestamp,
    step_ms: i64,
    /// One for each step, also where it holds no turn.
    points: Vec<Point>,
}

#[derive(Serialize, ToSchema)]
struct Point {
    /// The start of the step.
    time: Timestamp,
    #[serde(flatten)]
    stats: Stats,
}

/// Percentiles of a metric over time, in about a hundred round steps.
#[utoipa::path(get, path = "/api/v1/series",
    params(
        ("metric" = Option<String>, Query, description = "By default `ttft.visible`."),
        SelectionParams,
    ),
    responses((status = 200, body = Series), (status = 400, body = ApiError)))]
pub(crate) async fn series(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Series>, ApiError> {
    let metric = params.metric()?;
    let selection = params.into_selection()?;
    let (from, to) = (selection.from, selection.to);
    let step_ms = step_for(to.ms_since(from));

    let found = collector.store.aggregate(selection, metric, GroupBy::Time { step_ms }).await?;
    let mut found: BTreeMap<GroupKey, Stats> = found.into_iter().collect();
    let points = (from.0.div_euclid(step_ms)..=(to.0 - 1).div_euclid(step_ms))
        .map(|step| Timestamp(step * step_ms))
        .map(|time| Point { time, stats: found.remove(&GroupKey::Time(time)).unwrap_or_default() })
        .collect();
    Ok(Json(Series { metric, from, to, step_ms, points }))
}

fn step_for(range_ms: i64) -> i64 {
    let least_s = range_ms / 1000 / MOST_STEPS;
    let whole_days = (least_s + DAY_S - 1) / DAY_S * DAY_S;
    ROUND_STEPS_S.into_iter().find(|&step| step >= least_s).unwrap_or(whole_days) * 1000
}
