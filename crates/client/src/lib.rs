//! An HTTP client on hyper and rustls that times DNS, TCP and TLS apart. It never follows a
//! redirect and never retries, so what it measures is one exchange.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod connect;
mod endpoint;
mod pool;

pub use connect::{Body, BoxError, ConnectTimings};
pub use endpoint::Endpoint;
pub use pool::{Client, Exchange};

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("{0}; expected a URL such as http://localhost:4318")]
    Url(String),
    #[error("cannot look up {host}: {cause}")]
    Dns { host: String, cause: io::Error },
    #[error("cannot connect to {authority}: {cause}")]
    Tcp { authority: String, cause: io::Error },
    #[error("TLS with {authority} failed: {cause}")]
    Tls { authority: String, cause: io::Error },
    #[error("the exchange with {authority} broke off: {cause}")]
    Http { authority: String, cause: hyper::Error },
}

/// A body that is already whole.
pub fn full(bytes: impl Into<bytes::Bytes>) -> Body {
    use http_body_util::BodyExt;
    http_body_util::Full::new(bytes.into()).map_err(|never| match never {}).boxed_unsync()
}
