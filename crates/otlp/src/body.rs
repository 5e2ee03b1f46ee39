//! Decompresses and parses the body of an export.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::{MultiGzDecoder, ZlibDecoder};
use prost::Message;

use crate::census;
use crate::wire::Request;

/// The size that an export may have, both before and after decompression.
pub const BODY_BYTES: usize = 32 * 1024 * 1024;
/// Spans, attributes, events and the messages that hold them.
pub const MOST_MESSAGES: usize = 1_000_000;
/// Each gets its own copy of its resource's labels.
pub const MOST_SPANS: usize = 20_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Protobuf,
    Json,
}

impl Encoding {
    pub fn of_content_type(header: &str) -> Option<Self> {
        match header.split(';').next()?.trim().to_ascii_lowercase().as_str() {
            "application/x-protobuf" | "application/protobuf" => Some(Self::Protobuf),
            "application/json" => Some(Self::Json),
            _ => None,
        }
    }

    pub fn content_type(self) -> &'static str {
        match self {
            Self::Protobuf => "application/x-protobuf",
            Self::Json => "application/json",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    None,
    Gzip,
    /// With zlib's framing, as HTTP and gRPC define it.
    Deflate,
}

impl Compression {
    pub fn named(name: &str) -> Option<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "" | "identity" => Some(Self::None),
            "gzip" | "x-gzip" => Some(Self::Gzip),
            "deflate" => Some(Self::Deflate),
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("an export may have {BODY_BYTES} bytes after decompression; send smaller batches")]
    TooLarge,
    #[error(
        "an export may have {MOST_SPANS} spans and {MOST_MESSAGES} messages; send smaller batches"
    )]
    TooMany,
    #[error("the body is not an OTLP trace export: {0}")]
    Malformed(String),
}

pub(crate) fn decode(
    body: &[u8],
    encoding: Encoding,
    compression: Compression,
) -> Result<Request, DecodeError> {
    let body = match compression {
        Compression::None => Cow::Borrowed(body),
        Compression::Gzip => inflate(MultiGzDecoder::new(body))?.into(),
        Compression::Deflate => inflate(ZlibDecoder::new(body))?.into(),
    };
    if body.len() > BODY_BYTES {
        return Err(DecodeError::TooLarge);
    }
    let messages = match encoding {
        Encoding::Protobuf => census::of_protobuf(&body).ok_or(malformed("broken protobuf"))?,
        Encoding::Json => census::of_json(&body),
    };
    if messages > MOST_MESSAGES {
        return Err(DecodeError::TooMany);
    }
    let request = parse(&body, encoding)?;
    let scopes = request.resource_spans.iter().flat_map(|resource| &resource.scope_spans);
    if scopes.map(|scope| scope.spans.len()).sum::<usize>() > MOST_SPANS {
        return Err(DecodeError::TooMany);
    }
    Ok(request)
}

fn parse(body: &[u8], encoding: Encoding) -> Result<Request, DecodeError> {
    match (encoding, body.trim_ascii_start().first()) {
        (Encoding::Protobuf, _) => Request::decode(body).map_err(malformed),
        (Encoding::Json, None) => Ok(Request::default()),
        (Encoding::Json, Some(b'{')) => serde_json::from_slice(body).map_err(|error| {
            // The parser's own message may quote content, and senders log what they are told.
            let fault = if error.is_data() { "a value of the wrong type" } else { "broken JSON" };
            malformed(format!("{fault} at line {}, column {}", error.line(), error.column()))
        }),
        (Encoding::Json, Some(_)) => Err(malformed("expected a JSON object")),
    }
}

/// Stops one byte past the limit, however much more there is.
fn inflate(compressed: impl Read) -> Result<Vec<u8>, DecodeError> {
    let mut body = Vec::new();
    compressed.take(BODY_BYTES as u64 + 1).read_to_end(&mut body).map_err(malformed)?;
    Ok(body)
}

fn malformed(cause: impl ToString) -> DecodeError {
    DecodeError::Malformed(cause.to_string())
}
