//! `POST /v1/beacons`. The route is public by nature, so origins and limits guard it.

mod guessed;
mod origins;
mod rate_limit;

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tokenglass_model::beacon::{self, Beacon, BeaconError, Invalid, limits};
use tokenglass_model::{Dropped, Evidence, assemble};
use tokenglass_store::StoreError;
use utoipa::ToSchema;

use crate::body::{self, Bodies, Unread};
use crate::counters::Counter;
use crate::error::ApiError;
use crate::{Collector, Shared, access};

pub(crate) use origins::OriginPattern;
pub(crate) use rate_limit::RateLimit;

const DESCRIBED_DROPS: usize = 50;

pub(crate) fn bodies() -> Bodies {
    Bodies::new(limits::BODY_BYTES, 64)
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Receipt {
    /// Turns that are now durable.
    accepted: usize,
    /// Turns that were refused, each with the field at fault.
    rejected: Vec<Invalid>,
    /// The first values that were left out of accepted turns.
    dropped: Vec<Dropped>,
    /// Set where no turn was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("this origin may not send; add it to allowed_origins under [beacons] in the config")]
    Origin,
    #[error("this client is sending more turns than turns_per_second allows")]
    Rate,
    #[error("body: a beacon may have {} bytes", limits::BODY_BYTES)]
    TooLarge,
    #[error("body: it did not arrive whole within {} s", body::TIMEOUT.as_secs())]
    Incomplete,
    #[error("too many large beacons are arriving at once; send it again")]
    Crowded,
    #[error(transparent)]
    Beacon(#[from] BeaconError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<Unread> for Refusal {
    fn from(cause: Unread) -> Self {
        match cause {
            Unread::TooLarge => Self::TooLarge,
            Unread::Incomplete => Self::Incomplete,
            Unread::Crowded => Self::Crowded,
        }
    }
}

impl Refusal {
    fn status_and_reason(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Origin => (StatusCode::FORBIDDEN, "origin"),
            Self::Rate => (StatusCode::TOO_MANY_REQUESTS, "rate"),
            Self::TooLarge | Self::Beacon(BeaconError::TooManyTurns(_)) => {
                (StatusCode::PAYLOAD_TOO_LARGE, "too_large")
            }
            Self::Incomplete => (StatusCode::REQUEST_TIMEOUT, "incomplete"),
            Self::Beacon(BeaconError::Invalid(_)) => (StatusCode::BAD_REQUEST, "invalid"),
            Self::Crowded | Self::Store(StoreError::Overloaded) => {
                (StatusCode::SERVICE_UNAVAILABLE, "overload")
            }
            Self::Store(_) => (StatusCode::SERVICE_UNAVAILABLE, "store"),
        }
    }
}

/// Stores the turns that a page or a probe measured. The body is JSON under any content type.
#[utoipa::path(post, path = "/v1/beacons", security(()), request_body = Object, responses(
    (status = 202, body = Receipt, description = "The accepted turns are durable"),
    (status = "4XX", body = ApiError, description = "Refused, with the field or limit at fault"),
    (status = 503, body = ApiError, description = "Nothing was stored; send it again"),
))]
pub(crate) async fn receive(State(collector): Shared, request: Request) -> Response {
    // A refused page may read the refusal too, so that debug mode can show the cause.
    let cors = [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")];
    match take_in(&collector, request).await {
        Ok(receipt) if receipt.error.is_some() => {
            (StatusCode::BAD_REQUEST, cors, Json(receipt)).into_response()
        }
        Ok(receipt) => (StatusCode::ACCEPTED, cors, Json(receipt)).into_response(),
        Err(refusal) => {
            let (status, reason) = refusal.status_and_reason();
            collector.counters.add_one(Counter::BeaconsRefused, reason);
            (cors, ApiError::new(status, refusal)).into_response()
        }
    }
}

/// The SDK needs no preflight, but a page that sends `application/json` by hand does.
pub(crate) async fn preflight(State(collector): Shared, request: Request) -> Response {
    if !origins::allow(collector.config.beacons.allowed_origins.as_deref(), request.headers()) {
        return ApiError::forbidden(Refusal::Origin).into_response();
    }
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, "POST"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}

async fn take_in(collector: &Collector, request: Request) -> Result<Receipt, Refusal> {
    let config = &collector.config.beacons;
    if !origins::allow(config.allowed_origins.as_deref(), request.headers()) {
        return Err(Refusal::Origin);
    }
    let client = limited_client(config.client_address_header.as_deref(), &request);
    if client.is_some_and(|client| !collector.rate_limit.admit(client, Instant::now())) {
        return Err(Refusal::Rate);
    }

    let guessed = guessed::dimensions(request.headers(), config.region_header.as_deref());
    let received_at = crate::now();
    let body = collector.beacon_bodies.read(request.into_body()).await?;
    let Beacon { mut reports, rejected } = beacon::parse(&body, received_at)?;
    if let Some(client) = client {
        collector.rate_limit.charge(client, (reports.len() + rejected.len()).saturating_sub(1));
    }

    for report in &mut reports {
        for (dimension, label) in &guessed {
            report.dimensions.entry(dimension.clone()).or_insert_with(|| label.clone());
        }
        report.dropped.extend(collector.label_cap.apply(&mut report.dimensions, received_at));
    }
    let evidence: Vec<Evidence> = reports.into_iter().map(Evidence::Client).collect();
    let accepted = evidence.len();
    let mut dropped: Vec<Dropped> =
        assemble(&evidence).into_iter().flat_map(|turn| turn.dropped).collect();
    if accepted > 0 {
        collector.store.append(evidence).await?;
    }

    collector.counters.add(Counter::TurnsAccepted, accepted);
    collector.counters.add(Counter::TurnsRejected, rejected.len());
    for value in &dropped {
        collector.counters.add_one(Counter::ValuesDropped, value.reason.name());
    }
    dropped.truncate(DESCRIBED_DROPS);
    let error = rejected.first().filter(|_| accepted == 0).map(Invalid::to_string);
    Ok(Receipt { accepted, rejected, dropped, error })
}

/// The address that the rate limit counts against. The operator's own programs have none.
fn limited_client(address_header: Option<&str>, request: &Request) -> Option<IpAddr> {
    // The last entry is the one that the nearest proxy wrote; a client can forge those before it.
    let forwarded = address_header
        .and_then(|name| request.headers().get_all(name).iter().next_back()?.to_str().ok())
        .and_then(|list| list.rsplit(',').next().map(str::trim))
        .and_then(|text| text.parse().or(text.parse().map(|with: SocketAddr| with.ip())).ok());
    forwarded.or(access::peer_address(request).filter(|_| !access::is_direct_loopback(request)))
}
