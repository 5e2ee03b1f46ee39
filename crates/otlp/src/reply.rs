//! The bodies that answer an export, in the encoding that it came in.

use prost::Message;
use serde_json::json;

use crate::Encoding;

#[derive(Message)]
struct ExportResponse {
    #[prost(message, optional, tag = "1")]
    partial_success: Option<PartialSuccess>,
}

#[derive(Message)]
struct PartialSuccess {
    #[prost(int64, tag = "1")]
    rejected_spans: i64,
    #[prost(string, tag = "2")]
    error_message: String,
}

/// `google.rpc.Status`
#[derive(Message)]
struct Status {
    #[prost(int32, tag = "1")]
    code: i32,
    #[prost(string, tag = "2")]
    message: String,
}

/// A partial success where there is a `message`. With no span rejected, that is a warning.
pub fn success(encoding: Encoding, rejected_spans: usize, message: Option<String>) -> Vec<u8> {
    match (encoding, message) {
        (Encoding::Protobuf, message) => {
            let partial_success = message.map(|error_message| PartialSuccess {
                rejected_spans: rejected_spans as i64,
                error_message,
            });
            ExportResponse { partial_success }.encode_to_vec()
        }
        (Encoding::Json, None) => b"{}".into(),
        (Encoding::Json, Some(message)) => {
            let partial =
                json!({"rejectedSpans": rejected_spans.to_string(), "errorMessage": message});
            json!({"partialSuccess": partial}).to_string().into()
        }
    }
}

/// `code` is a gRPC status code.
pub fn failure(encoding: Encoding, code: i32, message: String) -> Vec<u8> {
    match encoding {
        Encoding::Protobuf => Status { code, message }.encode_to_vec(),
        Encoding::Json => json!({"code": code, "message": message}).to_string().into(),
    }
}
