//! OTLP over HTTP. Every answer is in the encoding of its request.

use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use tokenglass_otlp::Encoding;

use super::{Refusal, admit, take_in};
use crate::Shared;
use crate::error::advice;

/// Where Langfuse's exporter sends, under the base URL that it is given.
pub(crate) const LANGFUSE_PATH: &str = "/api/public/otel/v1/traces";

/// Stores OpenTelemetry spans. Needs an ingest token.
///
/// The body may be compressed with gzip or deflate. `/api/public/otel/v1/traces` takes the same.
#[utoipa::path(post, path = "/v1/traces", operation_id = "export_traces",
    request_body(description = "An OTLP `ExportTraceServiceRequest`",
        content((Object = "application/json"), ("application/x-protobuf"))),
    responses(
        (status = 200, description = "The spans are durable, except those that `partialSuccess` counts",
            content((Object = "application/json"), ("application/x-protobuf"))),
        (status = "4XX", description = "Refused for good, with a `google.rpc.Status`"),
        (status = 503, description = "Nothing was stored; send it again"),
))]
pub(crate) async fn receive(State(collector): Shared, request: Request) -> Response {
    let stated = (request.headers().get(header::CONTENT_TYPE))
        .and_then(|value| Encoding::of_content_type(value.to_str().ok()?));
    let answer = async {
        let (body, compression) = admit(&collector, request, "content-encoding").await?;
        take_in(&collector, body, stated.ok_or(Refusal::ContentType)?, compression).await
    };

    let encoding = stated.unwrap_or(Encoding::Json);
    let content_type = [(header::CONTENT_TYPE, encoding.content_type())];
    match answer.await {
        Ok(body) => (content_type, body).into_response(),
        Err(refusal) => {
            let (status, code) = refusal.count(&collector.counters);
            let body = tokenglass_otlp::failure(encoding, code, refusal.to_string());
            (status, advice(status), content_type, body).into_response()
        }
    }
}
