//! The simulated model's reply as server-sent events, in any vendor's frames.

use std::convert::Infallible;

use axum::body::Body;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};

use crate::model::Generation;

pub fn respond(
    request: HeaderMap,
    opening: String,
    frame_of_token: impl Fn(&'static str) -> String + Send + 'static,
    closing: String,
) -> Response {
    // Headers go out before the wait, as at real vendors, so the timings follow as a comment.
    let reply = stream::once(async move {
        let generation = Generation::start(&request).await;
        let timing = format!(": server-timing {}\n\n", generation.server_timing());
        stream::iter([timing]).chain(generation.tokens().map(frame_of_token))
    });
    let frames = stream::iter([opening]).chain(reply.flatten()).chain(stream::iter([closing]));
    let headers = [
        ("content-type", "text/event-stream"),
        ("cache-control", "no-cache, no-transform"),
        ("x-accel-buffering", "no"),
    ];
    (headers, Body::from_stream(frames.map(Ok::<_, Infallible>))).into_response()
}
