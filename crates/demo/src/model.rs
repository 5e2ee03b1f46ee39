//! A model that only pretends: it waits, and then recites one reply at a steady pace.

use std::time::Duration;

use axum::http::HeaderMap;
use futures_util::{Stream, stream};
use tokio::time::{Instant, sleep, sleep_until};

pub const NAME: &str = "simulated-chat";

/// A comma-separated list of the faults that this request should suffer.
const FAULTS_HEADER: &str = "x-simulated-faults";

const REPLY: &str = "This reply comes from a **simulated model**, so it is the same whatever you \
ask. The wait that you just sat through was real, though. Tokenglass measured it in three steps:

- It started the clock at your key press.
- It noted when the first token arrived, and what the server said of its own share.
- It stopped when the first word was painted.

Switch on a fault, ask again, and see which `phase` grows.";

const TOKEN_GAP: Duration = Duration::from_millis(20);
const TOKENS_PER_BURST: usize = 20;

pub struct Generation {
    /// As they really passed, which is a little longer than planned.
    pub queue: Duration,
    pub prefill: Duration,
    is_bursty: bool,
}

impl Generation {
    /// Returns when the first token is ready.
    pub async fn start(headers: &HeaderMap) -> Self {
        let faults = headers.get(FAULTS_HEADER).and_then(|list| list.to_str().ok()).unwrap_or("");
        let has = |fault| faults.split(',').any(|name| name.trim() == fault);
        let queue_ms = if has("queueing") { 1200..1800 } else { 10..40 };
        Self {
            queue: wait(fastrand::u64(queue_ms)).await,
            prefill: wait(fastrand::u64(200..260)).await,
            is_bursty: has("bursty"),
        }
    }

    pub fn server_timing(&self) -> String {
        let ms = |duration: Duration| duration.as_secs_f64() * 1000.0;
        format!("queue;dur={:.1}, prefill;dur={:.1}", ms(self.queue), ms(self.prefill))
    }

    pub fn tokens(&self) -> impl Stream<Item = &'static str> + use<> {
        let (first_at, is_bursty) = (Instant::now(), self.is_bursty);
        stream::unfold(tokens().enumerate(), move |mut rest| async move {
            let (index, token) = rest.next()?;
            // A bursty network delivers each token with the last of its group.
            let slot = if is_bursty { index.next_multiple_of(TOKENS_PER_BURST) } else { index };
            if slot > 0 {
                sleep_until(first_at + TOKEN_GAP * slot as u32).await;
            }
            Some((token, rest))
        })
    }
}

fn tokens() -> impl Iterator<Item = &'static str> {
    REPLY.split_inclusive(' ')
}

pub fn output_tokens() -> usize {
    tokens().count()
}

/// About four bytes make a token of English.
pub fn input_tokens(messages: &serde_json::Value) -> usize {
    messages.to_string().len().div_ceil(4)
}

async fn wait(ms: u64) -> Duration {
    let started = Instant::now();
    sleep(Duration::from_millis(ms)).await;
    started.elapsed()
}
