//! How long a simulated service takes.

use std::time::Duration;

use axum::http::HeaderMap;
use tokenglass_agent::DELAYS_HEADER;

/// `usual_ms`, give or take a tenth, plus the delay that the request plants in `phase`.
pub fn time_of(phase: &str, usual_ms: f64, request: &HeaderMap) -> Duration {
    let delays = request.get(DELAYS_HEADER).and_then(|list| list.to_str().ok()).unwrap_or("");
    let planted = delays.split(',').find_map(|pair| pair.strip_prefix(phase)?.strip_prefix('='));
    let planted_ms: u16 = planted.and_then(|ms| ms.parse().ok()).unwrap_or(0);
    let ms = usual_ms * (0.9 + 0.2 * fastrand::f64()) + f64::from(planted_ms);
    Duration::from_secs_f64(ms / 1000.0)
}
