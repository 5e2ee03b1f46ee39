//! Reads an export that was saved as JSON. It may be far larger than a request, so its spans are
//! parsed one at a time.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;
use tokenglass_model::Span;

use crate::{DecodeError, json, span, wire};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    #[serde(borrow, default, deserialize_with = "json::list")]
    resource_spans: Vec<ResourceSpans<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResourceSpans<'a> {
    resource: Option<wire::Resource>,
    #[serde(borrow, default, deserialize_with = "json::list")]
    scope_spans: Vec<ScopeSpans<'a>>,
}

#[derive(Deserialize)]
struct ScopeSpans<'a> {
    scope: Option<wire::Scope>,
    #[serde(borrow, default, deserialize_with = "json::list")]
    spans: Vec<&'a RawValue>,
}

/// Each span, or why it is refused, with its offset in `document`.
pub fn read_document(
    document: &[u8],
) -> Result<impl Iterator<Item = (usize, Result<Span, String>)>, DecodeError> {
    let Document { resource_spans } = serde_json::from_slice(document)
        .map_err(|_| DecodeError::Malformed("a value of the wrong type".into()))?;
    let scopes = resource_spans.into_iter().flat_map(|ResourceSpans { resource, scope_spans }| {
        let resource = Rc::new(span::Resource::new(&resource.unwrap_or_default()));
        scope_spans.into_iter().map(move |of_scope| (resource.clone(), of_scope))
    });
    Ok(scopes.flat_map(move |(resource, ScopeSpans { scope, spans })| {
        let tracer = scope.unwrap_or_default().name;
        spans.into_iter().map(move |json| {
            // The parser's own message may quote content.
            let span = match serde_json::from_str(json.get()) {
                Ok(sent) => span::read(&sent, &tracer, &resource).map_err(|it| it.to_string()),
                Err(_) => Err("a span has a value of the wrong type".into()),
            };
            (json.get().as_ptr().addr() - document.as_ptr().addr(), span)
        })
    }))
}
