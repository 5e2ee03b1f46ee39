//! Sends requests to one endpoint, reusing connections that are free.

use std::sync::Arc;
use std::time::{Duration, Instant};

use http::uri::PathAndQuery;
use http::{HeaderValue, Request, Response, Version, header};
use hyper::body::Incoming;
use hyper::client::conn::http1;
use parking_lot::Mutex;

use crate::connect::{Body, ConnectTimings, Sender, connect};
use crate::{ClientError, Endpoint};

const MOST_IDLE: usize = 256;
/// Middleboxes forget idle connections without telling either end.
const LONGEST_IDLE: Duration = Duration::from_secs(50);

pub struct Exchange {
    pub response: Response<Incoming>,
    /// Absent where the connection was reused.
    pub connected: Option<ConnectTimings>,
}

#[derive(Clone)]
pub struct Client {
    endpoint: Arc<Endpoint>,
    idle: Arc<Mutex<Vec<(Instant, Sender)>>>,
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint: Arc::new(endpoint), idle: Arc::default() }
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Only the path and query of the request's URI are used: it always goes to the endpoint.
    pub async fn send(&self, mut request: Request<Body>) -> Result<Exchange, ClientError> {
        let (sender, connected) = match self.take_idle() {
            Some(sender) => (sender, None),
            None => {
                connect(&self.endpoint).await.map(|(sender, timings)| (sender, Some(timings)))?
            }
        };
        let path = request.uri().path_and_query().cloned();
        let path = path.unwrap_or(PathAndQuery::from_static("/"));
        request.headers_mut().remove(header::HOST);

        let response = match sender {
            Sender::Http1(mut sender) => {
                *request.version_mut() = Version::HTTP_11;
                *request.uri_mut() = path.into();
                let host = HeaderValue::from_str(self.endpoint.authority().as_str());
                request.headers_mut().extend(host.map(|host| (header::HOST, host)));
                let response = sender.send_request(request).await;
                tokio::spawn(self.clone().keep_when_free(sender));
                response
            }
            Sender::Http2(mut sender) => {
                *request.version_mut() = Version::HTTP_2;
                *request.uri_mut() = self.endpoint.absolute(path);
                self.keep(Sender::Http2(sender.clone()));
                sender.send_request(request).await
            }
        };
        response.map(|response| Exchange { response, connected }).map_err(|cause| {
            ClientError::Http { authority: self.endpoint.authority().to_string(), cause }
        })
    }

    fn take_idle(&self) -> Option<Sender> {
        let mut idle = self.idle.lock();
        std::iter::from_fn(|| idle.pop()).find_map(|(since, sender)| {
            let is_open = match &sender {
                Sender::Http1(sender) => sender.is_ready(),
                Sender::Http2(sender) => !sender.is_closed(),
            };
            (is_open && since.elapsed() < LONGEST_IDLE).then_some(sender)
        })
    }

    /// An HTTP/1.1 connection is free once its response has been read to the end.
    async fn keep_when_free(self, mut sender: http1::SendRequest<Body>) {
        if sender.ready().await.is_ok() {
            self.keep(Sender::Http1(sender));
        }
    }

    fn keep(&self, sender: Sender) {
        let mut idle = self.idle.lock();
        if idle.len() < MOST_IDLE {
            idle.push((Instant::now(), sender));
        }
    }
}
