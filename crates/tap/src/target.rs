//! Where on the upstream a request goes: always under its base path.

use http::request::Parts;
use http::{Method, Uri, Version};
use percent_encoding::percent_decode;

use crate::refusal::Refusal;

pub(crate) fn under(base_path: &str, request: &Parts) -> Result<Uri, Refusal> {
    // A client that names a host means that host, and its key must not go to another.
    let names_a_host = request.version < Version::HTTP_2 && request.uri.authority().is_some();
    if names_a_host || request.method == Method::CONNECT {
        return Err(Refusal::ForwardProxy);
    }
    let path = request.uri.path();
    if !path.starts_with('/') || climbs(path) {
        return Err(Refusal::Path);
    }
    let own = request.uri.path_and_query().ok_or(Refusal::Path)?;
    let joined = Uri::builder().path_and_query(format!("{base_path}{own}"));
    joined.build().map_err(|_| Refusal::Path)
}

/// Servers differ: some decode twice, take `\` for `/`, or drop what follows a `;`.
fn climbs(path: &str) -> bool {
    let once: Vec<u8> = percent_decode(path.as_bytes()).collect();
    let twice: Vec<u8> = percent_decode(&once).collect();
    twice.split(|byte| b"/\\;".contains(byte)).any(|segment| segment == b"..")
}
