//! HTTP/1.1 or HTTP/2 over a stream that is already open.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use http::uri::PathAndQuery;
use http::{HeaderValue, Request, Response, Version, header};
use hyper::body::Incoming;
use hyper::client::conn::{TrySendError, http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo};

use crate::connect::Transport;
use crate::socket::Watch;
use crate::{Body, Endpoint};

/// The least that RFC 9113 advises a server to allow.
const MOST_STREAMS: usize = 100;
const STREAM_WINDOW: u32 = 256 * 1024;
/// Bounds what is buffered for each direction of an HTTP/1.1 connection, and so a response's head.
const HTTP1_BUFFER: usize = 32 * 1024;

/// Held by a connection and by each exchange on it.
pub(crate) type Lease = Arc<Shared>;

#[derive(Debug)]
pub(crate) struct Shared {
    pub watch: Watch,
    most_streams: Arc<AtomicUsize>,
}

pub(crate) struct Connection {
    sender: Sender,
    pub lease: Lease,
}

enum Sender {
    Http1(http1::SendRequest<Body>),
    Http2(http2::SendRequest<Body>),
}

impl Connection {
    /// A later failure reaches the caller through its request or its body.
    pub async fn start(Transport { stream, is_http2, watch }: Transport) -> hyper::Result<Self> {
        let most_streams = Arc::new(AtomicUsize::new(MOST_STREAMS));
        let lease = Arc::new(Shared { watch, most_streams: most_streams.clone() });
        let sender = if is_http2 {
            let (sender, mut driver) = http2::Builder::new(TokioExecutor::new())
                .initial_stream_window_size(STREAM_WINDOW)
                // Room for every stream, so that one slow reader cannot stall the others.
                .initial_connection_window_size(STREAM_WINDOW * MOST_STREAMS as u32)
                .handshake(TokioIo::new(stream))
                .await?;
            tokio::spawn(poll_fn(move |context| {
                most_streams.store(driver.current_max_send_streams().min(MOST_STREAMS), Relaxed);
                Pin::new(&mut driver).poll(context)
            }));
            Sender::Http2(sender)
        } else {
            let handshake =
                http1::Builder::new().max_buf_size(HTTP1_BUFFER).handshake(TokioIo::new(stream));
            let (sender, driver) = handshake.await?;
            tokio::spawn(driver.with_upgrades());
            Sender::Http1(sender)
        };
        Ok(Self { sender, lease })
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.sender, Sender::Http2(_))
    }

    /// Another handle on the same connection, where it can carry several exchanges at once.
    pub fn share(&self) -> Option<Self> {
        let Sender::Http2(sender) = &self.sender else { return None };
        Some(Self { sender: Sender::Http2(sender.clone()), lease: self.lease.clone() })
    }

    pub fn is_alive(&self) -> bool {
        let is_closed = match &self.sender {
            Sender::Http1(sender) => sender.is_closed(),
            Sender::Http2(sender) => sender.is_closed(),
        };
        !is_closed && self.lease.watch.is_recent()
    }

    /// Whatever an idle HTTP/1.1 server has sent is its farewell.
    pub fn is_being_closed(&self) -> bool {
        !self.is_shared() && !self.lease.watch.is_quiet()
    }

    /// Beyond the server's limit a request would wait unseen, and its wait be blamed on the server.
    pub fn has_room(&self) -> bool {
        Arc::strong_count(&self.lease) <= self.lease.most_streams.load(Relaxed)
    }

    /// An HTTP/1.1 connection is free once its response has been read to the end.
    pub async fn once_free(mut self) -> Option<Self> {
        let Sender::Http1(sender) = &mut self.sender else { return None };
        sender.ready().await.ok().map(|()| self)
    }

    /// The error gives the request back if none of it was written.
    pub async fn send(
        &mut self,
        endpoint: &Endpoint,
        mut request: Request<Body>,
    ) -> Result<Response<Incoming>, TrySendError<Request<Body>>> {
        let path = request.uri().path_and_query().cloned();
        let path = path.unwrap_or(PathAndQuery::from_static("/"));
        request.headers_mut().remove(header::HOST);
        match &mut self.sender {
            Sender::Http1(sender) => {
                *request.version_mut() = Version::HTTP_11;
                *request.uri_mut() = path.into();
                let host = HeaderValue::from_str(endpoint.authority().as_str());
                request.headers_mut().extend(host.map(|host| (header::HOST, host)));
                sender.try_send_request(request).await
            }
            Sender::Http2(sender) => {
                *request.version_mut() = Version::HTTP_2;
                *request.uri_mut() = endpoint.absolute(path);
                sender.try_send_request(request).await
            }
        }
    }
}
