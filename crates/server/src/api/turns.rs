//! `GET /api/v1/turns` and `GET /api/v1/turns/{id}`

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;
use tokenglass_model::{Turn, TurnDetail};
use tokenglass_store::{SortKey, TurnListing, TurnPage};
use utoipa::ToSchema;

use super::diagnosis::Verdicts;
use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::diagnosis::verdicts;
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Turns {
    /// All matching turns, not only this page's.
    total: u64,
    turns: Vec<Turn>,
}

/// Lists turns, newest or largest first.
#[utoipa::path(get, path = "/api/v1/turns",
    params(
        ("sort" = Option<String>, Query, description = "`started_at`, the default, or a metric."),
        ("order" = Option<String>, Query, description = "`desc`, the default, or `asc`."),
        ("limit" = Option<u32>, Query, description = "Turns to return: 50, and at most 10,000."),
        ("offset" = Option<u32>, Query, description = "Turns to skip."),
        ("q" = Option<String>, Query, description = "Part of a session, user, trace or turn id."),
        SelectionParams,
    ),
    responses((status = 200, body = Turns), (status = 400, body = ApiError)))]
pub(crate) async fn turns(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Turns>, ApiError> {
    // A leading minus is the common way to ask for descending order, which is the default here.
    let sort =
        match params.text("sort")?.as_deref().map(|key| key.trim_start_matches('-')) {
            None | Some("started_at") => SortKey::StartedAt,
            Some(name) => SortKey::Metric(name.parse().map_err(|unknown| {
                ApiError::bad_request(format!("sort: {unknown}, or started_at"))
            })?),
        };
    let ascending = match params.text("order")?.as_deref() {
        None | Some("desc") => false,
        Some("asc") => true,
        Some(_) => return Err(ApiError::bad_request("order: expected asc or desc")),
    };
    let listing = TurnListing {
        sort,
        ascending,
        limit: params.number("limit", 1..=10_000)?.unwrap_or(50),
        offset: params.number("offset", 0..=u32::MAX)?.unwrap_or(0),
        search: params.text("q")?.map(|text| text.trim().to_owned()),
    };
    let TurnPage { total, turns } =
        collector.store.turns(params.into_selection()?, listing).await?;
    Ok(Json(Turns { total, turns }))
}

#[derive(Serialize, ToSchema)]
pub(crate) struct JudgedTurn {
    #[serde(flatten)]
    detail: TurnDetail,
    #[serde(flatten)]
    verdicts: Verdicts,
}

/// One turn, with its verdict, its marks, its timeline, its spans and the values that were dropped.
#[utoipa::path(get, path = "/api/v1/turns/{id}",
    responses((status = 200, body = JudgedTurn), (status = 404, body = ApiError)))]
pub(crate) async fn turn(
    State(collector): Shared,
    Path(id): Path<String>,
) -> Result<Json<JudgedTurn>, ApiError> {
    let id = id.parse().map_err(|error| ApiError::bad_request(format!("id: {error}")))?;
    let detail = (collector.store.turn(id).await?)
        .ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, "no turn has this id"))?;
    let found = verdicts(&*collector.store, std::slice::from_ref(&detail.turn)).await?;
    Ok(Json(JudgedTurn { detail, verdicts: found.concat().into() }))
}
