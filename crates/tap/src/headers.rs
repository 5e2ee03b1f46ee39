//! The changes that a proxy must make to the headers that pass it.

use std::net::IpAddr;

use http::header::{self, AsHeaderName, HeaderName};
use http::request::Parts;
use http::{HeaderMap, HeaderValue};

pub(crate) const SERVER_TIMING: HeaderName = HeaderName::from_static("server-timing");
const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

/// RFC 9110, section 7.6.1, and the two that authenticate one hop.
const HOP_BY_HOP: [&str; 8] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];

/// Every value of a header that is text.
pub(crate) fn values(headers: &HeaderMap, name: impl AsHeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok())
}

/// The items of a comma-separated header.
pub(crate) fn items(headers: &HeaderMap, name: impl AsHeaderName) -> impl Iterator<Item = &str> {
    values(headers, name).flat_map(|list| list.split(',')).map(str::trim)
}

pub(crate) fn lists(headers: &HeaderMap, name: impl AsHeaderName, item: &str) -> bool {
    items(headers, name).any(|listed| listed.eq_ignore_ascii_case(item))
}

pub(crate) fn prepare_request(headers: &mut HeaderMap) {
    let takes_trailers = lists(headers, header::TE, "trailers");
    let is_chunked = headers.contains_key(header::TRANSFER_ENCODING);
    remove_hop_by_hop(headers);
    if takes_trailers {
        headers.insert(header::TE, HeaderValue::from_static("trailers"));
    }
    // hyper would otherwise take a GET of unknown length to have no body.
    if is_chunked {
        headers.insert(header::TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
    }
    // hyper answers `100 Continue` itself.
    headers.remove(header::EXPECT);

    // HTTP/2 may split the cookies, and HTTP/1.1 may not.
    let cookies: Vec<_> = headers.get_all(header::COOKIE).iter().map(|c| c.as_bytes()).collect();
    if cookies.len() > 1 {
        let joined = HeaderValue::from_bytes(&cookies.join(&b"; "[..]));
        headers.extend(joined.map(|joined| (header::COOKIE, joined)));
    }
}

pub(crate) fn prepare_response(headers: &mut HeaderMap) {
    remove_hop_by_hop(headers);
    // It would send the client to ports of the upstream on the tap's host.
    headers.remove(header::ALT_SVC);
}

/// A backend would otherwise take every visitor for the tap's machine.
pub(crate) fn name_the_client(request: &mut Parts, peer: IpAddr) {
    let authority = request.uri.authority().and_then(|host| host.as_str().parse().ok());
    let headers = &mut request.headers;
    if let Some(host) = headers.get(header::HOST).cloned().or(authority) {
        headers.entry("x-forwarded-host").or_insert(host);
    }
    let peer = peer.to_string();
    let chain: Vec<_> = items(headers, FORWARDED_FOR).chain([peer.as_str()]).collect();
    let chain = HeaderValue::try_from(chain.join(", "));
    headers.extend(chain.map(|chain| (FORWARDED_FOR, chain)));
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    // RFC 9112, section 6.3: a length beside a transfer coding is not passed on.
    if headers.contains_key(header::TRANSFER_ENCODING) {
        headers.remove(header::CONTENT_LENGTH);
    }
    let named: Vec<_> = items(headers, header::CONNECTION).map(str::to_owned).collect();
    for name in named.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}
