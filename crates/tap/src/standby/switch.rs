//! What a call's span says of its switch.

use std::time::Instant;

use http::StatusCode;

/// The values of the dimension `standby`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    Slow,
    NoAnswer,
    RateLimited,
    ServerError,
    /// The standby did not succeed, so the client has the primary's answer.
    Failed,
}

impl Reason {
    pub const ALL: [Self; 5] =
        [Self::Slow, Self::NoAnswer, Self::RateLimited, Self::ServerError, Self::Failed];

    /// Where an answer with this status, or none, is the vendor's fault and not the request's.
    pub fn to_leave(status: Option<StatusCode>) -> Option<Self> {
        match status {
            None => Some(Self::NoAnswer),
            Some(StatusCode::TOO_MANY_REQUESTS) => Some(Self::RateLimited),
            Some(status) => status.is_server_error().then_some(Self::ServerError),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Slow => "slow",
            Self::NoAnswer => "no_answer",
            Self::RateLimited => "rate_limited",
            Self::ServerError => "server_error",
            Self::Failed => "failed",
        }
    }
}

pub(crate) struct Switch {
    pub reason: Reason,
    /// Oldest first.
    pub failures: Vec<Failure>,
}

/// An attempt that was given up.
pub(crate) struct Failure {
    pub at: Instant,
    pub status: Option<StatusCode>,
}
