//! A small OTLP receiver, whose answer a test can change.

use std::collections::BTreeMap;
use std::sync::Arc;

use http::{HeaderMap, Request, Response, StatusCode};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::KeyValue;
use opentelemetry_proto::tonic::common::v1::any_value::Value as Any;
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, Span};
use parking_lot::Mutex;
use prost::Message;
use serde_json::Value;
use tokenglass_client::full;
use tokio::net::TcpListener;

#[derive(Default)]
pub struct Collected {
    pub answer: (StatusCode, Vec<u8>),
    pub attempts: usize,
    pub headers: HeaderMap,
    pub accepted: Vec<ResourceSpans>,
}

impl Collected {
    pub fn spans(&self) -> Vec<Span> {
        let scopes = self.accepted.iter().flat_map(|resource| &resource.scope_spans);
        scopes.flat_map(|scope| scope.spans.clone()).collect()
    }
}

pub async fn collect(listener: TcpListener, collected: Arc<Mutex<Collected>>) {
    while let Ok((socket, _)) = listener.accept().await {
        let collected = collected.clone();
        let service = service_fn(move |request: Request<Incoming>| {
            let collected = collected.clone();
            async move {
                assert_eq!(request.uri(), "/v1/traces");
                let (head, body) = request.into_parts();
                let export = ExportTraceServiceRequest::decode(body.collect().await?.to_bytes());
                let mut collected = collected.lock();
                let (status, answer) = collected.answer.clone();
                (collected.attempts, collected.headers) = (collected.attempts + 1, head.headers);
                if status.is_success() {
                    collected.accepted.extend(export.unwrap().resource_spans);
                }
                hyper::Result::Ok(Response::builder().status(status).body(full(answer)).unwrap())
            }
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
    }
}

/// As a JSON object, in which an absent attribute reads as null.
pub fn attributes(pairs: &[KeyValue]) -> Value {
    let plain = |pair: &KeyValue| match pair.value.clone().unwrap().value.unwrap() {
        Any::StringValue(text) => Value::from(text),
        Any::IntValue(number) => number.into(),
        Any::DoubleValue(number) => number.into(),
        other => panic!("unexpected {other:?}"),
    };
    let pairs: BTreeMap<_, _> = pairs.iter().map(|pair| (&pair.key, plain(pair))).collect();
    serde_json::to_value(pairs).unwrap()
}
