//! Which pages may send beacons.

use axum::http::{HeaderMap, header};
use serde::Deserialize;
use url::{Position, Url};

use crate::access::is_loopback_origin;

/// `https://shop.example`, `https://*.shop.example` or `*`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct OriginPattern(String);

impl TryFrom<String> for OriginPattern {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text == "*" {
            return Ok(Self(text));
        }
        let url = Url::parse(&text).ok().filter(is_bare_origin);
        let url =
            url.ok_or("not an origin such as https://shop.example or https://*.shop.example")?;
        // Parsing gave it the spelling that browsers send: lower case, and no default port.
        Ok(Self(url.as_str().trim_end_matches('/').to_owned()))
    }
}

/// Anything more would never match, and a star elsewhere would let other people's domains in.
fn is_bare_origin(url: &Url) -> bool {
    url.host_str().is_some_and(|host| !host.strip_prefix("*.").unwrap_or(host).contains('*'))
        && url[Position::BeforeUsername..Position::BeforeHost].is_empty()
        && matches!(&url[Position::BeforePath..], "" | "/")
}

impl OriginPattern {
    fn matches(&self, origin: &str) -> bool {
        match self.0.split_once('*') {
            Some((before, after)) => {
                origin.strip_prefix(before).is_some_and(|rest| rest.ends_with(after))
            }
            None => origin == self.0,
        }
    }
}

/// A request without an origin is not from a page, so the list cannot speak of it.
pub(super) fn allow(patterns: Option<&[OriginPattern]>, headers: &HeaderMap) -> bool {
    headers.get(header::ORIGIN).is_none_or(|origin| {
        let origin = origin.to_str().unwrap_or("");
        match patterns {
            Some(patterns) => patterns.iter().any(|pattern| pattern.matches(origin)),
            None => is_loopback_origin(origin),
        }
    })
}
