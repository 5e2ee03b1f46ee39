//! Stands between a collector and ClickHouse, where it can be cut off, or speak TLS.

use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::clickhouse_server::origin;
use crate::support::ANY_PORT;

pub struct Relay {
    pub port: u16,
    /// While it is false, every connection is closed.
    pub is_up: watch::Sender<bool>,
    /// The start of the newest connection's first request.
    pub request: Arc<Mutex<String>>,
}

impl Relay {
    pub async fn start(is_up: bool, tls: Option<TlsAcceptor>) -> Self {
        let listener = TcpListener::bind(ANY_PORT).await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let relay = Self { port, is_up: watch::Sender::new(is_up), request: Arc::default() };
        let (is_up, request) = (relay.is_up.subscribe(), relay.request.clone());
        let target = origin().strip_prefix("http://").expect("CLICKHOUSE_URL is plain HTTP");
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (mut is_up, tls, request) = (is_up.clone(), tls.clone(), request.clone());
                client.set_nodelay(true).unwrap();
                let passing = async move {
                    match tls {
                        Some(tls) => pass(tls.accept(client).await?, target, &request).await,
                        None => pass(client, target, &request).await,
                    }
                };
                tokio::spawn(async move {
                    tokio::select! { biased; _ = is_up.wait_for(|up| !up) => {}, _ = passing => {} }
                });
            }
        });
        relay
    }
}

async fn pass(
    mut client: impl AsyncRead + AsyncWrite + Unpin,
    target: &str,
    request: &Mutex<String>,
) -> std::io::Result<()> {
    let mut start = Vec::with_capacity(4096);
    if client.read_buf(&mut start).await? > 0 {
        *request.lock().unwrap() = String::from_utf8_lossy(&start).into();
    }
    let mut server = TcpStream::connect(target).await?;
    server.set_nodelay(true)?;
    server.write_all(&start).await?;
    copy_bidirectional(&mut client, &mut server).await.map(drop)
}

/// For 127.0.0.1, signed by `ca.pem`, which it makes in `folder` beside the unrelated `other.pem`.
pub fn tls(folder: &Path) -> TlsAcceptor {
    let leaf = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 \
                -addext basicConstraints=CA:FALSE";
    for (name, options) in [("ca", ""), ("other", ""), ("leaf", leaf)] {
        let arguments = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {options}"
        );
        let mut openssl = Command::new("openssl");
        let made = openssl.args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    }
    let chain = vec![CertificateDer::from_pem_file(folder.join("leaf.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(folder.join("leaf.key")).unwrap();
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let provider = tokio_rustls::rustls::crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    Arc::new(config.with_single_cert(chain, key).unwrap()).into()
}
