//! `GET /api/v1/diagnosis` and `GET /api/v1/felt_slow`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::{Diagnosis, Subject, TurnVerdict};
use tokenglass_model::{Dimension, Metric, Turn};
use tokenglass_store::{Selection, Store, TurnListing, TurnPage};
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::diagnosis::{diagnose, verdicts};
use crate::error::ApiError;

/// The nearest to what people feel comes first.
const USUAL_WAITS: [Metric; 7] = [
    Metric::TtftVisible,
    Metric::E2eFirstAudio,
    Metric::E2eFirstText,
    Metric::TtftRequest,
    Metric::E2eFirstAudioSent,
    Metric::E2eFromRelease,
    Metric::TtftServer,
];

/// Why the tail is slow: causes by their share of the slow time, with who is hit and when.
#[utoipa::path(get, path = "/api/v1/diagnosis",
    params(
        ("metric" = Option<String>, Query,
         description = "A wait, a phase or a measure of smoothness. By default `ttft.visible`, \
                        or where no turn has that, the nearest wait that some have."),
        SelectionParams,
    ),
    responses((status = 200, body = Diagnosis), (status = 400, body = ApiError)))]
pub(crate) async fn diagnosis(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Diagnosis>, ApiError> {
    let asked = params.text("metric")?;
    let selection = params.into_selection()?;
    let metric = match asked {
        Some(name) => name.parse()?,
        None => usual_wait(&*collector.store, &selection).await?,
    };
    let subject =
        Subject::of(metric).map_err(|error| ApiError::bad_request(format!("metric: {error}")))?;
    Ok(Json(diagnose(&*collector.store, selection, subject).await?))
}

async fn usual_wait(store: &dyn Store, selection: &Selection) -> Result<Metric, ApiError> {
    for metric in USUAL_WAITS {
        let mut having = selection.clone();
        having.having.push(metric);
        if store.turns(having, TurnListing::default()).await?.total > 0 {
            return Ok(metric);
        }
    }
    Ok(Metric::TtftVisible)
}

/// Why a turn was slow.
#[derive(Serialize, ToSchema)]
pub(crate) struct Verdicts {
    /// The weightiest cause. Null for a turn that was not slow.
    verdict: Option<TurnVerdict>,
    other_verdicts: Vec<TurnVerdict>,
}

impl From<Vec<TurnVerdict>> for Verdicts {
    fn from(verdicts: Vec<TurnVerdict>) -> Self {
        let mut verdicts = verdicts.into_iter();
        Self { verdict: verdicts.next(), other_verdicts: verdicts.collect() }
    }
}

#[derive(Serialize, ToSchema)]
pub(crate) struct FeltSlow {
    /// All matching turns, not only this page's.
    total: u64,
    turns: Vec<FeltSlowTurn>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct FeltSlowTurn {
    #[serde(flatten)]
    turn: Turn,
    #[serde(flatten)]
    verdicts: Verdicts,
}

/// The turns that people marked as slow, newest first, each with its verdict.
#[utoipa::path(get, path = "/api/v1/felt_slow",
    params(
        ("limit" = Option<u32>, Query, description = "Turns to return: 20, and at most 200."),
        ("offset" = Option<u32>, Query, description = "Turns to skip."),
        SelectionParams,
    ),
    responses((status = 200, body = FeltSlow), (status = 400, body = ApiError)))]
pub(crate) async fn felt_slow(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<FeltSlow>, ApiError> {
    let listing = TurnListing {
        limit: params.number("limit", 1..=200)?.unwrap_or(20),
        offset: params.number("offset", 0..=u32::MAX)?.unwrap_or(0),
        ..TurnListing::default()
    };
    let mut selection = params.into_selection()?;
    selection.filters.insert(Dimension::FeltSlow, vec!["true".into()]);
    let TurnPage { total, turns } = collector.store.turns(selection, listing).await?;
    let found = verdicts(&*collector.store, &turns).await?;
    let turns = turns.into_iter().zip(found);
    let turns = turns.map(|(turn, found)| FeltSlowTurn { turn, verdicts: found.into() }).collect();
    Ok(Json(FeltSlow { total, turns }))
}
