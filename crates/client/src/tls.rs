//! Whom the client trusts, and which protocols it offers them.

use std::sync::{Arc, LazyLock};

use rustls::client::Resumption;
use rustls::crypto::ring;
use rustls::{ClientConfig, RootCertStore};
use tokio_rustls::TlsConnector;

#[derive(Clone)]
pub(crate) struct Tls {
    pub any_version: TlsConnector,
    pub http1_only: TlsConnector,
}

impl Tls {
    /// Trusts the system's certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
    pub fn of_system() -> Self {
        static SYSTEM: LazyLock<Tls> = LazyLock::new(|| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
            Tls::trusting(roots)
        });
        SYSTEM.clone()
    }

    pub fn trusting(roots: RootCertStore) -> Self {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
        let provider = ring::default_provider();
        let config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .with_root_certificates(roots)
            .with_no_client_auth();
        let offering = |protocols: &[&str]| {
            let mut config = config.clone();
            config.alpn_protocols = protocols.iter().map(|&name| name.into()).collect();
            Arc::new(config).into()
        };
        Self { any_version: offering(&["h2", "http/1.1"]), http1_only: offering(&["http/1.1"]) }
    }

    pub fn without_resumption(&self) -> Self {
        let forgetful = |connector: &TlsConnector| {
            let mut config = ClientConfig::clone(connector.config());
            config.resumption = Resumption::disabled();
            Arc::new(config).into()
        };
        Self { any_version: forgetful(&self.any_version), http1_only: forgetful(&self.http1_only) }
    }
}
