//! `POST /api/v1/import`

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use tokenglass_model::{Evidence, Timestamp};
use tokenglass_store::Appended;
use tokenglass_transfer::{BATCH_BYTES, Line};
use utoipa::ToSchema;

use crate::body::{self, Bodies, Unread};
use crate::error::ApiError;
use crate::retention::Retention;
use crate::{Shared, now, off_thread};

const DESCRIBED_FAULTS: usize = 20;

pub(crate) fn bodies() -> Bodies {
    Bodies::new(BATCH_BYTES, 4)
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Imported {
    /// Reports and spans that are now durable, repeats included.
    pub accepted: u64,
    /// Lines that were refused.
    pub rejected: u64,
    /// The first of those.
    pub faults: Vec<LineFault>,
    /// Spans that were not stored, because their trace is full.
    pub refused_spans: u64,
    /// Accepted lines that retention will remove within the hour.
    pub older_than_retention: u64,
    /// Null where nothing is removed.
    pub retention_days: Option<u32>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LineFault {
    /// From 1.
    pub line: u64,
    pub message: String,
}

/// Stores lines of an export. A line that no beacon or span could have made is refused, and the
/// rest are kept. Needs an admin token.
#[utoipa::path(post, path = "/api/v1/import",
    request_body(content = str, content_type = "application/x-ndjson"),
    responses(
        (status = 200, body = Imported, description = "The accepted lines are durable"),
        (status = 503, body = ApiError, description = "Send it again"),
    ))]
pub(crate) async fn import(
    State(collector): Shared,
    request: Request,
) -> Result<Json<Imported>, ApiError> {
    let body = collector.import_bodies.read(request.into_body()).await.map_err(refusal)?;
    let retention = Retention::in_force(&*collector.store).await?;
    let lines = body.clone();
    let (evidence, mut imported) = off_thread(move || read(&lines, retention, now())).await;
    if !evidence.is_empty() {
        let Appended { refused_spans } = collector.store.append(evidence).await?;
        imported.refused_spans = refused_spans as u64;
        imported.accepted -= imported.refused_spans;
    }
    // Held until now, the body's room also bounds the evidence that is waiting.
    drop(body);
    Ok(Json(imported))
}

fn read(body: &[u8], retention: Retention, now: Timestamp) -> (Vec<Evidence>, Imported) {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let lines = (1..).zip(body.split(|&byte| byte == b'\n'));
    let mut imported = Imported { retention_days: retention.days, ..Imported::default() };
    let mut evidence = Vec::new();
    for (line, json) in lines.filter(|(_, json)| !json.trim_ascii().is_empty()) {
        match Line::evidence(json, now) {
            Ok(piece) => evidence.extend(piece),
            Err(message) => {
                imported.rejected += 1;
                if imported.faults.len() < DESCRIBED_FAULTS {
                    imported.faults.push(LineFault { line, message });
                }
            }
        }
    }
    let cutoff = retention.cutoff(now);
    let is_old = |piece: &&Evidence| cutoff.is_some_and(|cutoff| piece.started_at() < cutoff);
    imported.older_than_retention = evidence.iter().filter(is_old).count() as u64;
    imported.accepted = evidence.len() as u64;
    (evidence, imported)
}

fn refusal(cause: Unread) -> ApiError {
    match cause {
        Unread::TooLarge => ApiError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("body: it may have {BATCH_BYTES} bytes; `tokenglass import` sends any file"),
        ),
        Unread::Crowded => ApiError::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "too many imports are arriving at once; send it again",
        ),
        Unread::Incomplete => ApiError::new(
            StatusCode::SERVICE_UNAVAILABLE,
            format!("body: it did not arrive whole within {} s", body::TIMEOUT.as_secs()),
        ),
    }
}
