//! Sends rounds to a collector as beacons. Its trouble never stops a run.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use http::{HeaderValue, Request, header};
use http_body_util::{BodyExt, Limited};
use serde_json::{Value, json};
use tokenglass_client::{Client, Endpoint, full};
use tokenglass_model::beacon::limits;
use tokenglass_model::{ClientReport, Timestamp};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

const MOST_IN_BATCH: usize = 200;
/// How long a round waits for others to share its beacon, and the pause before another attempt.
const LINGER: Duration = Duration::from_millis(250);
const ATTEMPTS: u32 = 3;
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Debug, Clone)]
pub struct Collector {
    pub endpoint: Endpoint,
    pub authorization: Option<HeaderValue>,
}

#[derive(Debug, Default)]
pub struct Delivery {
    pub accepted: u32,
    /// Why the last round that was not accepted was not.
    pub trouble: Option<String>,
}

pub(crate) async fn deliver(to: Collector, mut queue: UnboundedReceiver<ClientReport>) -> Delivery {
    let client = Client::new(to.endpoint);
    let mut delivery = Delivery::default();
    while let Some(first) = queue.recv().await {
        if queue.len() < MOST_IN_BATCH && !queue.is_closed() {
            sleep(LINGER).await;
        }
        let others = std::iter::from_fn(|| queue.try_recv().ok());
        let batch: Vec<_> = [first].into_iter().chain(others).take(MOST_IN_BATCH).collect();
        // A turn that arrives twice counts once, so another attempt is safe.
        for attempt in 1..=ATTEMPTS {
            let answer = timeout(ATTEMPT_TIMEOUT, post(&client, &to.authorization, &batch)).await;
            match answer.context("it did not answer").flatten() {
                Ok(rejected) => {
                    delivery.accepted += batch.len().saturating_sub(rejected.len()) as u32;
                    delivery.trouble = rejected.last().map(Value::to_string).or(delivery.trouble);
                    break;
                }
                Err(_) if attempt < ATTEMPTS => sleep(LINGER).await,
                Err(error) => {
                    delivery.trouble = Some(error.to_string());
                    // The run is over, and must not wait for every batch to fail in turn.
                    if queue.is_closed() {
                        return delivery;
                    }
                }
            }
        }
    }
    delivery
}

/// Returns what the collector said of each turn that it rejected.
async fn post(
    client: &Client,
    authorization: &Option<HeaderValue>,
    turns: &[ClientReport],
) -> Result<Vec<Value>> {
    let sent_at = Timestamp::from(SystemTime::now());
    let beacon = json!({"version": 1, "sent_at": sent_at, "turns": turns});
    let mut request = Request::post(format!("{}/v1/beacons", client.endpoint().base_path()))
        .header(header::CONTENT_TYPE, "application/json")
        .body(full(beacon.to_string()))?;
    request.headers_mut().extend(authorization.clone().map(|value| (header::AUTHORIZATION, value)));
    let (head, body) = client.send(request).await?.response.into_parts();
    ensure!(head.status.is_success(), "it answered {}; check --collector and --token", head.status);
    let answer = Limited::new(body, limits::BODY_BYTES).collect().await.unwrap_or_default();
    let answer: Value = serde_json::from_slice(&answer.to_bytes()).unwrap_or_default();
    Ok(answer["rejected"].as_array().cloned().unwrap_or_default())
}
