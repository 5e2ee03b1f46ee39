//! `GET /api/v1/compare`

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::{Breakdown, Change, Failures, Stats, Verdict, breakdown};
use tokenglass_model::{Metric, MetricGroup, Metrics, Timestamp, TurnId};
use tokenglass_store::{GroupBy, Selection, Store};
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use super::time_range;
use crate::error::ApiError;
use crate::{Shared, off_thread};

/// So many turns a side pin a median to about 1%, well within the least change that counts.
const MOST_TURNS: u32 = 10_000;

#[derive(Serialize, ToSchema)]
pub(crate) struct Comparison {
    metric: Metric,
    before: Side,
    after: Side,
    /// Whether clearly more of the turns ended as `error` or `truncated`.
    failed: Verdict,
    /// The same for `cancelled` and `interrupted`.
    abandoned: Verdict,
    /// One for each metric that both sides have, in the catalogue's order.
    changes: Vec<Change>,
}

#[derive(Serialize, ToSchema)]
struct Side {
    from: Timestamp,
    to: Timestamp,
    /// Of `metric`, over all the side's turns.
    #[serde(flatten)]
    stats: Stats,
    /// The turns behind the changes and the bands: those that have `metric`, or 10,000 of them.
    sampled: usize,
    #[serde(flatten)]
    bands: Breakdown,
}

/// What changed between two releases, segments or periods, in each metric's median.
#[utoipa::path(get, path = "/api/v1/compare",
    params(
        ("metric" = Option<String>, Query,
            description = "The wait whose turns are compared. By default `ttft.visible`."),
        ("before" = Option<Vec<String>>, Query,
            description = "`dimension:value`. For this side, it replaces `where` on that dimension."),
        ("before_from" = Option<String>, Query, description = "Replaces `from` for this side."),
        ("before_to" = Option<String>, Query, description = "Replaces `to` for this side."),
        ("earlier" = Option<String>, Query,
            description = "Moves the range of `before` back: by a time such as `7d`, or by its own length with `period`."),
        ("after" = Option<Vec<String>>, Query, description = "As `before`."),
        ("after_from" = Option<String>, Query, description = "As `before_from`."),
        ("after_to" = Option<String>, Query, description = "As `before_to`."),
        SelectionParams,
    ),
    responses((status = 200, body = Comparison), (status = 400, body = ApiError)))]
pub(crate) async fn compare(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Comparison>, ApiError> {
    let metric = params.metric()?;
    if !matches!(metric.group(), MetricGroup::Wait | MetricGroup::VoiceWait) {
        return Err(ApiError::bad_request("metric: expected a wait, such as ttft.visible"));
    }
    let before = params.scope(["before_from", "before_to", "before"])?;
    let after = params.scope(["after_from", "after_to", "after"])?;
    let earlier = params.text("earlier")?;
    let shared = params.into_selection()?;
    let (mut before, after) = (before.over(&shared)?, after.over(&shared)?);
    if let Some(earlier) = earlier {
        move_back(&mut before, &earlier)?;
    }
    if before == after {
        return Err(ApiError::bad_request(
            "both sides are the same turns; set them apart, as in before=release:1&after=release:2",
        ));
    }

    let store = &*collector.store;
    let ((before, earlier), (after, later)) =
        tokio::try_join!(read(store, before, metric), read(store, after, metric))?;
    let changes = off_thread(move || {
        let [earlier, later] =
            [&earlier, &later].map(|turns| Vec::from_iter(turns.iter().map(|turn| &turn.1)));
        tokenglass_analysis::compare(&earlier, &later)
    })
    .await;

    let verdict = |count: fn(&Stats) -> u64| {
        let [before, after] = [&before.stats, &after.stats]
            .map(|stats| Failures { failed: count(stats) as usize, of: stats.turns as usize });
        after.against(before)
    };
    let failed = verdict(|stats| stats.outcomes.error + stats.outcomes.truncated);
    let abandoned = verdict(|stats| stats.outcomes.cancelled + stats.outcomes.interrupted);
    Ok(Json(Comparison { metric, before, after, failed, abandoned, changes }))
}

fn move_back(selection: &mut Selection, by: &str) -> Result<(), ApiError> {
    let Selection { from, to, .. } = *selection;
    let start = match by {
        "period" => Some(from.plus_ms(from.ms_since(to))),
        time => time_range::parse(&format!("-{time}"), from),
    };
    selection.from = start
        .ok_or_else(|| ApiError::bad_request("earlier: expected period, or a time such as 7d"))?;
    selection.to = selection.from.plus_ms(to.ms_since(from));
    Ok(())
}

async fn read(
    store: &dyn Store,
    mut selection: Selection,
    metric: Metric,
) -> Result<(Side, Vec<(TurnId, Metrics)>), ApiError> {
    let (from, to) = (selection.from, selection.to);
    let whole = store.aggregate(selection.clone(), metric, GroupBy::Nothing).await?.pop();
    let stats = whole.map(|(_, stats)| stats).unwrap_or_default();
    selection.having.push(metric);
    let turns = store.sample(selection, MOST_TURNS).await?;
    Ok((Side { from, to, stats, sampled: turns.len(), bands: breakdown(&turns, metric) }, turns))
}
