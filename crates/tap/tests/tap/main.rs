#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod endings;
mod export;
mod measuring;
mod passing;
mod routing;
mod standby;
mod support;
mod tracing;
