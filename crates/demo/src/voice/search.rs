//! A vector store that finds a different note each time.

use axum::Json;
use axum::body::Bytes;
use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::delays::time_of;

const USUAL_MS: f64 = 80.0;

pub async fn search(headers: HeaderMap, _query: Bytes) -> Json<Value> {
    tokio::time::sleep(time_of("tools", USUAL_MS, &headers)).await;
    let text = format!("Simulated note {}: a wait starts at the last word.", fastrand::u32(..));
    Json(json!({"data": [{"content": [{"type": "text", "text": text}]}]}))
}
