//! Without tokens, only a program on this machine, speaking for itself, gets in.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, Request};
use axum::http::header;
use url::{Host, Url};

use crate::error::ApiError;

/// Any of these means that a proxy is passing on someone else's request.
const FORWARDING_HEADERS: [&str; 8] = [
    "forwarded",
    "via",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-real-ip",
    "cf-connecting-ip",
    "true-client-ip",
];

pub(super) fn admit(request: &Request) -> Result<(), ApiError> {
    let Some(cause) = why_foreign(request) else { return Ok(()) };
    Err(ApiError::forbidden(format!(
        "{cause}, and no tokens are configured; set them under [access] in tokenglass.toml"
    )))
}

pub(super) fn why_foreign(request: &Request) -> Option<&'static str> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
    // HTTP/2 carries the host in the URI.
    let host = header(header::HOST).or(request.uri().authority().map(|host| host.as_str()));

    let cause = if !is_direct_loopback(request) {
        "this request came from another machine or through a proxy"
    } else if !host.is_some_and(|host| is_loopback_origin(&format!("http://{host}"))) {
        // A foreign name that resolves to this machine is how DNS rebinding gets in.
        "the Host header is not localhost"
    } else if !header(header::ORIGIN).is_none_or(is_loopback_origin) {
        "the Origin header is not localhost"
    } else {
        return None;
    };
    Some(cause)
}

pub(crate) fn peer_address(request: &Request) -> Option<IpAddr> {
    let ConnectInfo(peer) = request.extensions().get::<ConnectInfo<SocketAddr>>()?;
    Some(peer.ip().to_canonical())
}

pub(crate) fn is_direct_loopback(request: &Request) -> bool {
    peer_address(request).is_some_and(|peer| peer.is_loopback())
        && !FORWARDING_HEADERS.iter().any(|&name| request.headers().contains_key(name))
}

pub(crate) fn is_loopback_origin(origin: &str) -> bool {
    Url::parse(origin).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}
