//! Opens one connection, timing each step.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use hyper::client::conn::{http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rustls::crypto::ring;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use crate::{ClientError, Endpoint};

/// For each address, and for the TLS handshake.
const STEP_TIMEOUT: Duration = Duration::from_secs(10);

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
pub type Body = UnsyncBoxBody<Bytes, BoxError>;

/// The steps do not overlap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ConnectTimings {
    pub dns: Duration,
    pub tcp: Duration,
    /// Absent without TLS.
    pub tls: Option<Duration>,
}

pub(crate) enum Sender {
    Http1(http1::SendRequest<Body>),
    Http2(http2::SendRequest<Body>),
}

/// Trusts the system's certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let provider = ring::default_provider();
    let mut config = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth();
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Arc::new(config).into()
});

pub(crate) async fn connect(endpoint: &Endpoint) -> Result<(Sender, ConnectTimings), ClientError> {
    let authority = || endpoint.authority().to_string();
    let broke = |cause| ClientError::Http { authority: authority(), cause };
    // Loading the certificates is no part of any step.
    let tls = endpoint.is_tls().then(|| &*TLS);

    let started = Instant::now();
    let addresses = lookup_host((endpoint.host(), endpoint.port())).await;
    let addresses =
        addresses.map_err(|cause| ClientError::Dns { host: endpoint.host().into(), cause })?;
    let resolved = Instant::now();
    let stream = first_to_answer(addresses).await;
    let stream = stream.map_err(|cause| ClientError::Tcp { authority: authority(), cause })?;
    let connected = Instant::now();
    let mut timings =
        ConnectTimings { dns: resolved - started, tcp: connected - resolved, tls: None };

    let Some(tls) = tls else {
        return Ok((start_http(stream, false).await.map_err(broke)?, timings));
    };
    let handshake = async {
        let name = ServerName::try_from(endpoint.host().to_owned()).map_err(io::Error::other)?;
        timeout(STEP_TIMEOUT, tls.connect(name, stream)).await?
    };
    let stream =
        handshake.await.map_err(|cause| ClientError::Tls { authority: authority(), cause })?;
    timings.tls = Some(connected.elapsed());
    let is_http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
    Ok((start_http(stream, is_http2).await.map_err(broke)?, timings))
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

async fn start_http(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    is_http2: bool,
) -> hyper::Result<Sender> {
    // A connection's failure reaches the caller through its request or its body.
    Ok(if is_http2 {
        let (sender, driver) = http2::handshake(TokioExecutor::new(), TokioIo::new(stream)).await?;
        tokio::spawn(driver);
        Sender::Http2(sender)
    } else {
        let (sender, driver) = http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(driver);
        Sender::Http1(sender)
    })
}
