//! An HTTP client on hyper and rustls that times DNS, TCP and TLS apart. It never follows a
//! redirect and never sends a request twice, so what it measures is one exchange.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod client;
mod connect;
mod connection;
mod endpoint;
mod lane;
mod pool;
mod response_body;
mod socket;
mod tls;

pub use client::{Client, Exchange};
pub use connect::ConnectTimings;
pub use endpoint::Endpoint;
pub use lane::{Lane, Part};
pub use response_body::ResponseBody;

use std::io;

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
pub type Body = http_body_util::combinators::UnsyncBoxBody<bytes::Bytes, BoxError>;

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
    Http { authority: String, cause: Breakage },
}

/// Why an exchange broke off.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum Breakage {
    Hyper(#[from] hyper::Error),
    Lane(#[from] io::Error),
}

impl Breakage {
    /// The fault lies with the request, such as a body that failed.
    pub fn is_user(&self) -> bool {
        matches!(self, Self::Hyper(cause) if cause.is_user())
    }
}

/// A body that is already whole.
pub fn full(bytes: impl Into<bytes::Bytes>) -> Body {
    use http_body_util::BodyExt;
    http_body_util::Full::new(bytes.into()).map_err(|never| match never {}).boxed_unsync()
}
