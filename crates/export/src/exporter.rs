//! Sends spans to the collector in batches, from a bounded queue that traffic never waits for.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bytes::Bytes;
use http::{HeaderValue, Request, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use prost::Message;
use tokenglass_client::{BoxError, Client, Endpoint, full};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::{Counters, Origin, Span, SpanCounts};

const MOST_QUEUED: usize = 8192;
const MOST_IN_BATCH: usize = 512;
/// How long a span waits for others to share its request.
const LINGER: Duration = Duration::from_millis(100);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const FLUSH_TIMEOUT: Duration = Duration::from_secs(3);
const LONGEST_ANSWER: usize = 64 * 1024;

#[derive(Clone)]
pub struct Collector {
    pub endpoint: Endpoint,
    /// The `Authorization` header.
    pub authorization: Option<HeaderValue>,
}

/// Makes spans of what was queued, away from the traffic.
pub trait Writer: Send + Sync + 'static {
    type Item: Send;

    fn origin(&self) -> Origin;
    /// The counters are of items, however many spans each makes.
    fn spans(&self, item: Self::Item) -> impl Future<Output = Vec<Span>> + Send;
}

pub struct SpanQueue<T> {
    sender: mpsc::Sender<T>,
    pub counters: Arc<Counters>,
}

impl<T> SpanQueue<T> {
    pub fn push(&self, item: T) {
        self.counters.made.fetch_add(1, Relaxed);
        if self.sender.try_send(item).is_err() {
            self.counters.queue_full.fetch_add(1, Relaxed);
        }
    }
}

pub struct Exporter {
    task: JoinHandle<()>,
    counters: Arc<Counters>,
}

impl Exporter {
    pub fn start<W: Writer>(collector: Collector, writer: W) -> (Self, SpanQueue<W::Item>) {
        let (sender, queue) = mpsc::channel(MOST_QUEUED);
        let counters = Arc::<Counters>::default();
        let courier = Courier {
            collector: Client::new(collector.endpoint),
            authorization: collector.authorization,
            counters: counters.clone(),
            complaint: None,
        };
        let task = tokio::spawn(courier.run(queue, writer));
        (Self { task, counters: counters.clone() }, SpanQueue { sender, counters })
    }

    /// Waits a short while for the queue to be dropped and emptied.
    pub async fn flush(mut self) -> SpanCounts {
        if timeout(FLUSH_TIMEOUT, &mut self.task).await.is_err() {
            self.task.abort();
        }
        self.counters.at_exit()
    }
}

struct Courier {
    collector: Client,
    authorization: Option<HeaderValue>,
    counters: Arc<Counters>,
    /// The trouble last logged, so that a long outage makes one line.
    complaint: Option<String>,
}

impl Courier {
    async fn run<W: Writer>(mut self, mut queue: mpsc::Receiver<W::Item>, writer: W) {
        while let Some(first) = queue.recv().await {
            if queue.len() < MOST_IN_BATCH && !queue.is_closed() {
                sleep(LINGER).await;
            }
            let others = std::iter::from_fn(|| queue.try_recv().ok());
            let (mut spans, mut count) = (Vec::new(), 0);
            for item in [first].into_iter().chain(others).take(MOST_IN_BATCH) {
                spans.extend(writer.spans(item).await);
                count += 1;
            }
            let refused = self.deliver(writer.origin().request(spans).encode_to_vec().into()).await;
            self.counters.refused.fetch_add(refused.min(count), Relaxed);
            self.counters.exported.fetch_add(count.saturating_sub(refused), Relaxed);
        }
    }

    /// Tries for as long as OTLP allows a retry. Returns how many spans were refused, at most.
    async fn deliver(&mut self, batch: Bytes) -> u64 {
        let mut pause = FIRST_PAUSE;
        loop {
            let attempt = timeout(ATTEMPT_TIMEOUT, self.post(batch.clone())).await;
            match attempt.unwrap_or_else(|_| Err("the collector did not answer".into())) {
                Ok((status, answer)) if status.is_success() => {
                    if self.complaint.take().is_some() {
                        tracing::info!("the collector takes spans again");
                    }
                    return rejected_in(answer);
                }
                Ok((status, _)) if matches!(status.as_u16(), 429 | 502..=504) => {
                    self.complain(format!("keeping spans: the collector answered {status}"));
                }
                Ok((status, _)) => {
                    self.complain(format!(
                        "dropping spans: the collector answered {status}; check --collector and --token"
                    ));
                    return u64::MAX;
                }
                Err(error) => self.complain(format!("keeping spans: {error}")),
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn post(&self, batch: Bytes) -> Result<(StatusCode, Bytes), BoxError> {
        let path = format!("{}/v1/traces", self.collector.endpoint().base_path());
        let mut request =
            Request::post(path).header(header::CONTENT_TYPE, "application/x-protobuf");
        if let Some(authorization) = &self.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        let (head, body) =
            self.collector.send(request.body(full(batch))?).await?.response.into_parts();
        // The status alone decides whether to send again.
        let answer = Limited::new(body, LONGEST_ANSWER).collect().await.unwrap_or_default();
        Ok((head.status, answer.to_bytes()))
    }

    fn complain(&mut self, trouble: String) {
        if self.complaint.as_ref() != Some(&trouble) {
            tracing::warn!("{trouble}");
            self.complaint = Some(trouble);
        }
    }
}

fn rejected_in(answer: Bytes) -> u64 {
    let partial = ExportTraceServiceResponse::decode(answer).ok().and_then(|r| r.partial_success);
    partial.map_or(0, |partial| partial.rejected_spans.max(0) as u64)
}
