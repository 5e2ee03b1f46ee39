//! Why a whole export was refused. Its codes tell an exporter whether to try again.

use axum::http::StatusCode;
use tokenglass_otlp::DecodeError;
use tokenglass_store::StoreError;

use crate::body::{self, Unread};
use crate::counters::{Counter, Counters};
use crate::error::ApiError;

// gRPC's status codes.
const INVALID_ARGUMENT: i32 = 3;
const PERMISSION_DENIED: i32 = 7;
const RESOURCE_EXHAUSTED: i32 = 8;
const UNIMPLEMENTED: i32 = 12;
const UNAVAILABLE: i32 = 14;
const UNAUTHENTICATED: i32 = 16;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("{}", .0.message)]
    Access(ApiError),
    #[error("the content type is neither application/x-protobuf nor application/json")]
    ContentType,
    #[error("the compression is neither gzip nor deflate")]
    Compression,
    #[error("the body did not arrive whole within {} s", body::TIMEOUT.as_secs())]
    Incomplete,
    #[error("too many large exports are arriving at once; send it again")]
    Crowded,
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<Unread> for Refusal {
    fn from(cause: Unread) -> Self {
        match cause {
            Unread::TooLarge => DecodeError::TooLarge.into(),
            Unread::Incomplete => Self::Incomplete,
            Unread::Crowded => Self::Crowded,
        }
    }
}

impl Refusal {
    /// Counts the refusal, and returns its HTTP status and its gRPC code.
    pub fn count(&self, counters: &Counters) -> (StatusCode, i32) {
        let (status, code, reason) = match self {
            Self::Access(ApiError { status: StatusCode::UNAUTHORIZED, .. }) => {
                (StatusCode::UNAUTHORIZED, UNAUTHENTICATED, "access")
            }
            Self::Access(_) => (StatusCode::FORBIDDEN, PERMISSION_DENIED, "access"),
            Self::ContentType | Self::Compression => {
                (StatusCode::UNSUPPORTED_MEDIA_TYPE, UNIMPLEMENTED, "unsupported")
            }
            Self::Decode(DecodeError::Malformed(_)) => {
                (StatusCode::BAD_REQUEST, INVALID_ARGUMENT, "invalid")
            }
            Self::Decode(DecodeError::TooLarge | DecodeError::TooMany) => {
                (StatusCode::PAYLOAD_TOO_LARGE, RESOURCE_EXHAUSTED, "too_large")
            }
            // Exporters do not retry a 408.
            Self::Incomplete => (StatusCode::SERVICE_UNAVAILABLE, UNAVAILABLE, "incomplete"),
            Self::Crowded | Self::Store(StoreError::Overloaded) => {
                (StatusCode::SERVICE_UNAVAILABLE, UNAVAILABLE, "overload")
            }
            Self::Store(_) => (StatusCode::SERVICE_UNAVAILABLE, UNAVAILABLE, "store"),
        };
        counters.add_one(Counter::ExportsRefused, reason);
        (status, code)
    }
}
