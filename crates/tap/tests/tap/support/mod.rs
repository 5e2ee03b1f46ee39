//! A tap between a client and an upstream that the test plays itself, in lock-step.

mod collector;
mod wire;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use opentelemetry_proto::tonic::trace::v1::Span;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokenglass_tap::{Role, Settings, SpanCounts};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::JoinHandle;

pub use collector::{Collected, attributes};
pub use wire::{Wire, chunk};

pub const CHAT: &str = "/v1/chat/completions";
pub const EVENTS: &str = "content-type: text/event-stream\r\n";
pub const DONE: &str = "data: [DONE]\n\n";

/// Turns a deadlock into a failure.
pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future).await.expect("it never happened")
}

pub async fn until(mut condition: impl AsyncFnMut() -> bool) {
    soon(async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}

pub fn text(text: &str) -> String {
    format!("data: {}\n\n", json!({"model": "m-2", "choices": [{"delta": {"content": text}}]}))
}

pub fn post(path: &str, headers: &str, body: &str) -> String {
    let length = body.len();
    format!("POST {path} HTTP/1.1\r\nhost: tap\r\ncontent-length: {length}\r\n{headers}\r\n{body}")
}

/// The upstream closes after it, so that the next request comes on a new connection.
pub fn whole(status: u16, headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    )
}

pub fn stream_head(headers: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nconnection: close\r\ntransfer-encoding: chunked\r\n{headers}\r\n")
}

pub async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

pub struct Rig {
    pub address: SocketAddr,
    pub upstream: TcpListener,
    pub collected: Arc<Mutex<Collected>>,
    pub stop: Arc<Notify>,
    pub cut: Arc<Notify>,
    tap: JoinHandle<SpanCounts>,
}

impl Rig {
    pub async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn before_a_backend() -> Self {
        Self::with(|settings| settings.role = Role::Backend).await
    }

    pub async fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let ((upstream, upstream_url), (receiver, collector_url)) =
            (listen().await, listen().await);
        let collected = Arc::<Mutex<Collected>>::default();
        tokio::spawn(collector::collect(receiver, collected.clone()));
        let mut settings = Settings {
            upstream: format!("{upstream_url}/base/").parse().unwrap(),
            role: Role::Model,
            collector: collector_url.parse().unwrap(),
            authorization: None,
            app: None,
            provider: None,
            model_paths: Vec::new(),
            standby: None,
        };
        change(&mut settings);

        let (listener, _) = listen().await;
        let address = listener.local_addr().unwrap();
        let (stop, cut) = (Arc::new(Notify::new()), Arc::new(Notify::new()));
        let [stopped, is_cut] = [&stop, &cut].map(|signal| signal.clone().notified_owned());
        let tap = tokio::spawn(tokenglass_tap::serve(settings, listener, stopped, is_cut));
        Self { address, upstream, collected, stop, cut, tap }
    }

    pub async fn send(&self, request: &str) -> Wire {
        let mut client = Wire::new(TcpStream::connect(self.address).await.unwrap());
        client.write(request).await;
        client
    }

    pub async fn accept(&self) -> Wire {
        Wire::new(soon(self.upstream.accept()).await.unwrap().0)
    }

    /// Carries a request to the upstream.
    pub async fn ask(&self, request: &str) -> Ends {
        let client = self.send(request).await;
        let mut upstream = self.accept().await;
        let request_head = upstream.read_head().await;
        let (_, body) = request.split_once("\r\n\r\n").unwrap();
        assert_eq!(upstream.read_exactly(body.len()).await, body.as_bytes());
        Ends { client, upstream, request_head, response_head: String::new() }
    }

    /// A chat call whose stream of events has begun.
    pub async fn stream(&self) -> Ends {
        self.ask(&post(CHAT, "", r#"{"model":"m-1"}"#)).await.answer(&stream_head(EVENTS)).await
    }

    pub async fn metrics(&self) -> String {
        let request = "GET /_tokenglass/metrics HTTP/1.1\r\nconnection: close\r\n\r\n";
        String::from_utf8(self.send(request).await.read_to_close().await).unwrap()
    }

    /// Stops the tap, which flushes its spans.
    pub async fn finish(self) -> (SpanCounts, Collected) {
        self.stop.notify_one();
        let counts = soon(self.tap).await.unwrap();
        (counts, std::mem::take(&mut self.collected.lock()))
    }

    pub async fn spans(self) -> Vec<Span> {
        self.finish().await.1.spans()
    }

    /// The attributes of exactly `N` spans.
    pub async fn calls<const N: usize>(self) -> [Value; N] {
        let calls: Vec<_> = self.spans().await.iter().map(|s| attributes(&s.attributes)).collect();
        calls.try_into().unwrap()
    }
}

pub struct Ends {
    pub client: Wire,
    pub upstream: Wire,
    pub request_head: String,
    pub response_head: String,
}

impl Ends {
    pub async fn answer(mut self, response: &str) -> Self {
        self.upstream.write(response).await;
        self.response_head = self.client.read_head().await;
        let (_, body) = response.split_once("\r\n\r\n").unwrap();
        assert_eq!(self.client.read_exactly(body.len()).await, body.as_bytes());
        self
    }

    /// Returns once the client has these very bytes, so a tap that held them back would hang.
    pub async fn pass(&mut self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        self.upstream.write_chunk(bytes).await;
        let mut received = self.client.read_chunk().await;
        while received.len() < bytes.len() {
            received.extend(self.client.read_chunk().await);
        }
        assert!(received == bytes, "the bytes changed");
    }

    pub async fn pass_and_end(&mut self, frames: &[&str]) {
        for frame in frames.iter().chain(&[""]) {
            self.pass(frame).await;
        }
    }
}
