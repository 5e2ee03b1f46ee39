//! A collector without a socket, calls to it, and the turns to send.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::SystemTime;

use axum::Router;
use axum::body::Body;
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, Request, header, request};
use http_body_util::BodyExt;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokenglass_model::Timestamp;
use tokenglass_server::{Collector, Config, router};
use tokenglass_store::{Embedded, Store};
use tower::ServiceExt;

pub const TOKENS: &str = r#"[access]
read_tokens = ["read-token-0123456789", "read;token=%41\"0123456789"]
ingest_tokens = ["ingest-token-0123456789"]
admin_tokens = ["admin-token-0123456789"]
"#;
pub const READ: &str = "read-token-0123456789";
pub const READ_WITH_PUNCTUATION: &str = "read;token=%41\"0123456789";
pub const INGEST: &str = "ingest-token-0123456789";
pub const ADMIN: &str = "admin-token-0123456789";

/// From a range that is reserved for documentation.
pub const STRANGER: &str = "203.0.113.7";

pub fn id(number: u32) -> String {
    format!("{number:032x}")
}

/// A turn that started a minute ago, with `fields` laid over it.
pub fn turn(number: u32, fields: Value) -> Value {
    let started_at = Timestamp::from(SystemTime::now()).plus_ms(-60_000);
    let mut turn = json!({"id": id(number), "started_at": started_at, "outcome": "ok"});
    turn.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    turn
}

pub struct TestCollector {
    routes: Router,
    pub collector: Arc<Collector>,
    pub store: Arc<dyn Store>,
    pub folder: TempDir,
}

impl TestCollector {
    pub fn new(config: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let store = Arc::new(Embedded::open(folder.path()).unwrap());
        let config = Config::from_toml(config).unwrap();
        let collector = Arc::new(Collector::new(store.clone(), config, asset));
        Self { routes: router(&collector), collector, store, folder }
    }

    /// A call that comes straight from this machine, until it is told otherwise.
    pub fn call(&self, method: &str, path: &str) -> Call {
        let request = Request::builder().method(method).uri(path);
        Call { routes: self.routes.clone(), request, body: Body::empty() }.peer("127.0.0.1")
    }

    pub fn beacon(&self, turns: impl IntoIterator<Item = Value>) -> Call {
        let beacon = json!({"version": 1, "turns": Value::from_iter(turns)});
        self.call("POST", "/v1/beacons").body(beacon.to_string())
    }

    pub async fn query(&self, route: &str) -> Value {
        let answer = self.call("GET", &format!("/api/v1/{route}")).send().await;
        assert_eq!(answer.status, 200, "{}", answer.text);
        answer.json()
    }
}

pub struct Call {
    routes: Router,
    request: request::Builder,
    body: Body,
}

impl Call {
    pub fn peer(self, address: &str) -> Self {
        let peer = ConnectInfo(SocketAddr::new(address.parse().unwrap(), 50_000));
        Self { request: self.request.extension(peer), ..self }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self { request: self.request.header(name, value), ..self }
    }

    pub fn bearer(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }

    pub fn body(self, body: impl Into<Body>) -> Self {
        Self { body: body.into(), ..self }
    }

    pub async fn send(self) -> Answer {
        let mut request = self.request.body(self.body).unwrap();
        request.headers_mut().entry(header::HOST).or_insert("localhost:4318".parse().unwrap());
        let (head, body) = self.routes.oneshot(request).await.unwrap().into_parts();
        let body = body.collect().await.unwrap();
        let trailers = body.trailers().cloned().unwrap_or_default();
        let bytes = body.to_bytes().to_vec();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Answer { status: head.status.as_u16(), headers: head.headers, bytes, text, trailers }
    }

    pub async fn status(self) -> u16 {
        self.send().await.status
    }
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    pub text: String,
    pub trailers: HeaderMap,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }
}

fn asset(path: &str) -> Option<&'static [u8]> {
    match path {
        "docs/remedies.md" => Some(include_bytes!("../../../../docs/remedies.md")),
        _ => Some(b"a built file"),
    }
}
