//! A model request as the standby gets it: with its own key and model, and nothing of the primary's.

use bytes::Bytes;
use http::request::Parts;
use http::{HeaderName, HeaderValue, Request, header};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokenglass_client::{Body, full};

use crate::{StandbySettings, model_paths};

/// Any other header or parameter could hold a key, whatever its name.
const SAFE_HEADERS: [&str; 8] = [
    "accept",
    "accept-encoding",
    "anthropic-beta",
    "anthropic-version",
    "content-type",
    "traceparent",
    "tracestate",
    "user-agent",
];
const SAFE_PARAMETERS: [&str; 3] = ["alt", "api-version", "beta"];
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    model: Option<&'a RawValue>,
    stream: Option<bool>,
    /// Only the primary holds the rest of this conversation.
    #[serde(borrow, alias = "conversation", alias = "cachedContent", alias = "cached_content")]
    #[serde(alias = "previous_interaction_id", alias = "context")]
    previous_response_id: Option<&'a RawValue>,
    /// Some gateways take the vendor's key here.
    #[serde(borrow, alias = "apiKey", alias = "headers", alias = "extra_headers")]
    #[serde(alias = "aws_secret_access_key", alias = "aws_session_token")]
    #[serde(alias = "azure_ad_token", alias = "vertex_credentials")]
    api_key: Option<&'a RawValue>,
}

/// A request that another vendor can answer.
pub(super) struct Movable<'a> {
    head: &'a Parts,
    /// Below the primary's base path.
    path: &'a str,
    body: &'a Bytes,
    fields: Fields<'a>,
}

impl<'a> Movable<'a> {
    pub fn read(head: &'a Parts, primary_base: &str, body: &'a Bytes) -> Option<Self> {
        let path = head.uri.path().strip_prefix(primary_base)?;
        let fields: Fields = serde_json::from_slice(body).ok()?;
        // serde would also fill the fields from an array, by position.
        let is_object = body.trim_ascii_start().starts_with(b"{");
        (is_object && fields.previous_response_id.is_none() && fields.api_key.is_none())
            .then_some(Self { head, path, body, fields })
    }

    pub fn asks_for_a_stream(&self) -> bool {
        let is_ollama = ["/api/chat", "/api/generate"].iter().any(|own| self.path.ends_with(own));
        self.fields.stream.unwrap_or(is_ollama || self.path.contains(":stream"))
    }

    pub fn addressed_to(&self, standby: &StandbySettings) -> http::Result<Request<Body>> {
        let mut request = Request::post(self.target(standby));
        let safe =
            self.head.headers.iter().filter(|(name, _)| SAFE_HEADERS.contains(&name.as_str()));
        for (name, value) in safe {
            request = request.header(name, value);
        }
        if let Some(key) = &standby.key {
            let name = standby.key_header.clone().unwrap_or_else(|| self.usual_key_header());
            let scheme: &[u8] = if name == header::AUTHORIZATION { b"Bearer " } else { b"" };
            let mut value = HeaderValue::from_bytes(&[scheme, key.as_bytes()].concat())?;
            value.set_sensitive(true);
            request = request.header(name, value);
        }
        let body = self.body_for(standby.model.as_deref());
        request.header(header::CONTENT_LENGTH, body.len()).body(full(body))
    }

    fn usual_key_header(&self) -> HeaderName {
        HeaderName::from_static(if self.path.ends_with("/messages") {
            "x-api-key"
        } else if model_paths::model_in(self.path).is_some() || self.path.ends_with("/interactions")
        {
            "x-goog-api-key"
        } else {
            "authorization"
        })
    }

    fn target(&self, standby: &StandbySettings) -> String {
        let mut path = self.path.to_owned();
        if let Some((old, new)) = model_paths::model_in(self.path).zip(standby.model.as_deref()) {
            let new = utf8_percent_encode(new, ESCAPED_IN_PATH);
            path = path.replace(&format!("/models/{old}:"), &format!("/models/{new}:"));
        }
        let is_safe = |pair: &&str| {
            pair.split_once('=').is_some_and(|(name, _)| SAFE_PARAMETERS.contains(&name))
        };
        let query: Vec<_> =
            self.head.uri.query().unwrap_or("").split('&').filter(is_safe).collect();
        let mark = if query.is_empty() { "" } else { "?" };
        format!("{}{path}{mark}{}", standby.upstream.base_path(), query.join("&"))
    }

    /// Every other byte stays, so that the standby's prefix cache sees what the client wrote.
    fn body_for(&self, model: Option<&str>) -> Bytes {
        let Some((old, new)) = self.fields.model.zip(model) else { return self.body.clone() };
        let start = old.get().as_ptr().addr() - self.body.as_ptr().addr();
        let (before, after) = (&self.body[..start], &self.body[start + old.get().len()..]);
        [before, Value::from(new).to_string().as_bytes(), after].concat().into()
    }
}
