//! Reads a request's body within limits of size and time.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::{BodyExt, LengthLimitError, Limited};

pub(crate) const TIMEOUT: Duration = Duration::from_secs(15);

pub(crate) enum Unread {
    TooLarge,
    Incomplete,
}

pub(crate) async fn read(body: Body, most_bytes: usize) -> Result<Bytes, Unread> {
    if body.size_hint().lower() > most_bytes as u64 {
        return Err(Unread::TooLarge);
    }
    match tokio::time::timeout(TIMEOUT, Limited::new(body, most_bytes).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Unread::TooLarge),
        _ => Err(Unread::Incomplete),
    }
}
