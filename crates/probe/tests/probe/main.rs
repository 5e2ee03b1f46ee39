//! The protocol and `probe api`, against servers on ports that the system picks.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod protocol;
mod replies;
mod requests;
mod support;
