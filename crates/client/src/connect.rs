//! Opens one connection, timing each step.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use crate::socket::Watch;
use crate::{ClientError, Endpoint, socket};

/// For each address, and for the TLS handshake.
const STEP_TIMEOUT: Duration = Duration::from_secs(10);

/// The steps do not overlap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ConnectTimings {
    pub dns: Duration,
    pub tcp: Duration,
    /// Absent without TLS.
    pub tls: Option<Duration>,
}

impl ConnectTimings {
    pub fn total(&self) -> Duration {
        self.dns + self.tcp + self.tls.unwrap_or_default()
    }
}

pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// An open connection, with TLS or without.
pub(crate) struct Transport {
    pub stream: Box<dyn Stream>,
    pub is_http2: bool,
    pub watch: Watch,
}

pub(crate) async fn connect(
    endpoint: &Endpoint,
    tls: Option<&TlsConnector>,
) -> Result<(Transport, ConnectTimings), ClientError> {
    let authority = || endpoint.authority().to_string();

    let started = Instant::now();
    let addresses = lookup_host((endpoint.host(), endpoint.port())).await;
    let addresses =
        addresses.map_err(|cause| ClientError::Dns { host: endpoint.host().into(), cause })?;
    let resolved = Instant::now();
    let socket = first_to_answer(addresses).await;
    let socket = socket.map_err(|cause| ClientError::Tcp { authority: authority(), cause })?;
    let connected = Instant::now();
    let mut timings =
        ConnectTimings { dns: resolved - started, tcp: connected - resolved, tls: None };
    let (socket, watch) = socket::watch(socket);

    let Some(tls) = tls else {
        return Ok((Transport { stream: Box::new(socket), is_http2: false, watch }, timings));
    };
    let handshake = async {
        let name = ServerName::try_from(endpoint.host().to_owned()).map_err(io::Error::other)?;
        timeout(STEP_TIMEOUT, tls.connect(name, socket)).await?
    };
    let stream =
        handshake.await.map_err(|cause| ClientError::Tls { authority: authority(), cause })?;
    timings.tls = Some(connected.elapsed());
    let is_http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
    Ok((Transport { stream: Box::new(stream), is_http2, watch }, timings))
}

async fn first_to_answer(addresses: impl Iterator<Item = SocketAddr>) -> io::Result<TcpStream> {
    let mut failure = io::Error::other("the name has no address");
    for address in addresses {
        match timeout(STEP_TIMEOUT, TcpStream::connect(address)).await {
            Ok(Ok(stream)) => return stream.set_nodelay(true).map(|()| stream),
            Ok(Err(error)) => failure = error,
            Err(elapsed) => failure = elapsed.into(),
        }
    }
    Err(failure)
}
