//! `GET /api/v1/releases`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_model::Timestamp;
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::error::ApiError;

const MOST_RELEASES: usize = 1000;

#[derive(Serialize, ToSchema)]
pub(crate) struct Releases {
    /// All that are new in the range, also those beyond the limit.
    total: usize,
    /// The latest 1,000, oldest first.
    releases: Vec<Release>,
}

#[derive(Serialize, ToSchema)]
struct Release {
    name: String,
    app: Option<String>,
    /// The start of its first turn.
    first_seen: Timestamp,
}

/// The releases whose first turn ever lies in the range. Of the filters, only those on `source`,
/// `app`, `environment` and `release` apply.
#[utoipa::path(get, path = "/api/v1/releases", params(SelectionParams),
    responses((status = 200, body = Releases), (status = 400, body = ApiError)))]
pub(crate) async fn releases(
    State(collector): Shared,
    params: Params,
) -> Result<Json<Releases>, ApiError> {
    let found = collector.store.releases(params.into_selection()?).await?;
    let total = found.len();
    let releases = (found.into_iter().skip(total.saturating_sub(MOST_RELEASES)))
        .map(|new| Release { name: new.name, app: new.app, first_seen: new.first_seen })
        .collect();
    Ok(Json(Releases { total, releases }))
}
