//! A tap's life: accept connections, drain them, cut what is left, and flush the spans.

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto;
use hyper_util::server::graceful::GracefulShutdown;
use tokenglass_export::{Collector, Exporter};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::proxy::Proxy;
use crate::span::SpanWriter;
use crate::{Settings, SpanCounts};

/// Also how long an idle connection is kept: longer than common clients and proxies keep theirs.
const HEADER_TIMEOUT: Duration = Duration::from_secs(75);
/// Bounds what is buffered for each direction of an exchange, and so a request's head.
const BUFFER: usize = 32 * 1024;
/// On one HTTP/2 connection. A gateway may send all its calls down one, and hyper allows 200.
const MOST_STREAMS: u32 = 2048;

/// Accepts connections until `stop`. Calls in flight may then go on until `cut`, which is first
/// polled after `stop`.
pub async fn serve(
    settings: Settings,
    listener: TcpListener,
    stop: impl Future<Output = ()>,
    cut: impl Future<Output = ()>,
) -> SpanCounts {
    let (endpoint, authorization) = (settings.collector.clone(), settings.authorization.clone());
    let (exporter, spans) =
        Exporter::start(Collector { endpoint, authorization }, SpanWriter::new(&settings));
    let proxy = Arc::new(Proxy::new(settings, spans));
    let mut builder = auto::Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    builder.http1().max_buf_size(BUFFER).http2().max_send_buf_size(BUFFER);
    builder.http2().max_concurrent_streams(MOST_STREAMS);
    let (draining, mut connections) = (GracefulShutdown::new(), JoinSet::new());

    let mut stop = pin!(stop);
    loop {
        let (socket, peer) = tokio::select! {
            accepted = accept(&listener) => accepted,
            Some(_) = connections.join_next() => continue,
            () = &mut stop => break,
        };
        let proxy = proxy.clone();
        let service = service_fn(move |request| {
            let proxy = proxy.clone();
            async move { Ok::<_, Infallible>(proxy.handle(request, peer).await) }
        });
        let connection = builder.serve_connection_with_upgrades(TokioIo::new(socket), service);
        connections.spawn(draining.watch(connection.into_owned()));
    }

    drop(listener);
    tokio::select! {
        () = draining.shutdown() => {}
        () = cut => tracing::warn!("closing connections that did not finish in time"),
    }
    proxy.is_cutting.store(true, Ordering::Relaxed);
    connections.shutdown().await;
    drop(proxy);
    exporter.flush().await
}

async fn accept(listener: &TcpListener) -> (TcpStream, IpAddr) {
    loop {
        match listener.accept().await {
            Ok((socket, peer)) => {
                // Nagle's algorithm would hold back the small writes of a stream.
                let _ = socket.set_nodelay(true);
                return (socket, peer.ip().to_canonical());
            }
            Err(error) => {
                // Usually out of file descriptors, which only time mends.
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}
