//! The one server that a client talks to, with the path that its routes lie under.

use std::fmt;
use std::str::FromStr;

use http::Uri;
use http::uri::{Authority, Scheme};

use crate::ClientError;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Endpoint {
    scheme: Scheme,
    authority: Authority,
    /// Without a closing slash.
    base_path: String,
}

impl Endpoint {
    pub fn is_tls(&self) -> bool {
        self.scheme == Scheme::HTTPS
    }

    /// Without the brackets of an IPv6 address.
    pub fn host(&self) -> &str {
        self.authority.host().trim_matches(['[', ']'])
    }

    pub fn port(&self) -> u16 {
        self.authority.port_u16().unwrap_or(if self.is_tls() { 443 } else { 80 })
    }

    pub fn authority(&self) -> &Authority {
        &self.authority
    }

    pub fn base_path(&self) -> &str {
        &self.base_path
    }

    /// `path_and_query` on this server, whatever host the caller's own URI named.
    pub(crate) fn absolute(&self, path_and_query: http::uri::PathAndQuery) -> Uri {
        let mut parts = http::uri::Parts::default();
        parts.scheme = Some(self.scheme.clone());
        parts.authority = Some(self.authority.clone());
        parts.path_and_query = Some(path_and_query);
        Uri::from_parts(parts).expect("a URI with all three parts is valid")
    }
}

impl FromStr for Endpoint {
    type Err = ClientError;

    fn from_str(text: &str) -> Result<Self, ClientError> {
        let invalid = |cause: &str| ClientError::Url(cause.to_owned());
        let uri = text.trim().parse::<Uri>().map_err(|error| invalid(&error.to_string()))?;
        let scheme = uri.scheme().filter(|scheme| matches!(scheme.as_str(), "http" | "https"));
        let (Some(scheme), Some(authority)) = (scheme, uri.authority()) else {
            return Err(invalid("it does not begin with http:// or https://"));
        };
        // Either could hold a key, and endpoints are printed.
        if authority.as_str().contains('@') || uri.query().is_some() {
            return Err(invalid("it may not hold a user, a password or a query"));
        }
        // `Uri` takes a port that it cannot read for no port.
        if authority.port_u16().is_none() && authority.as_str() != authority.host() {
            return Err(invalid("its port is not a number up to 65535"));
        }
        Ok(Self {
            scheme: scheme.clone(),
            authority: authority.clone(),
            base_path: uri.path().trim_end_matches('/').to_owned(),
        })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}{}", self.scheme, self.authority, self.base_path)
    }
}
