//! `GET /api/v1/export`

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::stream::{self, StreamExt};
use tokenglass_store::{Export, StoreError};
use tokenglass_transfer::{Begin, End, Line, MEDIA_TYPE};

use super::params::Params;
use crate::Shared;
use crate::error::ApiError;

/// Streams the evidence as JSON Lines. Only a whole export has the `end` line. Needs an admin token.
#[utoipa::path(get, path = "/api/v1/export",
    params(
        ("from" = Option<String>, Query, description = "RFC 3339 or relative; by default, the first"),
        ("to" = Option<String>, Query, description = "RFC 3339 or relative; by default, the last"),
    ),
    responses((status = 200, body = str, content_type = "application/x-ndjson")))]
pub(crate) async fn export(
    State(collector): Shared,
    params: Params,
) -> Result<impl IntoResponse, ApiError> {
    let (from, to) = params.into_range()?;
    let Export { about_pieces, lines } = collector.store.export(from, to).await?;
    let begin = stream::iter([Ok(Line::Begin(Begin::new(about_pieces)).to_bytes())]);
    let rest = stream::try_unfold(Some((lines, 0)), async |state| {
        let Some((mut lines, pieces)) = state else { return Ok::<_, StoreError>(None) };
        let next = lines.recv().await.transpose();
        Ok(Some(
            match next.inspect_err(|error| tracing::error!("an export broke off: {error}"))? {
                Some(chunk) => {
                    let more = chunk.iter().filter(|&&byte| byte == b'\n').count() as u64;
                    (chunk, Some((lines, pieces + more)))
                }
                None => (Line::End(End { pieces }).to_bytes(), None),
            },
        ))
    });
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], Body::from_stream(begin.chain(rest))))
}
