//! How a command presents its `--token` to a collector.

use anyhow::{Context, Result};
use axum::http::HeaderValue;

pub fn bearer(token: &str) -> Result<HeaderValue> {
    let header = HeaderValue::try_from(format!("Bearer {}", token.trim()));
    header.context("the token holds a character that a header cannot carry")
}
