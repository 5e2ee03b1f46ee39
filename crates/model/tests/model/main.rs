//! Beacons and spans in, turns out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod any_conversation;
mod any_trace;
mod beacons;
mod clock;
mod joining;
mod limits;
mod metrics_page;
mod phases;
mod properties;
mod server_share;
mod server_turns;
mod span_properties;
mod spans;
mod support;
mod voice;
mod voice_joining;
mod voice_properties;
