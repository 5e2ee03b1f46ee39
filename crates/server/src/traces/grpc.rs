//! OTLP over gRPC: one unary method. It is framed here because OTLP prescribes its own codes for
//! malformed and oversized messages, and a gRPC library's would make exporters retry the latter.

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, Full};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use tokenglass_otlp::{Compression, DecodeError, Encoding};

use super::{admit, take_in};
use crate::Shared;

pub(crate) const PATH: &str = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";

/// A message follows a byte that says whether it is compressed, and four that give its length.
pub(super) const PREFIX_BYTES: usize = 5;

const STATUS: HeaderName = HeaderName::from_static("grpc-status");
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

pub(crate) async fn export(State(collector): Shared, request: Request) -> Response {
    let answer = async {
        let (body, compression) = admit(&collector, request, "grpc-encoding").await?;
        let (message, compression) = unframe(&body, compression)?;
        take_in(&collector, message, Encoding::Protobuf, compression).await
    };

    let headers = [
        (header::CONTENT_TYPE.as_str(), "application/grpc"),
        ("grpc-accept-encoding", "identity,gzip,deflate"),
    ];
    match answer.await {
        Ok(message) => {
            let framed = [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat();
            let trailers = HeaderMap::from_iter([(STATUS, HeaderValue::from(0))]);
            let body = Full::from(framed).with_trailers(async { Some(Ok(trailers)) });
            (headers, Body::new(body)).into_response()
        }
        // An answer without a message carries its trailers among its headers.
        Err(refusal) => {
            let (_, code) = refusal.count(&collector.counters);
            let message = utf8_percent_encode(&refusal.to_string(), ESCAPED).to_string();
            (headers, [(STATUS, code)], [("grpc-message", message)]).into_response()
        }
    }
}

fn unframe(body: &Bytes, compression: Compression) -> Result<(Bytes, Compression), DecodeError> {
    match body.split_first_chunk::<PREFIX_BYTES>() {
        Some((&[flag @ (0 | 1), ref length @ ..], message))
            if u32::from_be_bytes(*length) as usize == message.len() =>
        {
            Ok((body.slice_ref(message), if flag == 1 { compression } else { Compression::None }))
        }
        _ => Err(DecodeError::Malformed("expected exactly one gRPC message".into())),
    }
}
