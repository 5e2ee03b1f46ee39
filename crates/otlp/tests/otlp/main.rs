//! Exports in, evidence out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod captured;
mod conventions;
mod decoding;
mod frameworks;
mod labels;
mod support;
