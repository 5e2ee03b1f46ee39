//! Serves HTTP/1.1 and HTTP/2 on every listener, until told to stop.

use std::net::SocketAddr;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::Request;
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto;
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

/// Also how long an idle connection is kept. Longer than the 60 s of common proxies, so that they
/// close first and never send into a closing connection.
const HEADER_TIMEOUT: Duration = Duration::from_secs(75);
/// Room for the longest address that hyper takes, and as much again for headers.
const HEAD_BYTES: usize = 128 * 1024;
const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

/// Once `stop` resolves, requests in flight get a short while to finish.
pub async fn serve(listeners: Vec<TcpListener>, routes: Router, stop: impl Future<Output = ()>) {
    let mut builder = auto::Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    builder.http1().max_buf_size(HEAD_BYTES);
    builder.http2().timer(TokioTimer::new()).keep_alive_interval(HEADER_TIMEOUT);
    let connections = GracefulShutdown::new();
    let mut stop = std::pin::pin!(stop);

    loop {
        let (stream, peer) = tokio::select! {
            accepted = accept(&listeners) => accepted,
            () = &mut stop => break,
        };
        let routes = TowerToHyperService::new(routes.clone());
        let first_request = Arc::new(Notify::new());
        let silence = stays_silent(first_request.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            first_request.notify_one();
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        let connection =
            builder.serve_connection_with_upgrades(TokioIo::new(stream), service).into_owned();
        let connection = connections.watch(connection);
        tokio::spawn(async {
            tokio::select! {
                _ = connection => {}
                () = silence => {}
            }
        });
    }

    drop(listeners);
    if tokio::time::timeout(SHUTDOWN_GRACE, connections.shutdown()).await.is_err() {
        tracing::warn!("closing connections that did not finish in time");
    }
}

/// hyper's own timers start only once a client has shown which protocol it speaks.
async fn stays_silent(first_request: Arc<Notify>) {
    if tokio::time::timeout(HEADER_TIMEOUT, first_request.notified()).await.is_ok() {
        std::future::pending().await
    }
}

async fn accept(listeners: &[TcpListener]) -> (TcpStream, SocketAddr) {
    loop {
        let next = std::future::poll_fn(|context| {
            let mut polls = listeners.iter().map(|listener| listener.poll_accept(context));
            polls.find(Poll::is_ready).unwrap_or(Poll::Pending)
        });
        match next.await {
            Ok((stream, peer)) => {
                // Nagle's algorithm would hold back the small writes of a stream.
                let _ = stream.set_nodelay(true);
                return (stream, peer);
            }
            Err(error) => {
                // Usually out of file descriptors, which only time mends.
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}
