//! A server that answers as a test says, and a run against it.

use std::convert::Infallible;
use std::future::pending;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use http::request::Parts;
use parking_lot::Mutex;
use serde_json::Value;
use tokenglass_probe::api::{self, Call, Wishes};
use tokenglass_probe::{Plan, Run, Settings};
use tokio::net::TcpListener;

pub const TOKEN: &str = "data: {\"choices\":[{\"delta\":{\"content\":\"héllo\"}}]}\n\n";
pub const DONE: &str = "data: [DONE]\n\n";

pub struct Server {
    pub url: String,
    pub requests: Arc<Mutex<Vec<(Parts, Value)>>>,
}

/// `answer` is given the number of requests that came before.
pub async fn serve<F: Future<Output = Response> + Send>(
    answer: impl Fn(usize) -> F + Clone + Send + Sync + 'static,
) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let server = Server { url, requests: Arc::default() };
    let requests = server.requests.clone();
    let routes = axum::Router::new().fallback(move |head: Parts, body: Bytes| async move {
        let earlier = {
            let mut requests = requests.lock();
            requests.push((head, serde_json::from_slice(&body).unwrap()));
            requests.len() - 1
        };
        answer(earlier).await
    });
    tokio::spawn(async { axum::serve(listener, routes).await });
    server
}

pub fn events(frames: impl Stream<Item = &'static str> + Send + 'static) -> Response {
    let body = Body::from_stream(frames.map(Ok::<_, Infallible>));
    ([("content-type", "text/event-stream")], body).into_response()
}

pub fn reply() -> Response {
    events(stream::iter([TOKEN, DONE]))
}

pub fn plan(rounds: u32) -> Plan {
    let (interval, timeout) = (Duration::ZERO, Duration::from_secs(60));
    Plan { rounds, cold: 1, interval, timeout, concurrency: None, rate: None }
}

pub fn ask(url: &str) -> Wishes {
    let (model, prompt) = (Some("m".into()), Some("a \"secret\"".into()));
    Wishes { url: url.into(), model, prompt, ..Wishes::default() }
}

/// Every variable is set, to "secret".
pub fn call(wishes: &Wishes) -> anyhow::Result<Call> {
    Call::new(wishes, |_| Some("secret".into()))
}

pub fn begin(plan: Plan, out: &Path, call: &Call) -> anyhow::Result<Run> {
    let settings = Settings { plan, out: out.into(), collector: None, app: None };
    Run::begin(settings, call.subject.clone(), |_, _| {})
}

/// The first line, and the rounds in order.
pub async fn probe(wishes: Wishes, plan: Plan) -> (Value, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let (out, call) = (folder.path().join("run.jsonl"), call(&wishes).unwrap());
    api::measure(begin(plan, &out, &call).unwrap(), call, pending::<()>()).await.unwrap();
    read(&out)
}

pub fn read(out: &Path) -> (Value, Vec<Value>) {
    let text = std::fs::read_to_string(out).unwrap();
    assert!(text.ends_with('\n') && !text.contains("secret") && !text.contains("héllo"), "{text}");
    let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (first, mut rounds) = (lines.next().unwrap(), Vec::from_iter(lines));
    rounds.sort_by_key(|round| round["seq"].as_u64());
    (first, rounds)
}

/// A letter for each round: c for cold and w for warm.
pub fn kinds(rounds: &[Value]) -> String {
    rounds.iter().map(|round| &round["kind"].as_str().unwrap()[..1]).collect()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}
