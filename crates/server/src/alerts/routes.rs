//! `/api/v1/alerts`: the history, the mute and the test alert.

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use tokenglass_analysis::alerts::{Incident, Ledger};
use tokenglass_model::Timestamp;
use utoipa::ToSchema;

use super::notice::{self, Notice};
use super::receiver::Kind;
use super::state::{Mute, load_ledger};
use crate::error::ApiError;
use crate::{Shared, now};

const LONGEST_MUTE_MINUTES: u32 = 30 * 24 * 60;

#[derive(Serialize, ToSchema)]
pub(crate) struct Alerts {
    /// The latest check of the budgets.
    checked_at: Option<Timestamp>,
    #[serde(flatten)]
    mute: Mute,
    receivers: Vec<NamedReceiver>,
    /// Open ones first, then newest first.
    incidents: Vec<ListedIncident>,
}

#[derive(Serialize, ToSchema)]
struct NamedReceiver {
    name: String,
    kind: Kind,
}

#[derive(Serialize, ToSchema)]
struct ListedIncident {
    title: String,
    /// A sentence for each breach.
    lines: Vec<String>,
    /// The dashboard's view of its turns.
    path: String,
    #[serde(flatten)]
    incident: Incident,
}

/// Incidents with their messages, the receivers' names, and the mute.
#[utoipa::path(get, path = "/api/v1/alerts", responses((status = 200, body = Alerts)))]
pub(crate) async fn alerts(State(collector): Shared) -> Result<Json<Alerts>, ApiError> {
    let Ledger { mut incidents, checked_at, .. } = load_ledger(&*collector.store).await?;
    incidents.sort_by_key(Incident::is_open);
    let listed = |incident: Incident| ListedIncident {
        title: notice::title(&incident),
        lines: incident.breaches.iter().map(notice::describe).collect(),
        path: notice::path(&incident),
        incident,
    };
    let receivers = collector.config.receivers.iter();
    Ok(Json(Alerts {
        checked_at,
        mute: Mute::at(&*collector.store, now()).await?,
        receivers: receivers
            .map(|(name, it)| NamedReceiver { name: name.clone(), kind: it.kind })
            .collect(),
        incidents: incidents.into_iter().rev().map(listed).collect(),
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MuteRequest {
    /// At most 30 days. 0 ends the mute.
    minutes: u32,
}

/// Holds back every message for a while. Needs an admin token.
#[utoipa::path(post, path = "/api/v1/alerts/mute",
    responses((status = 200, body = Mute), (status = 400, body = ApiError)))]
pub(crate) async fn mute(
    State(collector): Shared,
    body: Result<Json<MuteRequest>, JsonRejection>,
) -> Result<Json<Mute>, ApiError> {
    let Json(MuteRequest { minutes }) = body?;
    if minutes > LONGEST_MUTE_MINUTES {
        return Err(ApiError::bad_request(format!("minutes: at most {LONGEST_MUTE_MINUTES}")));
    }
    let end = now().plus_ms(i64::from(minutes) * 60_000);
    let mute = Mute { muted_until: (minutes > 0).then_some(end) };
    mute.save(&*collector.store).await?;
    Ok(Json(mute))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TestRequest {
    receiver: String,
}

/// Sends a test alert to a configured receiver, once, muted or not. Needs an admin token.
#[utoipa::path(post, path = "/api/v1/alerts/test",
    responses((status = 204), (status = 400, body = ApiError), (status = 502, body = ApiError)))]
pub(crate) async fn test(
    State(collector): Shared,
    body: Result<Json<TestRequest>, JsonRejection>,
) -> Result<StatusCode, ApiError> {
    let Json(TestRequest { receiver: name }) = body?;
    let config = &collector.config;
    let receiver = config.receivers.get(&name).ok_or_else(|| {
        let names: Vec<_> = config.receivers.keys().collect();
        ApiError::bad_request(format!("receiver: the configured ones are {names:?}"))
    })?;
    let notice = Notice::test(&name, config.dashboard.url.as_ref().map(|url| &*url.0), now());
    receiver.send(&notice, now()).await.map_err(|refusal| {
        let message = format!("{name} did not take the alert: {}", refusal.cause);
        ApiError::new(StatusCode::BAD_GATEWAY, message)
    })?;
    Ok(StatusCode::NO_CONTENT)
}
