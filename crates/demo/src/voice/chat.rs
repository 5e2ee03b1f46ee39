//! A chat model that recites one short answer, and reads a prompt faster where it has seen its start.

use std::collections::HashSet;
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::delays::time_of;

const ID: &str = "simulated";
const REPLY: &str = "I am only a simulation, so I hum the same answer whatever you ask. The silence \
before it was real, and it was measured from your last word to my first sound. Plant a delay or \
switch on a remedy, and then ask me again.";

const TOKEN_BYTES: usize = 4;
const TOKEN_GAP: Duration = Duration::from_millis(20);
const FIRST_TOKEN_MS: f64 = 200.0;
const MS_PER_UNCACHED_TOKEN: f64 = 0.2;
const BLOCK_TOKENS: usize = 16;
const MOST_BLOCKS: usize = 100_000;

/// The hash of each block of a recent prompt, with all that came before it.
#[derive(Default)]
pub struct PrefixCache(Mutex<HashSet<u64>>);

impl PrefixCache {
    /// Returns how many of the prompt's tokens were there already.
    fn add(&self, prompt: &str) -> usize {
        let (mut blocks, mut prefix) = (self.0.lock(), DefaultHasher::new());
        if blocks.len() > MOST_BLOCKS {
            blocks.clear();
        }
        let known = prompt.as_bytes().chunks_exact(BLOCK_TOKENS * TOKEN_BYTES).filter(|block| {
            prefix.write(block);
            !blocks.insert(prefix.finish())
        });
        known.count() * BLOCK_TOKENS
    }
}

pub async fn complete(
    State(cache): State<Arc<PrefixCache>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> impl IntoResponse {
    let input = crate::model::input_tokens(&request["messages"]);
    let cached = cache.add(&request["messages"].to_string());
    let prefill_ms = FIRST_TOKEN_MS + MS_PER_UNCACHED_TOKEN * (input - cached) as f64;
    let first_at = Instant::now() + time_of("llm", prefill_ms, &headers);
    // A stall after the first token holds up the first chunk.
    let rest_from = first_at + time_of("chunking", 0.0, &headers);

    let tokens = REPLY.as_bytes().chunks(TOKEN_BYTES).map(String::from_utf8_lossy);
    let usage = json!({"prompt_tokens": input, "completion_tokens": tokens.len(),
                       "total_tokens": input + tokens.len(),
                       "prompt_tokens_details": {"cached_tokens": cached}});
    let closing = json!({"id": ID, "usage": usage,
                         "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]});
    let deltas = stream::iter(tokens.zip(0..)).then(move |(token, index)| async move {
        sleep_until(if index == 0 { first_at } else { rest_from + TOKEN_GAP * index }).await;
        json!({"id": ID, "choices": [{"index": 0, "delta": {"content": token}}]}).to_string()
    });
    let frames = deltas.chain(stream::iter([closing.to_string(), "[DONE]".into()]));
    let events = frames.map(|data| Ok::<_, Infallible>(format!("data: {data}\n\n")));
    ([("content-type", "text/event-stream")], Body::from_stream(events))
}
